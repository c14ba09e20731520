package dev.colonnade.internal.sort;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.embedded.Background;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes items from a source a batch ahead, on the common pool. The source is used by one thread at
 * a time, and by none after {@link #close}. If it fails, the items before the failure come first.
 */
public final class ReadAhead<T> extends AbstractIterator<T> implements AutoCloseable {
  private static final int BATCH_BYTES = 512 << 10;

  private final Iterator<T> source;
  private final ToIntFunction<T> heapBytes;
  private Deque<T> batch = new ArrayDeque<>();
  private @Nullable Background<Deque<T>> ahead;
  private boolean exhausted;
  private @Nullable RuntimeException failure;

  /** {@code heapBytes} says roughly what an item takes. */
  public ReadAhead(Iterator<T> source, ToIntFunction<T> heapBytes) {
    this.source = source;
    this.heapBytes = heapBytes;
  }

  @Override
  protected @Nullable T computeNext() {
    if (batch.isEmpty() && (ahead != null || !exhausted)) {
      if (ahead != null) {
        Progress.stopIfInterrupted();
      }
      batch = ahead == null ? nextBatch() : ahead.result();
      ahead = exhausted ? null : Background.start(this::nextBatch);
    }
    if (batch.isEmpty() && failure != null) {
      throw failure;
    }
    return batch.isEmpty() ? endOfData() : batch.remove();
  }

  private Deque<T> nextBatch() {
    Deque<T> items = new ArrayDeque<>();
    try {
      for (long bytes = 0;
          bytes < BATCH_BYTES && source.hasNext();
          bytes += heapBytes.applyAsInt(items.getLast())) {
        items.add(source.next());
      }
      exhausted = !source.hasNext();
    } catch (RuntimeException e) {
      failure = e;
      exhausted = true;
    }
    return items;
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.await();
    }
  }
}
