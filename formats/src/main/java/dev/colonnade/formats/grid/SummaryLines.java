package dev.colonnade.formats.grid;

import com.google.common.base.Joiner;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.Ambiguities;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a line that names itself as something other than a record, such as a class's average or a
 * footnote. In a gradebook it may be anywhere. Other files have captions at the start, and totals
 * at the end.
 */
public final class SummaryLines {
  private static final int LAST_LINES = 5;

  private final Header header;
  private final FileOptions options;
  private final List<Integer> columns;
  private final boolean isGradebook;

  /** Quotes make a cell plain text, unless the header shows that all text has them. */
  private final boolean trustsQuotes;

  private final Deque<Line> last = new ArrayDeque<>();

  /**
   * The latest line with several cells, and the first note among the lines since, with its count.
   */
  private @Nullable Line lastRecord;

  private @Nullable Line note;
  private long footer;

  /** {@code columns} are those that identify a record. */
  public SummaryLines(Header header, List<Integer> columns, FileOptions options) {
    this.options = options;
    this.header = header;
    this.columns = columns;
    this.isGradebook = options.unpivots();
    this.trustsQuotes = !header.quotesAllText();
  }

  /** Gives a line to {@code reader}, and says in a refusal which it is, or that it is a summary. */
  public void read(Line line, Consumer<Line> reader) {
    if (last.isEmpty() && !isGradebook && isCaption(line)) {
      throw refusal(
          line,
          line.label(),
          "sounds like a caption, which says something of each column",
          options);
    }
    if (header.isRepeatedBy(line) && !options.kept.contains(line.label())) {
      throw refusal(line, line.label(), "starts a copy of the header", options);
    }
    try {
      reader.accept(line);
    } catch (InvalidInputException e) {
      check(line, line.label(), Ambiguities::isCapitalizedSummary);
      if (isNote(line)) {
        throw new InvalidInputException(
                e.problem(),
                Joiner.on('\n')
                    .skipNulls()
                    .join(
                        e.help(),
                        "if it is a note under the table, give the number of such lines, as in WITH"
                            + " footer = "
                            + (options.footer + footer + 1)))
            .at(options.format.placeOf(line.number()));
      }
      throw e.at(options.format.placeOf(line.number()));
    }
    if (line.hasSeveralCells()) {
      lastRecord = line;
      note = null;
    } else if (note == null && isNote(line)) {
      note = line;
    }
    footer = note == null ? 0 : footer + 1;
    if (isGradebook) {
      columns.forEach(column -> check(line, nameIn(line, column), Ambiguities::isSummary));
    } else if (last.add(line) && last.size() > LAST_LINES) {
      last.remove();
    }
  }

  /**
   * One word, such as Weight, could be a key; but a caption has nothing under the students' names.
   */
  private boolean isCaption(Line line) {
    String label = line.label();
    return Ambiguities.isCaption(label)
        && Character.isUpperCase(label.charAt(0))
        && !options.kept.contains(label)
        && IntStream.range(0, line.cells().size())
            .noneMatch(i -> trustsQuotes && line.isQuoted(i) && line.trimmed(i).equals(label))
        && (label.contains(" ")
            || (line.cells().size() > 2 && line.filledCells() < line.cells().size()));
  }

  /** A note stands alone on its line, and reads like one where the records' first cells do not. */
  private boolean isNote(Line line) {
    String label = line.label();
    return lastRecord != null
        && !line.hasSeveralCells()
        && Ambiguities.isNote(label)
        && !Ambiguities.isNote(lastRecord.label())
        && !options.kept.contains(label)
        && !isMarkedAsData(line);
  }

  /** An export wrote it, or it has quotes that no delimiter in it called for. */
  private boolean isMarkedAsData(Line line) {
    return line.forms().stream().anyMatch(CellForm::isExact)
        || (trustsQuotes
            && line.hasQuotes()
            && line.label().indexOf(header.start().delimiter()) < 0);
  }

  public void atEnd() {
    if (note != null && !isGradebook) {
      throw new InvalidInputException(
              Values.describe(note.label()) + " sounds like a note under the table",
              "leave it out WITH footer = "
                  + (options.footer + footer)
                  + "; if it is a record, say keep = "
                  + listOf(options.kept, note.label()))
          .at(options.format.placeOf(note.number()));
    }
    for (Line line : last) {
      columns.stream()
          .filter(column -> !(trustsQuotes && line.isQuoted(column)))
          .forEach(column -> check(line, nameIn(line, column), Ambiguities::isCapitalizedSummary));
    }
  }

  private static String nameIn(Line line, int column) {
    return line.trimmed(column).isEmpty() ? line.label() : line.trimmed(column);
  }

  private void check(Line line, String cell, Predicate<String> isSummary) {
    // Min and Max are also people, so they are suspect only in a file that has other summaries.
    boolean isExtreme =
        (options.footer > 0 || !options.skipped.isEmpty())
            && (cell.equalsIgnoreCase("min") || cell.equalsIgnoreCase("max"));
    if ((isExtreme || isSummary.test(cell)) && !options.kept.contains(cell)) {
      throw refusal(line, cell, "sounds like a summary of the other lines", options);
    }
  }

  /** Returns the refusal of a line that goes by {@code name}, with the options that settle it. */
  public static InvalidInputException refusal(
      Line line, String name, String reason, FileOptions options) {
    return new InvalidInputException(
            Values.describe(name) + " " + reason,
            "leave it out WITH skip = "
                + listOf(options.skipped, name)
                + "; if it is a record, say keep = "
                + listOf(options.kept, name))
        .at(options.format.placeOf(line.number()));
  }

  private static String listOf(Set<String> given, String more) {
    return Wording.visible(
        Values.toLiteral(Stream.concat(given.stream(), Stream.of(more)).toList()));
  }
}
