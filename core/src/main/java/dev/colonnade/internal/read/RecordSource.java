package dev.colonnade.internal.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.count.Backlog;
import java.util.ArrayList;
import java.util.List;

/** Where records are read: a store, or a transaction on it. */
public interface RecordSource {
  /**
   * The first records of a span.
   *
   * @param since a second before which others would be among them, because those had not expired
   *     yet; or {@code Long.MIN_VALUE}
   */
  record Head(List<StoredRecord> records, long since) {}

  /**
   * Fixes the present moment for reading some tables, and no others. The caller closes the reader.
   */
  RecordReader read(List<Layout> tables);

  /**
   * Returns a reader of some tables that needs no closing, and in which each read of the engine
   * sees a moment of its own.
   */
  RecordReader latest(List<Layout> tables);

  /** Returns the cache of the heads of a table's rows, which by default keeps nothing. */
  default HeadCache heads(Layout table) {
    return new HeadCache(this, 0);
  }

  /**
   * Makes the counts of a view ready to be read from {@code cells}, and returns the changes that
   * they do not have yet.
   */
  Backlog backlogOf(Layout view, CellReader cells);

  /** Returns the present second, by which cells expire. */
  long second();

  /** Throws {@link IllegalStateException} if it can no longer be used. */
  void checkOpen();

  /** Returns the first {@code limit} records of a span, as they are at one moment. */
  default Head head(Layout layout, Span span, boolean reversed, int limit) {
    RecordReader latest = latest(List.of(layout));
    CellReader.Chunk chunk = latest.cells().read(layout.table(), span, reversed, limit);
    List<StoredRecord> records = new ArrayList<>(chunk.cells().size());
    for (Cell cell : chunk.cells()) {
      if (cell.isLiveAt(latest.second())) {
        records.add(new StoredRecord(layout, cell));
      }
    }
    if (records.size() == limit || !chunk.more()) {
      return new Head(
          records, records.size() == chunk.cells().size() ? Long.MIN_VALUE : latest.second());
    }
    // One read was not enough, and a second could see another moment.
    try (RecordReader reader = read(List.of(layout))) {
      RecordCursor all =
          reader.select(layout, Selection.ALL.within(span).reversed(reversed, reversed), limit);
      return new Head(ImmutableList.copyOf(Iterators.limit(all, limit)), reader.second());
    }
  }
}
