package dev.colonnade.cassandra;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Semaphore;

/**
 * Time that passes only when somebody sleeps. Its threads run one at a time, each until it sleeps,
 * so a seed decides all that happens.
 */
final class Simulation implements Pace {
  /** Unwinds a thread of a process that has been killed. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  private record Event(long time, long number, Runnable action) {}

  final Random random;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::number));
  private final Semaphore yielded = new Semaphore(0);
  private final List<Throwable> failures = new ArrayList<>();
  private long now;
  private long scheduled;

  Simulation(long seed) {
    this.random = new Random(seed);
  }

  /** {@code action} must not sleep. */
  void after(Duration delay, Runnable action) {
    events.add(new Event(now + delay.toNanos(), scheduled++, action));
  }

  void spawn(Runnable body) {
    Thread thread =
        new Thread(
            () -> {
              try {
                body.run();
              } catch (Killed expected) {
                // Its process is gone.
              } catch (RuntimeException | AssertionError e) {
                failures.add(e);
              } finally {
                yielded.release();
              }
            });
    thread.setDaemon(true);
    after(Duration.ZERO, () -> resume(thread::start));
  }

  private void resume(Runnable wake) {
    wake.run();
    if (!Uninterruptibles.tryAcquireUninterruptibly(yielded, Duration.ofMinutes(2))) {
      throw new AssertionError("a thread waits for something outside the simulation");
    }
  }

  /** Runs until nothing is left to happen. */
  void run() {
    for (Event event = events.poll(); event != null; event = events.poll()) {
      now = event.time;
      event.action.run();
      if (!failures.isEmpty()) {
        throw new AssertionError(
            "at " + Duration.ofNanos(now) + ": " + failures.get(0).getMessage(), failures.get(0));
      }
    }
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void sleep(Duration time) {
    if (events.isEmpty() || events.element().time > now + time.toNanos()) {
      now += time.toNanos();
      return;
    }
    Semaphore turn = new Semaphore(0);
    after(time, () -> resume(turn::release));
    yielded.release();
    turn.acquireUninterruptibly();
  }

  /** Longer than in earnest, so that waiting for a dead writer takes few steps. */
  @Override
  public void backOff(int attempt) {
    sleep(upTo(Duration.ofMillis(Math.min(4L * attempt * attempt, 1000))));
  }

  Duration upTo(Duration most) {
    return Duration.ofNanos(1 + random.nextLong(most.toNanos()));
  }
}
