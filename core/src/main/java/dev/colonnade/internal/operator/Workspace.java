package dev.colonnade.internal.operator;

import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.sort.ExternalSort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * What the operators of one run share: its values, and the sorts that must be cleared away after
 * it. Not thread-safe.
 */
public abstract class Workspace implements Context, AutoCloseable {
  private final Supplier<Path> scratch;
  private final List<ExternalSort> sorts = new ArrayList<>();

  /** Temporary files go in the directory that {@code scratch} gives. */
  protected Workspace(Supplier<Path> scratch) {
    this.scratch = scratch;
  }

  /** Starts a sort that shares the memory of one with {@code among} in all. */
  ExternalSort newSort(int among) {
    ExternalSort sort = new ExternalSort(scratch, Math.max(1 << 16, ExternalSort.MEMORY / among));
    sorts.add(sort);
    return sort;
  }

  void release(ExternalSort sort) {
    sorts.remove(sort);
    sort.close();
  }

  @Override
  public void close() {
    sorts.forEach(ExternalSort::close);
    sorts.clear();
  }
}
