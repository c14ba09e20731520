package dev.colonnade.internal.sort;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.text.Wording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Cells in a temporary file, which are written once, in the order of their keys. Only the first key
 * of each block stays in memory. Once it is filled, any thread may read it.
 */
public final class SpooledCells implements CellReader, AutoCloseable {
  private static final int BLOCK_BYTES = 8 << 10;
  private static final int BLOCKS_CACHED = 32;

  private record Block(long offset, int length) {}

  private final Path directory;
  private final Path path;

  /** Not a channel, which an interrupt of one reader would close for all. */
  private final RandomAccessFile file;

  private final NavigableMap<Cut, Block> blocks = new TreeMap<>();
  private final LoadingCache<Block, List<Cell>> recent =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight((long) BLOCKS_CACHED * BLOCK_BYTES)
          .<Block, List<Cell>>weigher((block, cells) -> block.length)
          .build(CacheLoader.from(this::load));

  /**
   * Makes an empty file in {@code directory}, which goes when this is closed, or the process ends.
   */
  public SpooledCells(Path directory) {
    this.directory = directory;
    try {
      this.path = Files.createTempFile(directory, "colonnade-file", ".tmp");
      this.file = new RandomAccessFile(path.toFile(), "rw");
      // Except on Windows, a file that is open needs no name.
      path.toFile().delete();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Takes all the cells, and returns this. */
  @CanIgnoreReturnValue
  public SpooledCells fill(Iterator<EncodedRecord> sorted) {
    long offset = 0;
    while (sorted.hasNext()) {
      EncodedRecord first = sorted.next();
      ByteArrayOutputStream block = new ByteArrayOutputStream(BLOCK_BYTES + BLOCK_BYTES / 4);
      write(first, block);
      while (block.size() < BLOCK_BYTES && sorted.hasNext()) {
        write(sorted.next(), block);
      }
      try {
        file.write(block.toByteArray());
      } catch (IOException e) {
        throw failure(e);
      }
      blocks.put(Cut.before(first.key()), new Block(offset, block.size()));
      offset += block.size();
      Progress.report(Progress.Stage.READING, 0);
    }
    return this;
  }

  private static void write(EncodedRecord record, ByteArrayOutputStream out) {
    out.writeBytes(
        ByteBuffer.allocate(2 * Integer.BYTES)
            .putInt(record.key().length)
            .putInt(record.payload().length)
            .array());
    out.writeBytes(record.key());
    out.writeBytes(record.payload());
  }

  private synchronized List<Cell> load(Block block) {
    ByteBuffer in = ByteBuffer.allocate(block.length);
    try {
      file.seek(block.offset);
      file.readFully(in.array());
    } catch (IOException e) {
      throw failure(e);
    }
    List<Cell> cells = new ArrayList<>();
    while (in.hasRemaining()) {
      byte[] key = new byte[in.getInt()];
      byte[] payload = new byte[in.getInt()];
      in.get(key).get(payload);
      cells.add(new Cell(key, 0, Cell.NEVER, payload));
    }
    return cells;
  }

  private List<Cell> cellsOf(Block block) {
    try {
      return recent.getUnchecked(block);
    } catch (UncheckedExecutionException e) {
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    Map.Entry<Cut, Block> block = blocks.floorEntry(Cut.before(key));
    List<Cell> cells = block == null ? List.of() : cellsOf(block.getValue());
    int found =
        Collections.binarySearch(Lists.transform(cells, Cell::key), key, Arrays::compareUnsigned);
    return found < 0 ? null : cells.get(found);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    List<Cell> taken = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Cell> cells = iterate(span, reversed); cells.hasNext(); ) {
      taken.add(cells.next());
      bytes += Iterables.getLast(taken).payload().length;
      if (taken.size() == limit || bytes > BLOCKS_CACHED * BLOCK_BYTES) {
        return new Chunk(taken, true);
      }
    }
    return new Chunk(taken, false);
  }

  /** Returns the cells of a span. */
  public Iterator<Cell> iterate(Span span, boolean reversed) {
    if (span.isEmpty()) {
      return Collections.emptyIterator();
    }
    NavigableMap<Cut, Block> reached =
        blocks.subMap(
            requireNonNullElse(blocks.floorKey(span.start()), span.start()),
            true,
            span.end(),
            false);
    return FluentIterable.from((reversed ? reached.descendingMap() : reached).values())
        .transformAndConcat(
            block -> {
              List<Cell> cells = cellsOf(block);
              List<Cell> within =
                  cells.subList(countBefore(span.start(), cells), countBefore(span.end(), cells));
              return reversed ? Lists.reverse(within) : within;
            })
        .iterator();
  }

  private static int countBefore(Cut cut, List<Cell> cells) {
    int found =
        Collections.binarySearch(Lists.transform(cells, cell -> Cut.before(cell.key())), cut);
    return found >= 0 ? found : -found - 1;
  }

  private StoreUnavailableException failure(IOException e) {
    return new StoreUnavailableException(
        "cannot keep records in " + directory + ": " + Wording.reason(e), "nothing was written", e);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      // Nothing more is read from it.
    }
    path.toFile().delete();
  }
}
