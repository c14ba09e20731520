package dev.colonnade.query.copy;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.query.text.Ambiguities;
import dev.colonnade.values.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Refuses a line that names itself as a summary of the others, such as a class's average. In a
 * gradebook it may be anywhere. Other files have their totals at the end.
 */
final class SummaryLines {
  private static final int LAST_LINES = 5;

  private final CopyOptions options;
  private final List<Integer> columns;
  private final Deque<CsvLines.Line> last = new ArrayDeque<>();

  /** {@code columns} are those that identify a record. */
  SummaryLines(CopyOptions options, List<Integer> columns) {
    this.options = options;
    this.columns = columns;
  }

  void see(CsvLines.Line line) {
    if (!options.unpivot.isEmpty()) {
      columns.forEach(
          column -> check(line, line.cells().get(column).strip(), Ambiguities::isSummary));
    } else if (last.add(line) && last.size() > LAST_LINES) {
      last.remove();
    }
  }

  void atEnd() {
    for (CsvLines.Line line : last) {
      columns.stream()
          .filter(column -> !line.quoted().get(column))
          .forEach(
              column ->
                  check(line, line.cells().get(column).strip(), Ambiguities::isCapitalizedSummary));
    }
  }

  /** Refuses a line that is no record as the summary that it is, if its first cell says so. */
  void explain(CsvLines.Line refused) {
    check(refused, refused.label(), Ambiguities::isCapitalizedSummary);
  }

  private void check(CsvLines.Line line, String cell, Predicate<String> isSummary) {
    // Min and Max are also people, so they are suspect only in a file that has other summaries.
    boolean isExtreme =
        (options.footer > 0 || !options.skipped.isEmpty())
            && (cell.equalsIgnoreCase("min") || cell.equalsIgnoreCase("max"));
    if ((isExtreme || isSummary.test(cell)) && !options.kept.contains(cell)) {
      throw new InvalidInputException(
              Values.describe(cell) + " sounds like a summary of the other lines",
              "leave it out WITH skip = "
                  + listOf(options.skipped, cell)
                  + "; if it is a record, say keep = "
                  + listOf(options.kept, cell))
          .at("line " + line.number());
    }
  }

  private static String listOf(Set<String> given, String more) {
    return Wording.visible(
        Values.toLiteral(Stream.concat(given.stream(), Stream.of(more)).toList()));
  }
}
