package dev.colonnade.testkit.internal.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What SQLite gives for a SELECT with no limit, by which any right answer can be told from a wrong
 * one.
 */
record Answer(Question.Limit limit, List<Boolean> collated, List<List<String>> rows) {
  private static final MathContext DIGITS = new MathContext(12);

  /**
   * Returns a value in a form in which the two systems agree. Which spelling stands for a collated
   * value is free.
   */
  static String normal(@Nullable Object value, boolean isCollated) {
    if (value instanceof Boolean truth) {
      return truth ? "1" : "0";
    } else if (value instanceof Instant || value instanceof LocalDate) {
      return Long.toString(Values.as(value, Instant.class).toEpochMilli());
    } else if (value instanceof Number number) {
      return new BigDecimal(number.toString()).round(DIGITS).stripTrailingZeros().toPlainString();
    }
    return value == null
        ? "null"
        : "'" + (isCollated ? Ascii.toLowerCase(value.toString()) : value) + "'";
  }

  void check(List<List<String>> results) {
    if (limit.row().isEmpty()) {
      check(rows, results);
      return;
    }
    ListMultimap<List<String>, List<String>> expected = Multimaps.index(rows, this::rowOf);
    ListMultimap<List<String>, List<String>> given = Multimaps.index(results, this::rowOf);
    assertEquals(expected.keySet(), given.keySet(), "the rows");
    assertEquals(List.copyOf(given.values()), results, "each row must come together");
    expected.keySet().forEach(row -> check(expected.get(row), given.get(row)));
  }

  private List<String> rowOf(List<String> result) {
    return result.subList(0, limit.row().orElseThrow());
  }

  /** Each result must be one of those that tie at its place, and no two may be the same one. */
  private void check(List<List<String>> all, List<List<String>> results) {
    int start = Math.min(limit.offset(), all.size());
    int end = limit.count() < 0 ? all.size() : Math.min(all.size(), start + limit.count());
    while (limit.withTies()
        && end > start
        && end < all.size()
        && Iterables.getLast(all.get(end)).equals(Iterables.getLast(all.get(end - 1)))) {
      end++;
    }
    assertEquals(end - start, results.size(), "the number of results");
    Multiset<List<String>> unused = HashMultiset.create(all);
    for (int i = 0; i < results.size(); i++) {
      List<String> placed =
          ImmutableList.<String>builder()
              .addAll(results.get(i))
              .add(Iterables.getLast(all.get(start + i)))
              .build();
      assertTrue(
          unused.remove(placed),
          "result "
              + (i + 1)
              + " is "
              + results.get(i)
              + ", where SQLite has "
              + all.get(start + i));
    }
  }
}
