package dev.colonnade.records;

import com.google.common.collect.Iterables;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The size of a family or a view. Only live columns count.
 *
 * @param largestRows the few rows with most columns, the largest first
 * @param size what the engine spends on it, which includes what compaction has yet to purge
 */
public record FamilyStats(
    QualifiedName name, long rows, long columns, List<RowSize> largestRows, Engine.TableSize size) {

  private static final int LARGEST = 3;

  /**
   * The size of one row.
   *
   * @param key the row key, and the start of its bucket if it has one
   * @param bytes its keys and values, before compression
   */
  public record RowSize(List<Object> key, long columns, long bytes) {}

  /** Measures every family and view, by reading it. */
  public static List<FamilyStats> of(Database database) {
    Catalog catalog = database.catalog();
    try (RecordReader reader = database.read()) {
      return catalog.layouts().stream()
          .map(layout -> of(layout, reader, database.engine()))
          .toList();
    }
  }

  private static FamilyStats of(Layout layout, RecordReader reader, Engine engine) {
    List<RowSize> largest = new ArrayList<>();
    long rows = 0;
    long columns = 0;
    RecordCursor records = reader.scan(layout);
    while (records.hasNext()) {
      StoredRecord first = records.peek();
      byte[] row = first.prefix(layout.keySize());
      long count = 0;
      long bytes = 0;
      while (records.hasNext() && records.peek().startsWith(row)) {
        Cell cell = records.next().cell();
        count++;
        bytes += cell.key().length + cell.payload().length;
      }
      rows++;
      columns += count;
      if (largest.size() < LARGEST || count > Iterables.getLast(largest).columns()) {
        largest.add(new RowSize(first.rowKey(), count, bytes));
        largest.sort(Comparator.comparingLong(RowSize::columns).reversed());
        largest.subList(Math.min(LARGEST, largest.size()), largest.size()).clear();
      }
    }
    return new FamilyStats(
        layout.schema().name(), rows, columns, List.copyOf(largest), engine.sizeOf(layout.table()));
  }
}
