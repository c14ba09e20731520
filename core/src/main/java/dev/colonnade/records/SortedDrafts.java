package dev.colonnade.records;

import static java.util.Objects.requireNonNull;

import com.fasterxml.sort.DataReader;
import com.fasterxml.sort.DataReaderFactory;
import com.fasterxml.sort.DataWriter;
import com.fasterxml.sort.DataWriterFactory;
import com.fasterxml.sort.IterableSorterException;
import com.fasterxml.sort.IteratingSorter;
import com.fasterxml.sort.SortConfig;
import com.google.common.collect.AbstractIterator;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.Wording;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/**
 * Any number of drafts in stored order, those with one key by origin. What is large goes to disk.
 */
public final class SortedDrafts extends AbstractIterator<Draft> implements AutoCloseable {
  /** Runs that fit the processor's cache sort fastest, and die young. */
  private static final long MEMORY = Math.min(12 << 20, Runtime.getRuntime().maxMemory() / 4);

  private static final int RUNS_A_MERGE = 160;
  private static final int BUFFER = 1 << 15;

  private final Path scratch;
  private final List<Path> runs = new ArrayList<>();
  private final IteratingSorter<Draft> sorter;
  private final Iterator<Draft> sorted;
  private int largest = 1;

  /** Takes all of {@code drafts} before it returns. Temporary files go in {@code scratch}. */
  public SortedDrafts(Iterator<Draft> drafts, Path scratch) {
    this(drafts, scratch, MEMORY);
  }

  SortedDrafts(Iterator<Draft> drafts, Path scratch, long memory) {
    this.scratch = scratch;
    this.sorter =
        new IteratingSorter<>(
            new Config(memory), new RunReaders(), new RunWriters(), Draft::compare);
    try (DraftsAhead ahead = new DraftsAhead(drafts, memory)) {
      this.sorted = sorter.sort(new Input(ahead));
    } catch (IOException e) {
      close();
      throw failure(e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private final class Config extends SortConfig {
    Config(long memory) {
      _maxMemoryUsage = memory;
      _tempFileProvider = SortedDrafts.this::newRun;
    }

    /** A merge holds one draft of each run, so large ones allow few runs. */
    @Override
    public int getMergeFactor() {
      return (int) Math.max(2, Math.min(RUNS_A_MERGE, 2 * MEMORY / largest));
    }
  }

  private File newRun() throws IOException {
    Path run = Files.createTempFile(scratch, "colonnade-sort", ".run");
    runs.add(run);
    return run.toFile();
  }

  @Override
  protected @Nullable Draft computeNext() {
    try {
      return sorted.hasNext() ? sorted.next() : endOfData();
    } catch (IterableSorterException e) {
      throw failure((IOException) requireNonNull(e.getCause()));
    }
  }

  private StoreUnavailableException failure(IOException e) {
    return new StoreUnavailableException(
        "cannot sort records in " + scratch + ": " + Wording.reason(e), "nothing was written", e);
  }

  @Override
  public void close() {
    sorter.close();
    runs.forEach(run -> run.toFile().delete());
  }

  private abstract static class DraftReader extends DataReader<Draft> {
    @Override
    public final int estimateSizeInBytes(Draft draft) {
      return draft.heapBytes();
    }
  }

  private final class Input extends DraftReader {
    private final Iterator<Draft> drafts;

    Input(Iterator<Draft> drafts) {
      this.drafts = drafts;
    }

    @Override
    public @Nullable Draft readNext() {
      if (!drafts.hasNext()) {
        return null;
      }
      Progress.report(Progress.Stage.SORTING, 1);
      Draft draft = drafts.next();
      largest = Math.max(largest, estimateSizeInBytes(draft));
      return draft;
    }

    @Override
    public void close() {}
  }

  private static final class RunReaders extends DataReaderFactory<Draft> {
    @Override
    public DataReader<Draft> constructReader(InputStream run) {
      MessageUnpacker in = new MessagePack.UnpackerConfig().withBufferSize(BUFFER).newUnpacker(run);
      return new DraftReader() {
        @Override
        public @Nullable Draft readNext() throws IOException {
          return in.hasNext() ? new Draft(readBytes(), readBytes(), in.unpackLong()) : null;
        }

        private byte[] readBytes() throws IOException {
          return in.readPayload(in.unpackBinaryHeader());
        }

        @Override
        public void close() throws IOException {
          in.close();
        }
      };
    }
  }

  private static final class RunWriters extends DataWriterFactory<Draft> {
    @Override
    public DataWriter<Draft> constructWriter(OutputStream run) {
      MessagePacker out = new MessagePack.PackerConfig().withBufferSize(BUFFER).newPacker(run);
      return new DataWriter<>() {
        @Override
        public void writeEntry(Draft draft) throws IOException {
          out.packBinaryHeader(draft.key().length).writePayload(draft.key());
          out.packBinaryHeader(draft.payload().length).writePayload(draft.payload());
          out.packLong(draft.origin());
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }
  }
}
