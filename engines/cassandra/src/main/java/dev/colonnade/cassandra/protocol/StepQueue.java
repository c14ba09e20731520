package dev.colonnade.cassandra.protocol;

import static java.util.Objects.requireNonNull;

import dev.colonnade.cassandra.driver.Waits;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Step;
import dev.colonnade.errors.ColonnadeException;
import dev.colonnade.errors.StoreUnavailableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The steps that this process has yet to take, and the threads that take them. Those that wait for
 * one key are taken together, and those of different keys side by side. Thread-safe.
 *
 * <p>A step that another leaves at its own key is <i>late</i>: it has the rest of a long fan-out.
 */
final class StepQueue {
  /** A step mostly waits for the cluster, and a write may leave several. */
  private static final int MOST_THREADS = 384;

  private static final int STEPS_A_TASK = 512;

  /** With so many waiting, a writer waits for its own. */
  private static final int FULL = 1024;

  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private record Key(long derivation, Bytes key) {
    Key(Step step) {
      this(step.derivation(), step.key());
    }
  }

  /** Steps that have been submitted. */
  static final class Pending {
    static final Pending NONE = new Pending(List.of());

    private final Collection<Task> tasks;

    private Pending(Collection<Task> tasks) {
      this.tasks = tasks;
    }

    /** Returns what ends once they, and all that they leave, have been taken. */
    CompletableFuture<?> done() {
      return Futures.allOf(tasks.stream().map(task -> task.done).toList());
    }

    /** As {@link #done}, but for the late steps that they leave, which have notes of their own. */
    CompletableFuture<?> settled() {
      return Futures.allOf(tasks.stream().map(task -> task.settled).toList());
    }

    private Pending withoutLate() {
      return new Pending(tasks.stream().filter(task -> !task.isLate).toList());
    }
  }

  /** What a task still waits for. It holds no tasks, or a fan-out would keep them all in memory. */
  private record Rest(CompletableFuture<?> done, CompletableFuture<?> settled) {}

  /** The steps of one commit. */
  private static final class Task {
    final Key key;
    final boolean isLate;
    final Set<Step> steps = new LinkedHashSet<>();
    final List<Task> left = new ArrayList<>();
    final CompletableFuture<Rest> taken = new CompletableFuture<>();
    final CompletableFuture<?> done = taken.thenCompose(Rest::done);
    final CompletableFuture<?> settled = taken.thenCompose(Rest::settled);

    /** Whether it has a step that no other has left, and the threads whose writes left those. */
    boolean isFirst;

    final Set<Thread> writers = new HashSet<>();

    Task(Key key, boolean isLate) {
      this.key = key;
      this.isLate = isLate;
    }
  }

  private final Replicas replicas;
  private final Pace pace;

  /** For each key that is ready or being taken, the tasks that have not been started. */
  private final Map<Key, Deque<Task>> lanes = new HashMap<>();

  private final Queue<Key> ready = new ArrayDeque<>();
  private final Set<Task> unfinished = new LinkedHashSet<>();
  private final Map<Thread, Task> running = new ConcurrentHashMap<>();

  /** For a thread that writes on behalf of another, that other. */
  private final Map<Thread, Thread> principals = new ConcurrentHashMap<>();

  private @Nullable Consumer<List<Step>> worker;
  private int threads;
  private int waiting;
  private volatile long progressAt;
  private volatile boolean isClosing;
  private volatile @Nullable RuntimeException lastFailure;

  StepQueue(Replicas replicas, Pace pace) {
    this.replicas = replicas;
    this.pace = pace;
  }

  synchronized void start(Consumer<List<Step>> taker) {
    worker = taker;
    addThreads(ready.size());
  }

  /** Returns whether this thread is taking steps. */
  boolean isInStep() {
    return running.containsKey(Thread.currentThread());
  }

  /** Returns whether a step that this thread leaves is late, and so must get a note. */
  boolean isLate(Step step) {
    Task task = running.get(Thread.currentThread());
    return task != null && task.key.equals(new Key(step));
  }

  synchronized Pending submit(Collection<Step> steps) {
    Set<Task> all = new LinkedHashSet<>();
    int wereReady = ready.size();
    for (Step step : steps) {
      Task task = taskFor(new Key(step), isLate(step));
      waiting += task.steps.add(step) ? 1 : 0;
      task.isFirst |= !isInStep();
      all.add(task);
    }
    addThreads(ready.size() - wereReady);
    return new Pending(all);
  }

  private Task taskFor(Key key, boolean isLate) {
    Deque<Task> lane = lanes.get(key);
    if (lane == null) {
      lane = new ArrayDeque<>(2);
      lanes.put(key, lane);
      ready.add(key);
    }
    if (lane.isEmpty()
        || lane.getLast().isLate != isLate
        || lane.getLast().steps.size() == STEPS_A_TASK) {
      Task task = new Task(key, isLate);
      lane.add(task);
      unfinished.add(task);
      var unused = task.done.whenComplete((result, failure) -> forget(task));
    }
    return lane.getLast();
  }

