package dev.colonnade.testkit.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.reflect.Reflection;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Engine;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the cells that reads take from an engine's snapshots. Thread-safe. */
public final class CellCounter {
  /** The methods of a transaction that cost something even if they return no cell. */
  private static final ImmutableSet<String> ACCESSES =
      ImmutableSet.of("get", "put", "remove", "delete");

  private final AtomicLong cells = new AtomicLong();

  private final Class<? extends CellReader> counted;

  /** Starts at 0. */
  public CellCounter() {
    this(Engine.Snapshot.class);
  }

  private CellCounter(Class<? extends CellReader> counted) {
    this.counted = counted;
  }

  /** Returns one that counts instead the cells that transactions ask for, find, and write. */
  public static CellCounter ofTransactions() {
    return new CellCounter(Engine.Transaction.class);
  }

  /** Returns an engine whose reads are counted. */
  public Engine around(Engine engine) {
    return counting(Engine.class, engine);
  }

  /** Returns the count since the last call. */
  @CanIgnoreReturnValue
  public long take() {
    return cells.getAndSet(0);
  }

  private <T> T counting(Class<T> type, Object delegate) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          try {
            Object result = method.invoke(delegate, arguments);
            boolean isAccess =
                type == Engine.Transaction.class && ACCESSES.contains(method.getName());
            cells.addAndGet(
                result instanceof CellReader.Chunk chunk
                    ? chunk.cells().size()
                    : result instanceof Cell || isAccess ? 1 : 0);
            if (result instanceof CellScan) {
              return counting(CellScan.class, result);
            }
            return counted.isInstance(result) ? counting(counted, result) : result;
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }
}
