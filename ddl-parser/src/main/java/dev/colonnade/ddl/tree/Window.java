package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. With no {@code frame}, a call has SQL's default one. */
public record Window(
    List<Expression> partition, List<Select.Ordering> order, @Nullable Frame frame) {
  /**
   * The rows that a call sees, by their distance from the current one. Those before it have
   * negative numbers, and UNBOUNDED is the least or the greatest long.
   *
   * @param isRange whether it says RANGE, so that the current row stands for all that tie with it
   */
  public record Frame(boolean isRange, long start, long end, Place place) {}
}