  private synchronized void forget(Task task) {
    unfinished.remove(task);
  }

  private void addThreads(int wanted) {
    for (int i = 0; i < wanted && threads < MOST_THREADS && worker != null; i++) {
      Consumer<List<Step>> taker = worker;
      threads++;
      pace.spawn(() -> work(taker));
    }
  }

  private void work(Consumer<List<Step>> taker) {
    for (Task task = next(null); task != null; task = next(task)) {
      running.put(Thread.currentThread(), task);
      try {
        take(List.copyOf(task.steps), taker);
        Pending left = new Pending(task.left);
        task.taken.complete(new Rest(left.done(), left.withoutLate().settled()));
      } catch (RuntimeException | Error e) {
        task.taken.completeExceptionally(e);
      } finally {
        running.remove(Thread.currentThread());
        task.steps.clear();
        task.left.clear();
        progressAt = pace.nanoTime();
      }
    }
  }

  private synchronized @Nullable Task next(@Nullable Task last) {
    if (last != null && requireNonNull(lanes.get(last.key)).isEmpty()) {
      lanes.remove(last.key);
    } else if (last != null) {
      ready.add(last.key);
    }
    Key key = ready.poll();
    if (key == null) {
      threads--;
      return null;
    }
    Task task = requireNonNull(lanes.get(key)).remove();
    waiting -= task.steps.size();
    return task;
  }

  /** If it gives up, the note stays, and the steps are tried again from that. */
  private void take(List<Step> steps, Consumer<List<Step>> taker) {
    while (true) {
      try {
        taker.accept(steps);
        return;
      } catch (StoreUnavailableException e) {
        if (isClosing || replicas.isRefusal(e)) {
          throw e;
        }
        lastFailure = e;
        pace.sleep(RETRY_PAUSE);
      }
    }
  }

  /**
   * Comes after a commit that has left steps. A step is not done before they are. If the queue is
   * full, a writer waits for them to settle, and so does a late step.
   */
  void follow(Pending pending) {
    Task task = running.get(Thread.currentThread());
    if (task != null) {
      task.left.addAll(pending.tasks);
      if (task.isLate && isFull()) {
        await(pending.withoutLate().settled());
      }
      return;
    }
    synchronized (this) {
      pending.tasks.forEach(each -> each.writers.add(writer()));
    }
    CompletableFuture<?> left = pending.settled();
    long started = pace.nanoTime();
    while (!left.isDone()
        && isFull()
        && !Thread.currentThread().isInterrupted()
        && !isStalledSince(started)) {
      pace.await(left, Waits.SHORT);
    }
  }

  /** Returns work whose writes count as this thread's, on whichever it runs. */
  Runnable asOwn(Runnable work) {
    Thread own = writer();
    return () -> {
      principals.put(Thread.currentThread(), own);
      try {
        work.run();
      } finally {
        principals.remove(Thread.currentThread());
      }
    };
  }

  private Thread writer() {
    return principals.getOrDefault(Thread.currentThread(), Thread.currentThread());
  }

  private synchronized boolean isFull() {
    return waiting >= FULL;
  }

  private boolean isStalledSince(long started) {
    return pace.hasPassed(PATIENCE, started) && pace.hasPassed(PATIENCE, progressAt);
  }

  /** Waits for some steps to end. A step that does so makes room for the thread that they need. */
  void await(CompletableFuture<?> steps) {
    if (steps.isDone()) {
      return;
    }
    int room = isInStep() ? 1 : 0;
    resize(-room);
    try {
      for (long started = pace.nanoTime(); !pace.await(steps, Waits.SHORT); ) {
        Progress.report(Progress.Stage.WRITING, 0);
        Progress.stopIfInterrupted();
        if (isStalledSince(started)) {
          RuntimeException cause = lastFailure;
          throw new StoreUnavailableException(
              "a view that joins or groups cannot be brought up to date"
                  + (cause instanceof ColonnadeException known ? ": " + known.problem() : ""),
              "no write is lost; try again when the cluster is well");
        }
      }
    } finally {
      resize(room);
    }
  }

  private synchronized void resize(int by) {
    threads += by;
    addThreads(Math.min(-by, ready.size()));
  }

  /**
   * Returns what ends with the steps that some derivations have now, and all that they leave; but
   * for the late steps of other threads' writes.
   */
  synchronized CompletableFuture<?> awaitedOf(LongPredicate derivations) {
    return Futures.allOf(
        unfinished.stream()
            .filter(task -> task.isFirst && derivations.test(task.key.derivation))
            .map(task -> task.writers.contains(writer()) ? task.done : task.settled)
            .toList());
  }

  /** Returns what ends with all the steps that there are now. */
  synchronized CompletableFuture<?> unfinished() {
    return new Pending(unfinished).done();
  }

  /** Takes what is left, unless the cluster fails it. */
  void drain() {
    isClosing = true;
    if (isStarted()) {
      pace.join(unfinished().handle((result, failure) -> true));
    }
  }

  private synchronized boolean isStarted() {
    return worker != null;
  }
}
