package dev.colonnade.modeler.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.internal.json.Json;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One stored row as a table: its key, then its first columns side by side, a line for each field.
 *
 * @param more what stands for the columns that are left out, or empty
 */
record RowPicture(List<KeyPart> key, List<Line> lines, String more) {
  record KeyPart(Label field, Label value) {}

  /** One field of every column. Its level is "super", "name" or "value". */
  record Line(boolean isFirst, String level, Label field, String mark, List<Slot> slots) {}

  /** A value, which in a supercolumn's name spans that supercolumn's columns. */
  record Slot(Label value, int span, boolean isNull) {}

  private static final int LONGEST_TEXT = 40;

  /** Draws a row of real records. */
  static RowPicture of(FamilySchema layout, Measurement.Row row) {
    List<String> key = new ArrayList<>(Lists.transform(row.key(), Json::readable));
    Bucket bucket = layout.bucket();
    if (bucket != null && bucket.unit() != Bucket.Unit.HOUR) {
      Instant start = Values.as(Iterables.getLast(row.key()), Instant.class);
      key.set(key.size() - 1, LocalDate.ofInstant(start, ZoneOffset.UTC).toString());
    }
    long unshown = row.records() - row.head().size();
    return of(
        layout,
        key,
        row.head().stream()
            .map(record -> record.subList(layout.key().size(), record.size()))
            .toList(),
        unshown > 0 ? Wording.number(unshown) + " more" : "");
  }

  /**
   * Draws a row from its columns: the name's fields and then the value's, as values or as {@link
   * Label}s.
   */
  static RowPicture of(
      FamilySchema layout, List<String> key, List<List<@Nullable Object>> columns, String more) {
    List<KeyPart> parts = new ArrayList<>();
    for (MarkedField field : MarkedField.ofKey(layout)) {
      parts.add(new KeyPart(label(field.name()), label(key.get(parts.size()))));
    }
    List<Line> lines = new ArrayList<>();
    for (MarkedField field :
        Iterables.concat(MarkedField.ofColumnName(layout), MarkedField.ofValue(layout, Set.of()))) {
      int at = lines.size();
      String level =
          at < layout.superDepth() ? "super" : at < layout.columnName().size() ? "name" : "value";
      lines.add(
          new Line(
              at == 0, level, label(field.name()), field.mark(), slotsOf(layout, columns, at)));
    }
    if (lines.isEmpty()) {
      lines.add(new Line(true, "value", label("the key is the whole record"), "", List.of()));
    }
    return new RowPicture(parts, lines, more);
  }

  private static Label labelOf(@Nullable Object value) {
    return value instanceof Label placeholder
        ? placeholder
        : label(value == null ? "null" : Json.readable(value));
  }

  private static List<Slot> slotsOf(
      FamilySchema layout, List<List<@Nullable Object>> columns, int field) {
    List<Slot> slots = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= columns.size(); end++) {
      if (end == columns.size()
          || field >= layout.superDepth()
          || !inOneSuperColumn(layout, columns.get(start), columns.get(end))) {
        Object value = columns.get(start).get(field);
        slots.add(new Slot(labelOf(value), end - start, value == null));
        start = end;
      }
    }
    return slots;
  }

  private static boolean inOneSuperColumn(
      FamilySchema layout, List<@Nullable Object> left, List<@Nullable Object> right) {
    return IntStream.range(0, layout.superDepth())
        .allMatch(i -> sortAsOne(layout.columnName().get(i), left.get(i), right.get(i)));
  }

  /** A supercolumn's columns may each spell its name in their own way. */
  private static boolean sortAsOne(KeyField field, @Nullable Object left, @Nullable Object right) {
    return left instanceof Label
        ? left.equals(right)
        : field.type().order().compare(requireNonNull(left), requireNonNull(right)) == 0;
  }

  private static Label label(String text) {
    return Label.of(text, LONGEST_TEXT);
  }

  int height() {
    return lines.size();
  }
}
