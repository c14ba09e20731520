package dev.colonnade.internal.sort;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.embedded.Background;
import dev.colonnade.engine.embedded.SortBuffer;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.text.Wording;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/**
 * Puts any number of records in the order of their keys, and those with one key in that of their
 * origins. What outgrows its memory goes to disk, in runs that the common pool sorts and writes
 * while the next fills. Not thread-safe.
 */
public final class ExternalSort implements AutoCloseable {
  /** Runs that fit the processor's cache sort fastest. */
  public static final long MEMORY = Math.min(12 << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final int RUNS_A_MERGE = 160;
  private static final int BUFFER = 1 << 15;

  /** How many records pass between two chances to cancel. */
  private static final int STRIDE = 4096;

  private final Supplier<Path> scratch;
  private final long memory;
  private final Deque<Path> runs = new ArrayDeque<>();
  private final List<Path> files = new ArrayList<>();
  private final List<RunReader> readers = new ArrayList<>();
  private SortBuffer held;

  /** Gives back the other buffer, once its run is written. */
  private @Nullable Background<SortBuffer> spilling;

  private @Nullable ReadAhead<EncodedRecord> merging;

  private int largest = 1;
  private long added;
  private long passed;

  /**
   * Holds about {@code memory} bytes. Temporary files go in the directory that {@code scratch}
   * gives.
   */
  public ExternalSort(Supplier<Path> scratch, long memory) {
    this.scratch = scratch;
    this.memory = memory;
    this.held = new SortBuffer();
  }

  /** Takes a record. */
  public void add(EncodedRecord record) {
    if (++added % STRIDE == 0) {
      Progress.report(Progress.Stage.SORTING, STRIDE);
      Progress.stopIfInterrupted();
    }
    held.add(record.key(), record.payload(), record.fieldsGiven(), record.origin());

    largest = Math.max(largest, record.heapBytes());
    if (held.heapBytes() >= memory / 2) {
      spill();
    }
  }

  private void spill() {
    SortBuffer full = held;
    held = spilling == null ? new SortBuffer() : spilling.result();
    Path run = newRun();
    spilling =
        Background.start(
            () -> {
              write(full.sorted(EncodedRecord::new), run);
              full.clear();
              return full;
            });
  }

  /** Takes a key and a payload, which come after all earlier ones with that key. */
  public void add(byte[] key, byte[] payload) {
    add(new EncodedRecord(key, payload, 0, added));
  }

  /** Takes all of {@code records}. */
  public void addAll(Iterator<EncodedRecord> records) {
    records.forEachRemaining(this::add);
  }

  /** Returns how many records it has taken. */
  public long size() {
    return added;
  }

  /** Returns the records in order. It is called once, and no more are added. */
  public Iterator<EncodedRecord> sorted() {
    Progress.report(Progress.Stage.SORTING, (int) (added % STRIDE));
    Iterator<EncodedRecord> inMemory = held.sorted(EncodedRecord::new);
    if (spilling != null) {
      spilling.result();
      spilling = null;
    }
    // A merge holds one record of each run, so large ones allow few runs.
    long most = Math.max(2, Math.min(RUNS_A_MERGE, 2 * memory / largest));
    while (runs.size() > most) {
      write(
          merge((int) Math.min(most, runs.size() - most + 1), Collections.emptyIterator()),
          newRun());
      closeReaders();
    }
    return merge(runs.size(), inMemory);
  }

  /**
   * As {@link #sorted}, but runs on disk are merged on another thread, a little ahead of the
   * caller.
   */
  public Iterator<EncodedRecord> sortedAhead() {
    boolean isOnDisk = !runs.isEmpty();
    Iterator<EncodedRecord> sorted = sorted();
    merging = isOnDisk ? new ReadAhead<>(sorted, EncodedRecord::heapBytes) : null;
    return requireNonNullElse(merging, sorted);
  }

  private Iterator<EncodedRecord> merge(int count, Iterator<EncodedRecord> inMemory) {
    List<Iterator<EncodedRecord>> inputs = new ArrayList<>(List.of(inMemory));
    while (inputs.size() <= count) {
      RunReader reader = new RunReader(runs.remove());
      readers.add(reader);
      inputs.add(reader);
    }
    return Iterators.transform(new MergedRuns(inputs), this::pass);
  }

  private EncodedRecord pass(EncodedRecord record) {
    if (++passed % STRIDE == 0) {
      Progress.report(Progress.Stage.SORTING, 0);
      Progress.stopIfInterrupted();
    }
    return record;
  }

  private Path newRun() {
    try {
      Path run = Files.createTempFile(scratch.get(), "colonnade-sort", ".run");
      files.add(run);
      runs.add(run);
      return run;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void write(Iterator<EncodedRecord> records, Path run) {
    try (MessagePacker out =
        new MessagePack.PackerConfig()
            .withBufferSize(BUFFER)
            .newPacker(new FileOutputStream(run.toFile()))) {
      while (records.hasNext()) {
        EncodedRecord record = records.next();
        out.packBinaryHeader(record.key().length).writePayload(record.key());
        out.packBinaryHeader(record.payload().length).writePayload(record.payload());
        out.packInt(record.fieldsGiven()).packLong(record.origin());
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private final class RunReader extends AbstractIterator<EncodedRecord> {
    private final Path run;
    private final MessageUnpacker in;

    RunReader(Path run) {
      this.run = run;
      try {
        this.in =
            new MessagePack.UnpackerConfig()
                .withBufferSize(BUFFER)
                .newUnpacker(new FileInputStream(run.toFile()));
      } catch (IOException e) {
        throw failure(e);
      }
    }

    @Override
    protected @Nullable EncodedRecord computeNext() {
      try {
        return in.hasNext()
            ? new EncodedRecord(readBytes(), readBytes(), in.unpackInt(), in.unpackLong())
            : endOfData();
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private byte[] readBytes() throws IOException {
      return in.readPayload(in.unpackBinaryHeader());
    }

    void close() {
      try {
        in.close();
      } catch (IOException e) {
        // Nothing was written, and the file goes now.
      }
      run.toFile().delete();
    }
  }

  private StoreUnavailableException failure(IOException e) {
    return new StoreUnavailableException(
        "cannot sort records in " + scratch.get() + ": " + Wording.reason(e),
        "nothing was written",
        e);
  }

  private void closeReaders() {
    readers.forEach(RunReader::close);
    readers.clear();
  }

  @Override
  public void close() {
    if (spilling != null) {
      spilling.await();
      spilling = null;
    }
    if (merging != null) {
      merging.close();
    }
    closeReaders();
    files.forEach(run -> run.toFile().delete());
    files.clear();
    held = new SortBuffer();
  }
}
