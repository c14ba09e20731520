package dev.colonnade.engine.embedded;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the cells in a storage, in a snapshot of it, or in a transaction's view of it. */
class StoredCells implements CellReader {
  static final byte[] NOTE_KEY = {CellFormat.NOTE};
  private static final int CHUNK_BYTES = 4 << 20;

  private final StorageReader source;

  StoredCells(StorageReader source) {
    this.source = source;
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return cellOf(key, valueOf(table, CellFormat.keyOf(key)));
  }

  static @Nullable Cell cellOf(byte[] key, byte @Nullable [] value) {
    return value == null ? null : CellFormat.parse(key, value, value.length);
  }

  /** Returns what is stored under a key. */
  byte @Nullable [] valueOf(Table table, byte[] key) {
    return source.get(table.id(), key);
  }

  @Override
  public final Chunk read(Table table, Span span, boolean reversed, int limit) {
    byte[] from = CellFormat.positionOf(span.start());
    byte[] to = CellFormat.positionOf(span.end());
    Collector collector = new Collector(limit);
    if (Arrays.compareUnsigned(from, to) < 0) {
      source.scan(table.id(), from, to, reversed, collector);
    }
    return new Chunk(collector.cells, collector.full);
  }

  @Override
  public final long estimateCells(Table table) {
    return source.estimateKeys(table.id());
  }

  @Override
  public final Iterator<Tombstone> tombstones(Table table, Span span) {
    return Tombstones.in(source, table.id(), span);
  }

  @Override
  public final byte @Nullable [] note(Table table) {
    return source.get(table.id(), NOTE_KEY);
  }

  private static final class Collector implements StorageReader.Visitor {
    final List<Cell> cells = new ArrayList<>();
    final int limit;
    long bytes;
    boolean full;

    Collector(int limit) {
      this.limit = limit;
    }

    @Override
    public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
      cells.add(CellFormat.parse(Arrays.copyOfRange(key, 1, keyLength), value, valueLength));
      bytes += keyLength + valueLength;
      full = cells.size() >= limit || bytes >= CHUNK_BYTES;
      return !full;
    }

    @Override
    public void restart() {
      cells.clear();
      bytes = 0;
    }
  }
}
