package dev.colonnade.engine;

import com.google.common.collect.Iterables;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Walks a span a chunk at a time, in chunks that grow as it goes on. Not thread-safe. */
public final class CellCursor implements Iterator<Cell> {
  private static final int LARGEST_CHUNK = 1024;

  private final CellReader reader;
  private final Table table;
  private final boolean reversed;
  private final int firstChunk;
  private int nextChunk;
  private @Nullable Span unread;
  private List<Cell> cells = List.of();
  private int position;

  /**
   * {@code expected} is how many cells the caller will probably take; no more are read at first.
   */
  public CellCursor(CellReader reader, Table table, Span span, boolean reversed, long expected) {
    this.reader = reader;
    this.table = table;
    this.unread = span;
    this.reversed = reversed;
    this.firstChunk = (int) Math.max(1, Math.min(expected, LARGEST_CHUNK));
    this.nextChunk = firstChunk;
  }

  @Override
  public boolean hasNext() {
    if (position == cells.size() && unread != null && !unread.isEmpty()) {
      CellReader.Chunk chunk = reader.read(table, unread, reversed, nextChunk);
      cells = chunk.cells();
      position = 0;
      unread = chunk.more() ? unread.beyond(Iterables.getLast(cells).key(), reversed) : null;
      nextChunk = Math.min(2 * nextChunk, LARGEST_CHUNK);
    }
    return position < cells.size();
  }

  @Override
  public Cell next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return cells.get(position++);
  }

  /** Passes the rest of the cells that start with {@code prefix}, without reading more of them. */
  public void skip(byte[] prefix) {
    while (position < cells.size() && Cut.startsWith(cells.get(position).key(), prefix)) {
      position++;
    }
    if (position == cells.size() && unread != null) {
      unread = unread.beyond(prefix, reversed);
      nextChunk = firstChunk;
    }
  }
}
