package dev.colonnade;

import com.google.common.collect.Lists;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.codec.StoredTuples;
import dev.colonnade.internal.read.HeadCache;
import dev.colonnade.values.Tuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes columns of records. Those of one row share its key, decoded once. Not thread-safe. */
final class ColumnMaker {
  /** How the cache keeps the heads that the Java API reads. */
  static final HeadCache.Form<Column> COLUMNS =
      (records, isKept) -> {
        ColumnMaker maker = new ColumnMaker();
        return List.copyOf(
            Lists.transform(
                records,
                record ->
                    maker.make(
                        record, isKept ? StoredTuples.decoded(record.value()) : record.value())));
      };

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

  Ranked ranked(long rank, StoredRecord record) {
    return new Ranked(rank, make(record));
  }

  Column make(StoredRecord record) {
    return make(record, record.value());
  }

  private Column make(StoredRecord record, Tuple value) {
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
