package dev.colonnade.cassandra;

import com.datastax.oss.driver.api.core.cql.Statement;
import com.google.common.base.Throwables;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Bounds how many writes a process has under way. Thread-safe. */
final class Outbox {
  private static final int MOST_REQUESTS = 32;
  private static final int MOST_REMEMBERED = 20_000;

  private final Cluster cluster;
  private final Semaphore room = new Semaphore(MOST_REQUESTS, /* fair= */ true);

  Outbox(Cluster cluster) {
    this.cluster = cluster;
  }

  boolean isIdle() {
    return room.availablePermits() == MOST_REQUESTS;
  }

  /** Returns once all that was sent before has succeeded or failed. */
  void settle() {
    room.acquireUninterruptibly(MOST_REQUESTS);
    room.release(MOST_REQUESTS);
  }

  /** Starts the writes of one transaction. {@code guard} throws if it may send no more. */
  Sending start(Runnable guard) {
    return new Sending(guard);
  }

  /** Writes whose outcome one thread waits for. */
  final class Sending {
    private final Runnable guard;
    private final Semaphore ended = new Semaphore(0);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Set<Object> seen = new HashSet<>();
    private int sent;

    private Sending(Runnable guard) {
      this.guard = guard;
    }

    /** Returns false if it was lately asked about an equal {@code id}. */
    boolean isFirst(Object id) {
      if (seen.size() == MOST_REMEMBERED) {
        seen.clear();
      }
      return seen.add(id);
    }

    /** Waits for room and sends, unless an earlier write has failed: then it throws that. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback hands the outcome to finish().
    void send(Statement<?> statement, Cluster.Purpose purpose, Runnable onSuccess) {
      if (failure.get() != null) {
        finish();
      }
      room.acquireUninterruptibly();
      sent++;
      cluster
          .send(statement, purpose, guard)
          .whenComplete(
              (result, thrown) -> {
                if (thrown == null) {
                  onSuccess.run();
                } else {
                  failure.compareAndSet(null, thrown);
                }
                room.release();
                ended.release();
              });
    }

    /** Waits for all that was sent, and throws the first failure. */
    void finish() {
      ended.acquireUninterruptibly(sent);
      sent = 0;
      Throwable first = failure.get();
      if (first != null) {
        Throwables.throwIfUnchecked(first);
        throw new IllegalStateException(first);
      }
    }
  }
}
