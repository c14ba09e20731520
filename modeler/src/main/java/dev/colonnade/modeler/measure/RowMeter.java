package dev.colonnade.modeler.measure;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.modeler.model.RowEstimate;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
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

  private final Layout layout;
  private final NavigableMap<Long, Long> rowsBySize = new TreeMap<>();
  private final List<Measurement.Row> samples = new ArrayList<>();

  /** The text fields that have held only numbers so far, each with the shapes of those. */
  private final Map<Integer, Set<Integer>> numeric = new LinkedHashMap<>();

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
        numeric.put(field, new HashSet<>());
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
    if (!numeric.isEmpty()) {
      numeric
          .entrySet()
          .removeIf(
              field ->
                  !noteNumber(
                      (String) requireNonNull(record.get(field.getKey())), field.getValue()));
    }
  }

  /** Numbers sort as text only if none is negative and all have as many digits before the point. */
  private static boolean noteNumber(String text, Set<Integer> shapes) {
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      shapes.add(text.startsWith("-") ? -1 : number.group(1).length());
    }
    return number.matches();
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
    Set<Name> numbersAsText =
        numeric.entrySet().stream()
            .filter(field -> field.getValue().size() > 1 || field.getValue().contains(-1))
            .map(field -> layout.fields().get(field.getKey()).name())
            .collect(toImmutableSet());
    return new Measurement(
        records,
        Collections.unmodifiableNavigableMap(rowsBySize),
        largest,
        mostBytes,
        List.copyOf(samples),
        numbersAsText,
        loss,
        /* isSample= */ false);
  }
}
