package dev.colonnade.formats.gradebook;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a gradebook that are computed from others. */
final class TotalColumns {
  /** Columns further apart are not tried together. */
  private static final int WIDEST = 60;

  /** On fewer lines, grades can add up by chance. */
  private static final int FEWEST_LINES = 3;

  /** On fewer lines, a whole number can be near a mean by chance. */
  private static final int FEWEST_ROUNDED = 12;

  private static final double EXACT = 1e-6;

  private TotalColumns() {}

  /** Returns each such column, with what it is. */
  static Map<GradeColumn, String> among(List<GradeColumn> columns, List<String> headers) {
    Map<GradeColumn, String> found = new LinkedHashMap<>();
    List<GradeColumn> rest = new ArrayList<>(columns);
    // Each subtotal is removed when found, which leaves the total next to the grades it sums.
    for (boolean isLeftward : List.of(true, false)) {
      for (GradeColumn each : List.copyOf(rest)) {
        int at = rest.indexOf(each);
        List<GradeColumn> beside =
            isLeftward ? Lists.reverse(rest.subList(0, at)) : rest.subList(at + 1, rest.size());
        String what = ofNeighbours(each, beside, headers);
        if (what != null) {
          found.put(each, what);
          rest.remove(each);
        }
      }
    }
    for (GradeColumn each :
        rest.size() > WIDEST ? List.<GradeColumn>of() : Lists.reverse(List.copyOf(rest))) {
      if (isWeighted(
          each, rest.stream().filter(other -> other.column() != each.column()).toList())) {
        found.put(each, "is a weighted sum of other columns");
        rest.remove(each);
      }
    }
    return found;
  }

  /** {@code beside} starts with the nearest. */
  private static @Nullable String ofNeighbours(
      GradeColumn total, List<GradeColumn> beside, List<String> headers) {
    int lines = total.values().length;
    double[] sums = new double[lines];
    int[] counts = new int[lines];
    double rounding =
        total.step() < 1 || lines >= FEWEST_ROUNDED ? total.step() / 2 + EXACT : EXACT;
    for (int width = 1; width <= Math.min(WIDEST, beside.size()); width++) {
      GradeColumn far = beside.get(width - 1);
      for (int i = 0; i < lines; i++) {
        sums[i] += far.orZero(i);
        counts[i] += far.has(i) ? 1 : 0;
      }
      int all = width;
      int needed = width == 1 ? 2 * FEWEST_LINES : width == beside.size() ? 2 : FEWEST_LINES;
      String run =
          Stream.of(beside.get(0), far)
              .distinct()
              .sorted(Comparator.comparingInt(GradeColumn::column))
              .map(each -> Values.describe(headers.get(each.column())))
              .collect(joining(" to "));
      if (agrees(total, i -> sums[i], EXACT + (total.step() < 1 ? total.step() : 0), needed)) {
        return (width == 1 ? "repeats " : "is the sum of ") + run;
      } else if (width > 1
          && (agrees(total, i -> sums[i] / all, rounding, FEWEST_LINES)
              || agrees(total, i -> sums[i] / Math.max(1, counts[i]), rounding, FEWEST_LINES))) {
        return "is the mean of " + run;
      }
    }
    return null;
  }

  /** Every line must agree, and {@code needed} different totals rule out chance. */
  private static boolean agrees(
      GradeColumn total, IntToDoubleFunction expected, double tolerance, int needed) {
    return IntStream.range(0, total.values().length)
            .allMatch(i -> Math.abs(total.orZero(i) - expected.applyAsDouble(i)) <= tolerance)
        && total.given().filter(value -> value != 0).distinct().count() >= needed;
  }

  /**
   * Fits weights by least squares. A grade is also its total less the others, but not with weights
   * that are all positive.
   */
  private static boolean isWeighted(GradeColumn total, List<GradeColumn> others) {
    DoubleSummaryStatistics range = total.statistics();
    if (others.isEmpty() || range.getMax() - range.getMin() < 20 * total.step()) {
      return false;
    }
    int n = others.size();
    double[][] equations = new double[n][n + 1];
    for (int row = 0; row < n; row++) {
      for (int column = 0; column <= n; column++) {
        GradeColumn a = others.get(row);
        GradeColumn b = column < n ? others.get(column) : total;
        equations[row][column] =
            IntStream.range(0, total.values().length)
                .mapToDouble(i -> a.orZero(i) * b.orZero(i))
                .sum();
      }
    }
    double[] weights = solve(equations);
    double greatest = DoubleStream.of(weights).max().orElseThrow();
    return DoubleStream.of(weights).allMatch(weight -> weight > -greatest / 20)
        && agrees(
            total,
            i -> IntStream.range(0, n).mapToDouble(j -> weights[j] * others.get(j).orZero(i)).sum(),
            total.step(),
            n + FEWEST_LINES);
  }

  /** Gauss-Jordan elimination, of normal equations. An unknown that earlier ones settle is zero. */
  private static double[] solve(double[][] equations) {
    int n = equations.length;
    double[] least = IntStream.range(0, n).mapToDouble(i -> equations[i][i] * 1e-9).toArray();
    BitSet solved = new BitSet();
    for (int pivot = 0; pivot < n; pivot++) {
      solved.set(pivot, equations[pivot][pivot] > least[pivot]);
      for (int row = 0; solved.get(pivot) && row < n; row++) {
        double factor = row == pivot ? 0 : equations[row][pivot] / equations[pivot][pivot];
        for (int column = pivot; column <= n; column++) {
          equations[row][column] -= factor * equations[pivot][column];
        }
      }
    }
    return IntStream.range(0, n)
        .mapToDouble(i -> solved.get(i) ? equations[i][n] / equations[i][i] : 0)
        .toArray();
  }
}
