package dev.colonnade.modeler.measure;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes records in stored order, and keeps only what a {@link Measurement} holds. */
final class RowMeter {
  private static final int SAMPLE_ROWS = 3;
  private static final int SAMPLE_RECORDS = 6;

  /** With a leading zero it is a code, whose order as text is the one that is meant. */
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,30})(\\.\\d{1,30})?");

  private static final Pattern TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[T"
              + " ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(Z|[+-]\\d\\d:?\\d\\d|)");

  /** Texts sort as what they hold only if they have one shape, and are not negative numbers. */
  private record Shape(Kind kind, int length, String zone) {
    static final Shape NEGATIVE = new Shape(Kind.DECIMAL, -1, "");
  }

  private final Layout layout;
  private final NavigableMap<Long, Long> rowsBySize = new TreeMap<>();
  private final List<Measurement.Row> samples = new ArrayList<>();

  /** The text fields that have held only numbers or only times so far, with the shapes of those. */
  private final Map<Integer, Set<Shape>> shapes = new LinkedHashMap<>();

  private final List<StoredRecord> head = new ArrayList<>();
  private byte[] row = {};
  private long inRow;
  private long bytesInRow;
  private long records;
  private long mostBytes;
  private Measurement.@Nullable Row largest;

  RowMeter(Layout layout) {
    this.layout = layout;
    for (int field = layout.keySize(); field < layout.identitySize(); field++) {
      FieldType type = layout.fields().get(field).type();
      if (type.isPlainText()
          || type.collation().filter(name -> !name.contains("-kn")).isPresent()) {
        shapes.put(field, new HashSet<>());
      }
    }
  }

  void add(StoredRecord record) {
    if (inRow == 0 || !record.startsWith(row)) {
      finishRow();
      row = record.prefix(layout.keySize());
      bytesInRow = row.length;
    }
    if (inRow++ < SAMPLE_RECORDS) {
      head.add(record);
    }
    records++;
    bytesInRow += record.cell().key().length - row.length + record.cell().payload().length;
    shapes
        .entrySet()
        .removeIf(
            field ->
                !noteShape((String) requireNonNull(record.get(field.getKey())), field.getValue()));
  }

  /** Returns whether a text is of the same kind as those before it. */
  private static boolean noteShape(String text, Set<Shape> seen) {
    Matcher number = NUMBER.matcher(text);
    Matcher time = TIME.matcher(text);
    Shape shape;
    if (number.matches()) {
      shape =
          text.startsWith("-")
              ? Shape.NEGATIVE
              : new Shape(Kind.DECIMAL, number.group(1).length(), "");
    } else if (time.matches()) {
      // With no zone after it, a shorter time is a prefix of a longer one, and sorts before it.
      shape = new Shape(Kind.INSTANT, time.group(1).isEmpty() ? 0 : text.length(), time.group(1));
    } else {
      return false;
    }
    seen.add(shape);
    return seen.iterator().next().kind() == shape.kind();
  }

  private void finishRow() {
    if (inRow == 0) {
      return;
    }
    long cells = inRow * Math.max(1, layout.schema().format().fields().size());
    long bytes = RowEstimate.withOverhead(bytesInRow, cells);
    boolean isLargest = largest == null || cells > largest.cells();
    rowsBySize.merge(inRow, 1L, Long::sum);
    mostBytes = Math.max(mostBytes, bytes);
    if (isLargest || samples.size() < SAMPLE_ROWS) {
      List<List<@Nullable Object>> fields =
          head.stream()
              .map(
                  record ->
                      IntStream.range(0, layout.fields().size()).mapToObj(record::get).toList())
              .toList();
      Measurement.Row finished = new Measurement.Row(head.get(0).rowKey(), inRow, cells, fields);
      largest = isLargest ? finished : largest;
      if (samples.size() < SAMPLE_ROWS) {
        samples.add(finished);
      }
    }
    head.clear();
    inRow = 0;
  }

  Measurement finish(Measurement.@Nullable Loss loss) {
    finishRow();
    Map<Name, Kind> misordered = new HashMap<>();
    shapes.forEach(
        (field, seen) -> {
          if (seen.size() > 1 || seen.contains(Shape.NEGATIVE)) {
            misordered.put(layout.fields().get(field).name(), seen.iterator().next().kind());
          }
        });
    return new Measurement(
        records,
        Collections.unmodifiableNavigableMap(rowsBySize),
        largest,
        mostBytes,
        List.copyOf(samples),
        Map.copyOf(misordered),
        loss,
        /* isSample= */ false);
  }
}
