package dev.colonnade.formats.gradebook;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellParser;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.grid.DataLines;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.Line;
import dev.colonnade.formats.grid.SummaryLines;
import dev.colonnade.formats.text.Ambiguities;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Refuses a gradebook in which something that is no grade would be taken for one. It goes by the
 * headers, and by the values of the first lines.
 */
public final class GradebookAudit {
  private static final int MOST_LINES = 1000;
  private static final int MOST_CELLS = 200_000;
  private static final int REASONS_LISTED = 8;

  /** Fewer numbers than this can be equal, or consecutive, by chance. */
  private static final int FEWEST = 4;

  /** Many scales end here, so a column is far out only beyond it. */
  private static final int USUAL_SCALE = 100;

  /** What programs put after the name of a test: "(Real)", "(4711)", "[Total Pts: 10] |4711". */
  private static final Pattern ASIDE = Pattern.compile("\\[[^]]*]|\\([^)]*\\)|\\|.*");

  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iuU).*\\b((sub)?totals?|totaux|overall|average|moyenne|gesamt\\w*|summe|promedio)\\b.*|.*\\b(current|final)"
              + " (score|points)|.*\\bcurrent grade|.*\\bunposted .*");
  private static final Pattern OTHER =
      Pattern.compile(
          "(?iuU)(.*\\b)?(s?id|uid|id number|student (number|no\\.?)|max points|submission"
              + " (time|id|count)|view count|lateness|last (access|downloaded"
              + " .*)|timestamp|rank)|no\\.?|n°|#");

  private final Header header;
  private final FileOptions options;
  private final List<Line> lines = new ArrayList<>();
  private final List<Line> captions;
  private final boolean isWhole;
  private final List<GradeColumn> columns;

  public GradebookAudit(
      Header header, Collection<Integer> taken, DataLines data, FileOptions options) {
    this.header = header;
    this.options = options;
    int most = Math.min(MOST_LINES, Math.max(FEWEST, MOST_CELLS / (1 + header.width())));
    Iterators.addAll(lines, Iterators.limit(Iterators.filter(data, line -> !line.isBlank()), most));
    this.isWhole = !data.hasNext();
    this.captions = data.captions();
    this.columns = taken.stream().map(column -> GradeColumn.of(column, lines, options)).toList();
  }

  /** Refuses the columns that are no grades, with the options that take just the others. */
  public void checkColumns(boolean areGradesNumbers) {
    Map<GradeColumn, String> suspects = new HashMap<>();
    columns.forEach(each -> suspectByHeader(each).ifPresent(reason -> suspects.put(each, reason)));
    boolean hasNumbers =
        columns.stream().anyMatch(each -> !suspects.containsKey(each) && each.given().count() > 0);
    if (hasNumbers && areGradesNumbers) {
      columns.stream()
          .filter(GradebookAudit::isText)
          .forEach(each -> suspects.putIfAbsent(each, "has no numbers"));
    }
    Set<Integer> outOf = columnsWithMaximum();
    List<GradeColumn> numeric =
        columns.stream()
            .filter(each -> !suspects.containsKey(each) && each.given().count() > 0)
            .toList();
    for (GradeColumn each : columns) {
      if (!outOf.isEmpty() && !outOf.contains(each.column())) {
        suspects.putIfAbsent(each, "has no maximum under its header, as the tests have");
      } else if (outOf.isEmpty() && numeric.contains(each) && !hasMaximumBeside(each)) {
        suspectByValues(each, numeric).ifPresent(reason -> suspects.put(each, reason));
      }
    }
    suspects.putAll(
        TotalColumns.among(
            numeric.stream()
                .filter(each -> !suspects.containsKey(each) && !hasMaximumBeside(each))
                .toList(),
            header.names()));
    if (!suspects.isEmpty()) {
      throw refusal(suspects, areGradesNumbers);
    }
  }

  private Optional<String> suspectByHeader(GradeColumn grades) {
    String words = ASIDE.matcher(nameOf(grades)).replaceAll("").replace('_', ' ').strip();
    if (Ambiguities.isSummary(words) || TOTAL.matcher(words).matches()) {
      return Optional.of("sounds like a summary of the others");
    }
    return OTHER.matcher(words).matches() ? Optional.of("sounds like no grade") : Optional.empty();
  }

  /** A test that nobody has sat yet may have a dash for each student. */
  private static boolean isText(GradeColumn grades) {
    return grades.given().count() == 0
        && grades.words().stream().anyMatch(word -> !word.equals("-"));
  }

  /** Returns the columns that have a number on the line of maximum points, if there is one. */
  private Set<Integer> columnsWithMaximum() {
    List<Line> maxima =
        captions.stream()
            .filter(line -> line.label().matches("(?iu).*(points|max|out of|barème).*"))
            .limit(1)
            .toList();
    return columns.stream()
        .map(GradeColumn::column)
        .filter(column -> GradeColumn.of(column, maxima, options).given().count() > 0)
        .collect(toImmutableSet());
  }

  /** Gradescope follows each test with its "- Max Points". */
  private boolean hasMaximumBeside(GradeColumn grades) {
    return Iterables.get(header.names(), grades.column() + 1, "")
        .startsWith(nameOf(grades) + " - Max");
  }

  private Optional<String> suspectByValues(GradeColumn grades, List<GradeColumn> all) {
    DoubleSummaryStatistics own = grades.statistics();
    double[] tops =
        all.stream()
            .filter(each -> each.column() != grades.column())
            .mapToDouble(each -> each.statistics().getMax())
            .sorted()
            .toArray();
    if (tops.length == 0) {
      return Optional.empty();
    } else if (own.getMin() > Math.max(USUAL_SCALE, 2 * tops[(tops.length - 1) / 2])) {
      return Optional.of("is far outside the range of the others");
    } else if (own.getCount() < Math.max(FEWEST, lines.size())
        || ASIDE.matcher(nameOf(grades)).find()) {
      return Optional.empty();
    } else if (own.getMin() == own.getMax()) {
      return Optional.of("has one number for all");
    }
    boolean counts =
        own.getMin() <= 1
            && IntStream.range(0, lines.size())
                .allMatch(i -> grades.values()[i] == own.getMin() + i);
    return counts ? Optional.of("counts the lines") : Optional.empty();
  }

  private InvalidInputException refusal(
      Map<GradeColumn, String> suspects, boolean areGradesNumbers) {
    // An empty column is a test to come, unless it comes before the first test.
    List<GradeColumn> grades =
        columns.stream()
            .filter(each -> !suspects.containsKey(each))
            .dropWhile(
                each ->
                    each.given().count() == 0
                        && each.words().isEmpty()
                        && !ASIDE.matcher(nameOf(each)).find())
            .toList();
    List<String> reasons =
        columns.stream()
            .filter(suspects::containsKey)
            .map(each -> Values.describe(nameOf(each)) + " " + suspects.get(each))
            .toList();
    List<String> nulls =
        grades.stream()
            .flatMap(each -> each.words().stream())
            .filter(word -> areGradesNumbers && CellParser.couldMeanNull(word))
            .distinct()
            .limit(REASONS_LISTED)
            .toList();
    String advice =
        grades.isEmpty()
            ? "list the columns to take WITH headers = […]"
            : "to take the others, say WITH headers = "
                + literalOf(Lists.transform(grades, this::nameOf))
                + (nulls.isEmpty()
                    ? ""
                    : " AND null = "
                        + literalOf(
                            ImmutableList.copyOf(Iterables.concat(options.nullTexts, nulls))));
    if (reasons.size() == 1) {
      return new InvalidInputException("the column " + reasons.get(0), advice);
    }
    return new InvalidInputException(
        reasons.size() + " columns do not look like grades",
        String.join("\n", Iterables.limit(reasons, REASONS_LISTED))
            + (reasons.size() > REASONS_LISTED ? "\n…\n" : "\n")
            + advice);
  }

  private static String literalOf(List<String> texts) {
    return Wording.visible(Values.toLiteral(texts));
  }

  private String nameOf(GradeColumn grades) {
    return header.names().get(grades.column());
  }

  /** Refuses a first or last line that has the maximum points of each test, or its mean or sum. */
  public void checkLines() {
    List<GradeColumn> numeric =
        columns.stream().filter(each -> each.given().count() >= FEWEST).toList();
    if (numeric.size() < 2) {
      return;
    }
    for (int i : isWhole ? List.of(0, lines.size() - 1) : List.of(0)) {
      Line line = lines.get(i);
      if (options.kept.contains(line.label()) || Ambiguities.isSummary(line.label())) {
        continue;
      }
      if (columnsWithMaximum().isEmpty() && isMaximum(i, numeric)) {
        throw SummaryLines.refusal(
            line,
            line.label(),
            "looks like the maximum points: its round numbers bound all the rest",
            options);
      } else if (isWhole
          && (isOfOthers(i, numeric, DoubleSummaryStatistics::getSum)
              || isOfOthers(i, numeric, DoubleSummaryStatistics::getAverage))) {
        throw SummaryLines.refusal(
            line, line.label(), "has the sum or the mean of the other lines", options);
      }
    }
  }

  /** The line must exceed the rest somewhere, or it could be that of a good student. */
  private boolean isMaximum(int line, List<GradeColumn> numeric) {
    return numeric.stream()
            .allMatch(
                each ->
                    each.values()[line] % 5 == 0
                        && each.values()[line] > 0
                        && each.values()[line] >= without(line, each).getMax())
        && numeric.stream().anyMatch(each -> each.values()[line] > without(line, each).getMax())
        && numeric.stream().noneMatch(this::hasMaximumBeside);
  }

  private static boolean isOfOthers(
      int line, List<GradeColumn> numeric, ToDoubleFunction<DoubleSummaryStatistics> summary) {
    return numeric.stream()
            .anyMatch(each -> each.statistics().getMin() < each.statistics().getMax())
        && numeric.stream()
            .allMatch(
                each ->
                    Math.abs(each.values()[line] - summary.applyAsDouble(without(line, each)))
                        <= (each.step() < 1 ? Math.min(0.05, each.step() / 2) : 0) + 1e-6);
  }

  private static DoubleSummaryStatistics without(int line, GradeColumn grades) {
    return IntStream.range(0, grades.values().length)
        .filter(i -> i != line && grades.has(i))
        .mapToDouble(grades::orZero)
        .summaryStatistics();
  }
}
