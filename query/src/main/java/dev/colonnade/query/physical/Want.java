package dev.colonnade.query.physical;

import com.google.common.collect.Iterators;
import com.google.common.math.LongMath;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Merge;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the reader of a node will take of its rows. A node must leave out those that are {@code
 * skipped}. The rest only lets it do less.
 *
 * @param count how many will be taken after those
 * @param after unless null, rows that come before these values of the leading keys of its order may
 *     be left out
 * @param ofEachRow unless null, only the first records of each row will be taken
 */
public record Want(
    long skipped,
    long count,
    Promise promise,
    @Nullable List<@Nullable Object> after,
    @Nullable OfEachRow ofEachRow) {
  /** Every row. */
  public static final Want ALL = about(Long.MAX_VALUE);

  /** How sure the count is. */
  public enum Promise {
    /** It is a guess. */
    NONE,
    /** No more will be taken than that, and those that tie with the last. */
    WITH_TIES,
    AT_MOST
  }

  /** {@code started} is told of the read, so that the rest of a row can be passed unread. */
  record OfEachRow(long count, boolean withTies, Consumer<Merge> started) {}

  /** Returns a guess. */
  public static Want about(long count) {
    return new Want(0, count, Promise.NONE, null, null);
  }

  static Want atMost(long count) {
    return new Want(0, count, Promise.AT_MOST, null, null);
  }

  /** Returns how many rows are skipped or taken. */
  long total() {
    return LongMath.saturatedAdd(skipped, count);
  }

  /** Returns what a node wants of its input, if it may drop rows or make more. */
  Want loosely() {
    return new Want(0, total(), Promise.NONE, after, ofEachRow);
  }

  /** Returns the same, with no more of {@link #after} than its first {@code keys}. */
  Want resumingBy(int keys) {
    return after == null || after.size() <= keys
        ? this
        : new Want(skipped, count, promise, keys == 0 ? null : after.subList(0, keys), ofEachRow);
  }

  /** Leaves out the rows that are skipped. */
  Iterator<Fields> skipIn(Iterator<Fields> rows) {
    long[] seen = {0};
    return skipped == 0 ? rows : Iterators.filter(rows, row -> seen[0]++ >= skipped);
  }
}
