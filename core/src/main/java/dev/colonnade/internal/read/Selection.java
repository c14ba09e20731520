package dev.colonnade.internal.read;

import com.google.common.collect.Lists;
import dev.colonnade.engine.Span;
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
