package dev.colonnade.internal.admin;

import com.google.common.collect.Iterables;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.health.FamilyStats;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Measures families and views, by reading them. */
public final class Census {
  private static final int LARGEST = 3;

  private Census() {}

  /** Measures all that a database holds, at one moment. */
  public static List<FamilyStats> of(Database database) {
    Catalog catalog = database.catalog();
    try (RecordReader reader = database.read()) {
      return catalog.layouts().stream()
          .map(layout -> of(layout, reader, database.context().engine()))
          .toList();
    }
  }

  private static FamilyStats of(Layout layout, RecordReader reader, Engine engine) {
    List<FamilyStats.RowSize> largest = new ArrayList<>();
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
        largest.add(new FamilyStats.RowSize(first.rowKey(), count, bytes));
        largest.sort(Comparator.comparingLong(FamilyStats.RowSize::columns).reversed());
        largest.subList(Math.min(LARGEST, largest.size()), largest.size()).clear();
      }
    }
    return new FamilyStats(
        layout.schema().name(), rows, columns, List.copyOf(largest), engine.sizeOf(layout.table()));
  }
}
