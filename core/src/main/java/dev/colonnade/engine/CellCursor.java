package dev.colonnade.engine;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Walks a span a chunk at a time, in chunks that grow as it goes on. Not thread-safe.
 *
 * <p>A long walk reads its next chunk on the common pool, while the caller works through the last,
 * if its reader can be {@linkplain CellReader#sharedFor shared}.
 */
public final class CellCursor implements CellScan {
  private static final int LARGEST_CHUNK = 2048;

  private final CellReader reader;
  private final Table table;
  private final boolean reversed;
  private final int firstChunk;
  private int nextChunk;
  private @Nullable Span unread;
  private @Nullable ForkJoinTask<Optional<CellReader.Chunk>> ahead;
  private List<Cell> cells = List.of();
  private int position;
  private long fetched;

  /**
   * {@code expected} is how many cells the caller will probably take; no more are read at first.
   */
  public CellCursor(CellReader reader, Table table, Span span, boolean reversed, long expected) {
    this.reader = reader;
    this.table = table;
    this.unread = span;
    this.reversed = reversed;
    this.firstChunk = (int) Math.max(1, Math.min(expected, LARGEST_CHUNK / 2));
    this.nextChunk = firstChunk;
  }

  /** Starts to read every cell of a table, in stored order. */
  public static CellCursor scan(CellReader reader, Table table) {
    return new CellCursor(reader, table, Span.ALL, /* reversed= */ false, Long.MAX_VALUE);
  }

  @Override
  public boolean hasNext() {
    if (position == cells.size() && unread != null && !unread.isEmpty()) {
      fetch(unread);
    }
    return position < cells.size();
  }

  private void fetch(Span span) {
    if (fetched >= LARGEST_CHUNK / 2) {
      Progress.stopIfInterrupted();
    }
    Optional<CellReader.Chunk> early =
        (ahead == null || reader.sharedFor(table) == null) ? Optional.empty() : ahead.join();
    ahead = null;
    CellReader.Chunk chunk = early.orElseGet(() -> reader.read(table, span, reversed, nextChunk));
    Progress.report(Progress.Stage.READING, chunk.cells().size());
    cells = chunk.cells();
    fetched += cells.size();
    position = 0;
    Span rest = chunk.more() ? span.beyond(Iterables.getLast(cells).key(), reversed) : null;
    CellReader shared = nextChunk == LARGEST_CHUNK ? reader.sharedFor(table) : null;
    if (rest != null && shared != null) {
      ahead = ForkJoinPool.commonPool().submit(() -> readAhead(shared, rest));
    }
    unread = rest;
    nextChunk = Math.min(2 * nextChunk, LARGEST_CHUNK);
  }

  /** A read that fails here is made again by the caller, who then gets the failure as it is. */
  private Optional<CellReader.Chunk> readAhead(CellReader shared, Span span) {
    try {
      return Optional.of(shared.read(table, span, reversed, LARGEST_CHUNK));
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  @Override
  public Cell next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return cells.get(position++);
  }

  @Override
  public void skip(byte[] prefix) {
    while (position < cells.size() && Cut.startsWith(cells.get(position).key(), prefix)) {
      position++;
    }
    if (position == cells.size() && unread != null) {
      unread = unread.beyond(prefix, reversed);
      nextChunk = firstChunk;
      ahead = null;
    }
  }
}
