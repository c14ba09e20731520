package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.sort.ExternalSort;
import dev.colonnade.internal.sort.SpooledCells;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the operators of one run share: its values, its part of the heap, and the files that must be
 * cleared away after it. Not thread-safe.
 */
public final class Workspace implements Context, AutoCloseable {
  /** What all the runs of the process may hold together, in tables and buffers of rows. */
  private static final AtomicLong FREE = new AtomicLong(Runtime.getRuntime().maxMemory() / 4);

  /** Each holder may take this much whatever the others do, and takes more in such steps. */
  private static final long STEP = 1 << 16;

  private static final BitSet NO_POSITIONS = new BitSet(0);

  private final Context values;
  private final Supplier<Path> scratch;
  private final AtomicLong free;
  private @Nullable IdentityHashMap<Object, Runnable> held;
  private @Nullable Workspace parent;
  private Fields row = Fields.NONE;
  private BitSet bound = NO_POSITIONS;

  /** Temporary files go in the directory that {@code scratch} gives. */
  public Workspace(Context values, Supplier<Path> scratch) {
    this(values, scratch, FREE);
  }

  /** For a run that has {@code free} bytes to itself. */
  public Workspace(Context values, Supplier<Path> scratch, AtomicLong free) {
    this.values = values;
    this.scratch = scratch;
    this.free = free;
  }

  private Workspace(Workspace parent, Fields row, BitSet bound) {
    this(parent.values, parent.scratch, parent.free);
    this.parent = parent;
    this.row = row;
    this.bound = bound;
  }

  /**
   * Starts one for what is read on behalf of a row, whose values at the positions {@code bound} are
   * {@link Expr.Outer}s there. It is closed with this one, if not before.
   */
  public Workspace within(Fields outerRow, BitSet bound) {
    return new Workspace(this, outerRow, bound);
  }

  @Override
  public @Nullable Object outer(int position) {
    return bound.get(position) ? row.get(position) : requireNonNull(parent).outer(position);
  }

  @Override
  public @Nullable Object valueOf(Expr.Slot slot) {
    return values.valueOf(slot);
  }

  @Override
  public Object rankOf(Expr.RankIn rank, List<Object> identity) {
    return values.rankOf(rank, identity);
  }

  /** One holder's part of the heap. */
  final class Allowance {
    private long used;
    private long granted = STEP;

    private Allowance() {}

    /** Returns whether it may hold so many more bytes, which it then counts. */
    boolean reserve(long bytes) {
      if (used + bytes > granted) {
        long more = bytes + STEP;
        if (free.addAndGet(-more) < 0) {
          free.addAndGet(more);
          return false;
        }
        granted += more;
        hold(this, this::giveBack);
      }
      used += bytes;
      return true;
    }

    /** Notes that it holds nothing any more. */
    void giveBack() {
      free.addAndGet(granted - STEP);
      granted = STEP;
      used = 0;
      forget(this);
    }
  }

  Allowance newAllowance() {
    return new Allowance();
  }

  /** Starts a sort that shares the memory of one with {@code among} in all. */
  ExternalSort newSort(int among) {
    ExternalSort sort = new ExternalSort(scratch, Math.max(1 << 16, ExternalSort.MEMORY / among));
    hold(sort, sort::close);
    return sort;
  }

  SpooledCells newSpool() {
    SpooledCells spool = new SpooledCells(scratch.get());
    hold(spool, spool::close);
    return spool;
  }

  /** Clears away a sort or a spool now. */
  void release(AutoCloseable resource) {
    Optional.ofNullable(forget(resource)).ifPresent(Runnable::run);
  }

  /**
   * Most of those that are made for one row never hold anything, and their parent need not know of
   * them.
   */
  private void hold(Object resource, Runnable release) {
    if (held == null) {
      held = new IdentityHashMap<>(4);
    }
    if (held.isEmpty() && parent != null) {
      parent.hold(this, this::close);
    }
    held.putIfAbsent(resource, release);
  }

  @CanIgnoreReturnValue
  private @Nullable Runnable forget(Object resource) {
    return held == null ? null : held.remove(resource);
  }

  @Override
  public void close() {
    if (held != null) {
      if (parent != null) {
        parent.forget(this);
      }
      List<Runnable> all = List.copyOf(held.values());
      held.clear();
      all.forEach(Runnable::run);
    }
  }
}
