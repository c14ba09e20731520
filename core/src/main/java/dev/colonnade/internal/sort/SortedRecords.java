package dev.colonnade.internal.sort;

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
import dev.colonnade.internal.codec.EncodedRecord;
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
 * Any number of records in stored order, those with one key by origin. What is large goes to disk.
 */
public final class SortedRecords extends AbstractIterator<EncodedRecord> implements AutoCloseable {
  /** Runs that fit the processor's cache sort fastest, and die young. */
  private static final long MEMORY = Math.min(12 << 20, Runtime.getRuntime().maxMemory() / 4);

  private static final int RUNS_A_MERGE = 160;
  private static final int BUFFER = 1 << 15;

  private final Path scratch;
  private final List<Path> runs = new ArrayList<>();
  private final IteratingSorter<EncodedRecord> sorter;
  private final Iterator<EncodedRecord> sorted;
  private int largest = 1;

  /** Takes all of {@code records} before it returns. Temporary files go in {@code scratch}. */
  public SortedRecords(Iterator<EncodedRecord> encodedRecords, Path scratch) {
    this(encodedRecords, scratch, MEMORY);
  }

  SortedRecords(Iterator<EncodedRecord> encodedRecords, Path scratch, long memory) {
    this.scratch = scratch;
    this.sorter =
        new IteratingSorter<>(
            new Config(memory), new RunReaders(), new RunWriters(), EncodedRecord::compare);
    try (ReadAhead ahead = new ReadAhead(encodedRecords, memory)) {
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
      _tempFileProvider = SortedRecords.this::newRun;
    }

    /** A merge holds one record of each run, so large ones allow few runs. */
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
  protected @Nullable EncodedRecord computeNext() {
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

  private abstract static class RunReader extends DataReader<EncodedRecord> {
    @Override
    public final int estimateSizeInBytes(EncodedRecord encoded) {
      return encoded.heapBytes();
    }
  }

  private final class Input extends RunReader {
    private final Iterator<EncodedRecord> encodedRecords;

    Input(Iterator<EncodedRecord> encodedRecords) {
      this.encodedRecords = encodedRecords;
    }

    @Override
    public @Nullable EncodedRecord readNext() {
      if (!encodedRecords.hasNext()) {
        return null;
      }
      Progress.report(Progress.Stage.SORTING, 1);
      EncodedRecord encoded = encodedRecords.next();
      largest = Math.max(largest, estimateSizeInBytes(encoded));
      return encoded;
    }

    @Override
    public void close() {}
  }

  private static final class RunReaders extends DataReaderFactory<EncodedRecord> {
    @Override
    public DataReader<EncodedRecord> constructReader(InputStream run) {
      MessageUnpacker in = new MessagePack.UnpackerConfig().withBufferSize(BUFFER).newUnpacker(run);
      return new RunReader() {
        @Override
        public @Nullable EncodedRecord readNext() throws IOException {
          return in.hasNext()
              ? new EncodedRecord(readBytes(), readBytes(), in.unpackInt(), in.unpackLong())
              : null;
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

  private static final class RunWriters extends DataWriterFactory<EncodedRecord> {
    @Override
    public DataWriter<EncodedRecord> constructWriter(OutputStream run) {
      MessagePacker out = new MessagePack.PackerConfig().withBufferSize(BUFFER).newPacker(run);
      return new DataWriter<>() {
        @Override
        public void writeEntry(EncodedRecord encoded) throws IOException {
          out.packBinaryHeader(encoded.key().length).writePayload(encoded.key());
          out.packBinaryHeader(encoded.payload().length).writePayload(encoded.payload());
          out.packInt(encoded.fieldsGiven()).packLong(encoded.origin());
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }
  }
}
