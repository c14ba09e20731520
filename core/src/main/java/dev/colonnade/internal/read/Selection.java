package dev.colonnade.internal.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which records of a family to take, and in which order.
 *
 * @param equalities for each of some leading identity fields, the values that it may have
 * @param lower bounds the fields that come next; in the row key, only the very next one
 * @param rowsReversed whether rows come in the mirror of their stored order
 * @param namesReversed the same for the columns of each row, and for its time buckets
 * @param window only keys in this span are taken
 */
public record Selection(
    List<List<Object>> equalities,
    @Nullable Bound lower,
    @Nullable Bound upper,
    boolean rowsReversed,
    boolean namesReversed,
    Span window) {

  /** Every record, in stored order. */
  public static final Selection ALL = startingWith(List.of());

  /** Returns the records whose leading identity fields have these values, in stored order. */
  public static Selection startingWith(List<Object> values) {
    return new Selection(Lists.transform(values, List::of), null, null, false, false, Span.ALL);
  }

  /** Returns the values of the leading identity fields, each of which may have only one. */
  public List<Object> onlyValues() {
    return Lists.transform(equalities, only -> only.get(0));
  }

  /**
   * Returns what a comparison of numbers selects, to which -0.0 is 0.0, in a table that may have a
   * key for each.
   */
  public Selection withBothZeros(Layout layout) {
    if (!layout.hasTwoZeros()) {
      return this;
    }
    int fixed = equalities.size();
    List<List<Object>> lists = new ArrayList<>(equalities);
    for (int i = 0; i < fixed; i++) {
      if (layout.hasTwoZeros(i) && equalities.get(i).stream().anyMatch(Selection::isZero)) {

        lists.set(i, ImmutableList.builder().addAll(equalities.get(i)).add(-0.0, 0.0).build());
      }
    }
    Bound from = lower == null ? null : withZero(lower, /* isLower= */ true, layout);
    Bound to = upper == null ? null : withZero(upper, /* isLower= */ false, layout);
    return new Selection(lists, from, to, rowsReversed, namesReversed, window);
  }

  private Bound withZero(Bound bound, boolean isLower, Layout layout) {
    int last = bound.values().size() - 1;
    if (last < 0
        || !layout.hasTwoZeros(equalities.size() + last)
        || !isZero(bound.values().get(last))) {
      return bound;
    }
    List<Object> values = new ArrayList<>(bound.values());
    values.set(last, isLower == bound.inclusive() ? -0.0 : 0.0);
    return new Bound(values, bound.inclusive());
  }

  private static boolean isZero(Object value) {
    return value instanceof Number number && number.doubleValue() == 0;
  }

  /** Returns whether {@link #withBothZeros} lists more values than this does. */
  public boolean listsZero(Layout layout) {
    return layout.hasTwoZeros() && !withBothZeros(layout).equalities.equals(equalities);
  }

  /** Returns those of these records whose keys are in {@code span}. */
  public Selection within(Span span) {
    return new Selection(
        equalities, lower, upper, rowsReversed, namesReversed, window.intersect(span));
  }

  /** Returns the same records, with rows and columns each in stored order or in its mirror. */
  public Selection reversed(boolean rows, boolean names) {
    return new Selection(equalities, lower, upper, rows, names, window);
  }
}
