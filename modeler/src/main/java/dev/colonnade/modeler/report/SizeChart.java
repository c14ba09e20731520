package dev.colonnade.modeler.report;

import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.measure.Measurement;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The cells and bytes of rows against the advised limits, the fullest first.
 *
 * @param unsized the families and views of whose size nothing is known
 */
record SizeChart(List<Axis> axes, List<Line> lines, List<Index.Link> unsized) {
  /** A logarithmic axis from 1 to {@code end}. Positions on it are percentages. */
  record Axis(
      String title, long advised, double end, List<Long> marks, LongFunction<String> wording) {
    record Tick(double at, String text, boolean isLimit) {}

    List<Tick> ticks() {
      return marks.stream()
          .map(n -> new Tick(positionOf(n), wording.apply(n), n == advised))
          .toList();
    }

    double positionOf(double amount) {
      return Math.round(1000 * Math.log(Math.max(1, Math.min(end, amount))) / Math.log(end)) / 10.0;
    }

    Bar barOf(double amount, List<Pin> pins) {
      return new Bar(
          positionOf(amount),
          positionOf((double) advised),
          amount >= advised,
          Double.isInfinite(amount) ? "no bound" : wording.apply(Math.round(amount)),
          pins);
    }
  }

  /** A percentile of the measured rows. */
  record Pin(String style, double at, String text) {}

  record Bar(double length, double limit, boolean isOver, String figure, List<Pin> pins) {}

  /** A family or view, by one basis: "measured" or "expected". */
  record Line(Index.Link link, String basis, List<Bar> bars) {
    double fullness() {
      return bars.stream().mapToDouble(bar -> bar.length() / bar.limit()).max().orElseThrow();
    }
  }

  private static final Axis CELLS =
      new Axis(
          "Cells in a row",
          RowEstimate.ADVISED_CELLS,
          1e7,
          List.of(10L, 1000L, RowEstimate.ADVISED_CELLS),
          Wording::number);
  private static final Axis BYTES =
      new Axis(
          "Bytes in a row",
          RowEstimate.ADVISED_BYTES,
          1e11,
          List.of(100L, 100_000L, RowEstimate.ADVISED_BYTES),
          SizeChart::bytes);

  static SizeChart of(List<Subject> subjects, Index index) {
    List<Line> lines = new ArrayList<>();
    List<Index.Link> unsized = new ArrayList<>();
    for (Subject subject : subjects) {
      Index.Link link = index.linkTo(subject.name());
      List<Line> own = linesOf(subject, link);
      lines.addAll(own);
      if (own.isEmpty()) {
        unsized.add(link);
      }
    }
    lines.sort(Comparator.comparingDouble(Line::fullness).reversed());
    return new SizeChart(List.of(CELLS, BYTES), lines, unsized);
  }

  /** Today's data may be small where the forecast is not, so both are shown. */
  private static List<Line> linesOf(Subject subject, Index.Link link) {
    List<Line> lines = new ArrayList<>();
    Measurement measured = subject.measured();
    Measurement.Row largest = measured == null ? null : measured.largest();
    if (measured != null && largest != null) {
      long cellsPerRecord = largest.cells() / largest.records();
      List<Pin> pins =
          List.of(
              pinAt("p99", "99th percentile", cellsPerRecord * measured.recordsPerRowAt(0.99)),
              pinAt("median", "median", cellsPerRecord * measured.recordsPerRowAt(0.5)));
      lines.add(
          new Line(
              link,
              "measured",
              List.of(
                  CELLS.barOf((double) largest.cells(), pins),
                  BYTES.barOf((double) measured.mostBytes(), List.of()))));
    }
    RowEstimate estimate = subject.estimate();
    if (!Double.isNaN(estimate.cells())) {
      lines.add(
          new Line(
              link,
              "expected",
              List.of(
                  CELLS.barOf(estimate.cells(), List.of()),
                  BYTES.barOf(estimate.bytes(), List.of()))));
    }
    return lines;
  }

  private static Pin pinAt(String style, String name, long cells) {
    return new Pin(
        style, CELLS.positionOf((double) cells), name + ": " + Wording.count(cells, "cell"));
  }

  /** Returns three digits in decimal units, rounded down so that no size seems to reach a limit. */
  private static String bytes(long count) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
    int unit = (Long.toString(count).length() - 1) / 3;
    BigDecimal digits =
        BigDecimal.valueOf(count, 3 * unit).round(new MathContext(3, RoundingMode.DOWN));
    return digits.stripTrailingZeros().toPlainString() + " " + units.get(unit);
  }

  boolean hasLines() {
    return !lines.isEmpty();
  }

  boolean hasUnsized() {
    return !unsized.isEmpty();
  }
}
