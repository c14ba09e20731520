package dev.colonnade.benchmarks.tpch;

import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The results of a query, in order, with each value as text. */
record Answer(List<List<String>> results) {
  /** The error that a sum of doubles may gather, as a share of the sum. */
  private static final double DRIFT = 1e-12;

  /** Returns the first difference from what another database answered, if there is one. */
  Optional<String> differenceFrom(Answer expected) {
    return differenceFrom(expected, number -> 0);
  }

  /** Returns the first difference from an answer whose numbers keep two decimals or more. */
  Optional<String> differenceFromRounded(Answer expected) {
    return differenceFrom(
        expected, number -> 0.5 * Math.pow(10, -Math.max(2, new BigDecimal(number).scale())));
  }

  private Optional<String> differenceFrom(Answer expected, ToDoubleFunction<String> rounding) {
    for (int i = 0; i < results.size() && i < expected.results.size(); i++) {
      List<String> ours = results.get(i);
      List<String> theirs = expected.results.get(i);
      if (ours.size() != theirs.size()
          || Streams.zip(ours.stream(), theirs.stream(), (a, b) -> agree(a, b, rounding))
              .anyMatch(agrees -> !agrees)) {
        return Optional.of("result " + (i + 1) + " is " + ours + ", not " + theirs);
      }
    }
    return results.size() == expected.results.size()
        ? Optional.empty()
        : Optional.of("there are " + results.size() + " results, not " + expected.results.size());
  }

  private static boolean agree(String value, String expected, ToDoubleFunction<String> rounding) {
    Double ours = Doubles.tryParse(value);
    Double theirs = Doubles.tryParse(expected);
    return (ours == null || theirs == null)
        ? value.equals(expected)
        : Math.abs(ours - theirs) <= rounding.applyAsDouble(expected) + DRIFT * Math.abs(theirs);
  }
}
