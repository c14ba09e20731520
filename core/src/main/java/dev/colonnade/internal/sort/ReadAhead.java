package dev.colonnade.internal.sort;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Takes records from a source a batch ahead, on the common pool, so that a file is parsed while the
 * last batch is sorted. The source is used by one thread at a time, and by none after {@link
 * #close}.
 */
final class ReadAhead extends AbstractIterator<EncodedRecord> implements AutoCloseable {
  private final Iterator<EncodedRecord> source;
  private final long batchBytes;
  private Deque<EncodedRecord> batch = new ArrayDeque<>();
  private @Nullable ForkJoinTask<Deque<EncodedRecord>> ahead;
  private boolean exhausted;
  private @Nullable RuntimeException failure;

  ReadAhead(Iterator<EncodedRecord> source, long batchBytes) {
    this.source = source;
    this.batchBytes = batchBytes;
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    if (batch.isEmpty() && (ahead != null || !exhausted)) {
      batch = ahead == null ? nextBatch() : ahead.join();
      ahead = exhausted ? null : ForkJoinPool.commonPool().submit(this::nextBatch);
    }
    if (batch.isEmpty() && failure != null) {
      throw failure;
    }
    return batch.isEmpty() ? endOfData() : batch.remove();
  }

  /** A failure is kept, because the pool would throw a copy of it. */
  private Deque<EncodedRecord> nextBatch() {
    Deque<EncodedRecord> encodedRecords = new ArrayDeque<>();
    try {
      for (long bytes = 0;
          bytes < batchBytes && source.hasNext();
          bytes += encodedRecords.getLast().heapBytes()) {
        encodedRecords.add(source.next());
      }
      exhausted = !source.hasNext();
    } catch (RuntimeException e) {
      failure = e;
      exhausted = true;
    }
    return encodedRecords;
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.quietlyJoin();
    }
  }
}
