package dev.colonnade;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.internal.read.Bound;
import dev.colonnade.internal.read.Selection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A range of column names, a direction and a limit. Immutable: each step returns a new slice.
 *
 * <pre>{@code
 * Slice march = Slice.atLeast(marchFirst).below(aprilFirst);
 * Slice latestTen = march.reversed().limit(10);
 * }</pre>
 *
 * <p>Bounds compare values, as WHERE does: {@code atLeast(15)} means the same under {@code DESC}. A
 * bound may give only the leading components of a name; {@code atMost(2)} then includes all that
 * starts with 2. A TimeUUID may be bounded by a time.
 */
public final class Slice {
  private static final Slice ALL = new Slice(null, null, false, Long.MAX_VALUE);

  private final @Nullable Bound lower;
  private final @Nullable Bound upper;
  private final boolean reversed;
  private final long limit;

  private Slice(@Nullable Bound lower, @Nullable Bound upper, boolean reversed, long limit) {
    this.lower = lower;
    this.upper = upper;
    this.reversed = reversed;
    this.limit = limit;
  }

  /** Returns every column, in stored order. */
  public static Slice all() {
    return ALL;
  }

  /** Returns the columns whose names start with these components. */
  public static Slice startingWith(Object... components) {
    return atLeast(components).atMost(components);
  }

  /** Returns the columns from these components upwards. */
  public static Slice atLeast(Object... components) {
    return new Slice(bound(components, true), null, false, ALL.limit);
  }

  /** Returns the columns that are greater than all that start with these components. */
  public static Slice above(Object... components) {
    return new Slice(bound(components, false), null, false, ALL.limit);
  }

  /** Returns this slice up to and including all that starts with these components. */
  public Slice atMost(Object... components) {
    return new Slice(lower, bound(components, true), reversed, limit);
  }

  /** Returns this slice up to, and without, all that starts with these components. */
  public Slice below(Object... components) {
    return new Slice(lower, bound(components, false), reversed, limit);
  }

  /** Returns the same range, read in the other direction. */
  public Slice reversed() {
    return new Slice(lower, upper, !reversed, limit);
  }

  /** Returns at most the first {@code count} in the direction of reading. */
  public Slice limit(long count) {
    checkArgument(count >= 0, "a limit cannot be negative: %s", count);
    return new Slice(lower, upper, reversed, count);
  }

  private static Bound bound(Object[] components, boolean inclusive) {
    checkArgument(components.length > 0, "a bound needs a component");
    boolean isName = components.length == 1 && components[0] instanceof ColumnKey;
    return isName
        ? bound(((ColumnKey) components[0]).components().toArray(), inclusive)
        : new Bound(List.of(Key.valuesOf(components)), inclusive);
  }

  long maxCount() {
    return limit;
  }

  /** Returns how many components the longer bound has. */
  int depth() {
    return Math.max(
        lower == null ? 0 : lower.values().size(), upper == null ? 0 : upper.values().size());
  }

  /** Returns this slice of the row that {@code row} selects. */
  Selection of(Selection row) {
    return new Selection(row.equalities(), lower, upper, reversed, reversed, row.window());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Slice that
        && Objects.equals(lower, that.lower)
        && Objects.equals(upper, that.upper)
        && reversed == that.reversed
        && limit == that.limit;
  }

  @Override
  public int hashCode() {
    return Objects.hash(lower, upper, reversed, limit);
  }

  @Override
  public String toString() {
    return (lower == null
            ? "all"
            : (lower.inclusive() ? "at least " : "above ")
                + new ColumnKey(lower.values().toArray()))
        + (upper == null
            ? ""
            : (upper.inclusive() ? ", at most " : ", below ")
                + new ColumnKey(upper.values().toArray()))
        + (reversed ? ", reversed" : "")
        + (limit == ALL.limit ? "" : ", limit " + limit);
  }
}
