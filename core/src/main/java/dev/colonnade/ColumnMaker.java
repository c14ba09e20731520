package dev.colonnade;

import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.HeadCache;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.values.Tuple;
import org.jspecify.annotations.Nullable;

/** Makes columns of records. Those of one row share its key, decoded once. Not thread-safe. */
final class ColumnMaker {
  private final int outer;
  private byte[] row = {};
  private @Nullable RowKey rowKey;

  ColumnMaker() {
    this(0);
  }

  /** For columns that are read inside a supercolumn whose name has {@code outer} components. */
  ColumnMaker(int outer) {
    this.outer = outer;
  }

  static HeadCache<Column> cache(RecordSource source, long budget) {
    return new HeadCache<>(source, budget, () -> new ColumnMaker()::make);
  }

  Column make(StoredRecord record) {
    return make(record, record.value());
  }

  Column make(StoredRecord record, Tuple value) {
    Layout layout = record.layout();
    if (rowKey == null || layout.spellsRowKeys() || !record.startsWith(row)) {
      row = record.prefix(layout.keySize());
      rowKey = new RowKey(record.rowKey().toArray());
    }
    return new Column(
        layout,
        rowKey,
        new ColumnKey(layout.decodeName(record.cell(), row.length)),
        outer,
        value,
        record.cell());
  }
}
