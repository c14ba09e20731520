package dev.colonnade.modeler.measure;

import dev.colonnade.values.Name;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one family or view, on real data.
 *
 * @param rowsBySize for each number of records in a row, how many rows have it
 * @param largest the row with most cells
 * @param mostBytes the bytes of the row that has most of those
 * @param samples the first few rows
 * @param misordered the text fields of the column name that do not sort as what they hold
 * @param loss the records of a file that overwrite others, if any do
 * @param isSample whether the store may have rows that were not read
 */
public record Measurement(
    long records,
    NavigableMap<Long, Long> rowsBySize,
    @Nullable Row largest,
    long mostBytes,
    List<Row> samples,
    Map<Name, Misorder> misordered,
    @Nullable Loss loss,
    boolean isSample) {

  /**
   * One row.
   *
   * @param key its fields, then the start of its bucket if it has one
   * @param head its first few records, each with all its fields
   */
  public record Row(
      List<Object> key, long records, long cells, List<List<@Nullable Object>> head) {}

  /**
   * Records that collide.
   *
   * @param example names two of them, and their key
   * @param distinguishing value fields, any one of which would tell them all apart
   */
  public record Loss(long lost, long total, String example, List<Name> distinguishing) {}

  /**
   * Why a text field is out of order.
   *
   * @param examples two values whose numbered parts differ in length; none for other content
   */
  public record Misorder(Content content, List<String> examples) {
    /** What the texts hold. */
    public enum Content {
      NUMBERS,
      TIMES,
      /** Several parts, as in {@code shoes#900}. */
      NUMBERED_PARTS
    }
  }

  Measurement asSample() {
    return new Measurement(
        records, rowsBySize, largest, mostBytes, samples, misordered, loss, /* isSample= */ true);
  }

  /** Returns the number of rows. */
  public long rows() {
    return rowsBySize.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns the least number of records that this share of the rows, such as 0.99, stay within. */
  public long recordsPerRowAt(double share) {
    long left = (long) Math.ceil(share * rows());
    for (Map.Entry<Long, Long> size : rowsBySize.entrySet()) {
      left -= size.getValue();
      if (left <= 0) {
        return size.getKey();
      }
    }
    return 0;
  }
}
