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
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.errors.Wording;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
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
  private static final Comparator<Draft> ORDER =
      (a, b) -> {
        int byKey = Arrays.compareUnsigned(a.key(), b.key());
        return byKey != 0 ? byKey : Long.compare(a.origin(), b.origin());
      };
  private static final long MEMORY = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);
  private static final int BUFFER = 1 << 16;

  private final Path scratch;
  private final List<Path> runs = new ArrayList<>();
  private final IteratingSorter<Draft> sorter;
  private final Iterator<Draft> sorted;

  /** Takes all of {@code drafts} before it returns. Temporary files go in {@code scratch}. */
  public SortedDrafts(Iterator<Draft> drafts, Path scratch) {
    this(drafts, scratch, MEMORY);
  }

  SortedDrafts(Iterator<Draft> drafts, Path scratch, long memory) {
    this.scratch = scratch;
    SortConfig config =
        new SortConfig().withMaxMemoryUsage(memory).withTempFileProvider(this::newRun);
    this.sorter = new IteratingSorter<>(config, new RunReaders(), new RunWriters(), ORDER);
    try {
      this.sorted = sorter.sort(new Input(drafts));
    } catch (IOException e) {
      close();
      throw failure(e);
    } catch (RuntimeException e) {
      close();
      throw e;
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
      return 72 + draft.key().length + draft.payload().length;
    }
  }

  private static final class Input extends DraftReader {
    private final Iterator<Draft> drafts;

    Input(Iterator<Draft> drafts) {
      this.drafts = drafts;
    }

    @Override
    public @Nullable Draft readNext() {
      return drafts.hasNext() ? drafts.next() : null;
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
