package dev.colonnade.modeler.report;

import dev.colonnade.comparators.Direction;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws a family that has no records. A placeholder is a field's name and a number, and a greater
 * number stands for a greater value, so the order can be seen.
 */
final class Schematic {
  private static final int COLUMNS = 4;
  private static final int LONGEST_NAME = 20;

  private static final String SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈";

  private Schematic() {}

  static List<RowPicture> rowsOf(FamilySchema layout) {
    int rows = MarkedField.ofKey(layout).isEmpty() ? 1 : 2;
    return IntStream.range(0, rows).mapToObj(row -> rowOf(layout, row)).toList();
  }

  private static RowPicture rowOf(FamilySchema layout, int row) {
    Bucket bucket = layout.bucket();
    List<String> key = new ArrayList<>();
    for (KeyField field : layout.key()) {
      boolean varies = bucket == null && key.size() == layout.key().size() - 1;
      key.add(placeholder(field.name(), varies ? rank(field, row, 2) : 1));
    }
    for (KeyField field : layout.columnName()) {
      if (bucket != null && field.name().equals(bucket.field())) {
        key.add(placeholder(bucket.unit(), rank(field, row, 2)));
      }
    }
    boolean isWide = !layout.columnName().isEmpty();
    return RowPicture.of(
        layout,
        key,
        IntStream.range(0, isWide ? COLUMNS : 1)
            .mapToObj(column -> columnOf(layout, row, column))
            .toList(),
        isWide ? "and so on" : "");
  }

  /** In a name of several fields, the last one runs through its values before the others move. */
  private static List<@Nullable Object> columnOf(FamilySchema layout, int row, int column) {
    List<KeyField> name = layout.columnName();
    int count = name.size() == 1 ? COLUMNS : 2;
    List<@Nullable Object> fields = new ArrayList<>();
    for (KeyField field : name) {
      int step = fields.size() == name.size() - 1 ? column % count : column / count;
      // A time that is in one bucket cannot be in the other.
      boolean isBucketed = layout.bucket() != null && layout.bucket().field().equals(field.name());
      int rank = isBucketed ? rank(field, row * count + step, 2 * count) : rank(field, step, count);
      fields.add(new Label(placeholder(field.name(), rank), ""));
    }
    MarkedField.ofValue(layout, Set.of()).forEach(field -> fields.add(field.type()));
    return fields;
  }

  private static int rank(KeyField field, int position, int count) {
    return field.direction() == Direction.ASC ? position + 1 : count - position;
  }

  private static String placeholder(Object name, int rank) {
    return Label.of(name.toString(), LONGEST_NAME).text() + SUBSCRIPTS.charAt(rank);
  }
}
