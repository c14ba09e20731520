package dev.colonnade.formats.grid;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.cells.CellParser;
import dev.colonnade.formats.cells.CellShape;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the header of a grid for which no schema says what to look for. It is the first line that
 * fills most columns, unless there are signs that this line is a title. One sign leaves the choice
 * to the fields that the statement names, or else to the user; two settle it.
 */
public final class HeaderGuess {
  /** Further columns are not looked at. */
  private static final int MOST_COLUMNS = 100;

  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)|[-–—?.]+|#.*|n\\.?/?[ad]\\.?|null|none|nil|abs\\.?|absente?|ex|excused|missing|tb[ad]|unknown");

  private final FileOptions options;
  private final CellParser shapes;
  private final List<Grid.Start> starts;

  /** Those of the {@link #starts} that fill most columns. */
  private final List<Grid.Start> full;

  /** The columns that have numbers, dates or the like in the later lines, and no words. */
  private final List<Integer> typed;

  private HeaderGuess(DelimiterGuess split, FileOptions options) {
    this.options = options;
    this.shapes = new CellParser(options, () -> null);
    this.starts = split.starts();
    long most =
        Math.min(
            split.width(),
            starts.stream().mapToLong(each -> each.line().filledCells()).max().orElseThrow());
    this.full = starts.stream().filter(each -> isFull(each.line(), most)).toList();
    List<Grid.Start> later = full.subList(Math.max(1, full.size() * 2 / 3), full.size());
    this.typed =
        IntStream.range(0, Math.min(split.width(), MOST_COLUMNS))
            .filter(column -> later.stream().anyMatch(each -> isValue(each.line(), column)))
            .filter(column -> later.stream().noneMatch(each -> isWord(each.line(), column)))
            .boxed()
            .toList();
  }

  /** {@code named} are the fields that a statement asks for, which the header is likely to have. */
  public static Header of(Grid grid, FileOptions options, Collection<String> named) {
    DelimiterGuess split = DelimiterGuess.best(grid, options, named);
    Grid.Start first = split.starts().get(0);
    if (!options.expectsHeader()) {
      // A row of a sheet ends at its last filled cell.
      int lines = options.format == FileFormat.XLSX ? split.starts().size() : 1;
      return Header.before(
          first,
          split.starts().stream()
              .limit(lines)
              .mapToInt(each -> each.line().cells().size())
              .max()
              .orElseThrow());
    }
    return Header.at(
        options.headerLine > 0 || grid.declaresHeader()
            ? first
            : new HeaderGuess(split, options).choose(named));
  }

  private Grid.Start choose(Collection<String> named) {
    ToIntFunction<Grid.Start> matches =
        each -> HeaderMatcher.countAlike(each.line().cells(), named);
    List<Grid.Start> candidates = candidates();
    int most = candidates.stream().mapToInt(matches).max().orElseThrow();
    // One cell of a record can be the name of a field by chance.
    Optional<Grid.Start> better =
        starts.stream()
            .filter(each -> matches.applyAsInt(each) > most)
            .filter(each -> matches.applyAsInt(each) > 1 || hasHeadings(each.line()))
            .max(Comparator.comparingInt(matches));
    if (better.isPresent()) {
      return better.get();
    }
    List<Grid.Start> best =
        candidates.stream().filter(each -> matches.applyAsInt(each) == most).toList();
    if (best.size() > 1) {
      throw ambiguous(best.get(0).line(), Iterables.getLast(best).line());
    } else if (most == 0 && couldBeInOneColumn(best.get(0))) {
      throw ambiguous(starts.get(0).line(), best.get(0).line());
    } else if (options.header == null && !options.unpivots()) {
      checkIsNoRecord(best.get(0).line());
    }
    return best.get(0);
  }

  /**
   * A title could head one column, whose cells have delimiters: if it is one word right above a
   * table of text, or the table has no records.
   */
  private boolean couldBeInOneColumn(Grid.Start header) {
    Line first = starts.get(0).line();
    return options.format != FileFormat.XLSX
        && first.cells().size() == 1
        && header.line().cells().size() > 1
        && (!first.label().contains(" ") || header.equals(Iterables.getLast(starts)))
        && starts.get(1).line().number() == first.number() + 1
        && !hasHeadings(header.line());
  }

  private List<Grid.Start> candidates() {
    List<Grid.Start> candidates = Lists.newArrayList(full.get(0));
    boolean sawRecord = false;
    for (int i = 1; i < full.size(); i++) {
      int signs = signsOfTitle(full.get(i - 1), full.get(i));
      sawRecord |= signs < 1;
      if (!sawRecord && signs > 1) {
        candidates.clear();
      }
      if (!sawRecord || (signs > 1 && hasHeadings(full.get(i).line()))) {
        candidates.add(full.get(i));
      }
    }
    return candidates;
  }

  /** Counts the signs that {@code upper} is a title, less those that it is a header or a record. */
  private int signsOfTitle(Grid.Start upper, Grid.Start lower) {
    Line title = upper.line();
    Line next = lower.line();
    boolean isApart =
        starts.get(starts.indexOf(upper) + 1).line().number() > upper.end() + 1
            && !isDoubleSpaced(lower);
    boolean isRecord = !typed.isEmpty() && !hasHeadings(next) && !isLabel(next);
    return Booleans.countTrue(
            isApart,
            isLabel(title),
            isProse(title) && !isProse(next),
            headedCells(title) < next.filledCells(),
            headedCells(title) + 1 < next.filledCells() && hasHeadings(next),
            hasHeadings(next))
        - Booleans.countTrue(isRecord, title.filledCells() > next.filledCells());
  }

  private boolean isDoubleSpaced(Grid.Start start) {
    int next = starts.indexOf(start) + 1;
    return next < starts.size() && starts.get(next).line().number() > start.end() + 1;
  }

  /** As in "Teacher:". */
  private static boolean isLabel(Line line) {
    return line.label().endsWith(":");
  }

  /** Its commas are those of a sentence. */
  private static boolean isProse(Line line) {
    return line.cells().size() > 1
        && line.cells().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
  }

  private boolean isFull(Line line, long most) {
    return 2 * headedCells(line) > most
        && (options.format == FileFormat.XLSX || line.cells().size() >= most);
  }

  /** A data frame's row names come first, under an empty header, which counts. */
  private static long headedCells(Line line) {
    return line.filledCells() + (line.trimmed(0).isEmpty() && !line.trimmed(1).isEmpty() ? 1 : 0);
  }

  /** Returns whether it has words, and no values, where the later lines have values. */
  private boolean hasHeadings(Line line) {
    return typed.stream().anyMatch(column -> isWord(line, column))
        && typed.stream().noneMatch(column -> isValue(line, column));
  }

  private boolean isValue(Line line, int column) {
    String cell = line.trimmed(column);
    return !cell.isEmpty() && shapes.shapeOf(cell, CellForm.BARE) != CellShape.TEXT;
  }

  private boolean isWord(Line line, int column) {
    String cell = line.trimmed(column);
    return !isValue(line, column) && !options.isNull(cell) && !MISSING.matcher(cell).matches();
  }

  private InvalidInputException ambiguous(Line first, Line last) {
    return new InvalidInputException(
        "the header could be " + describe(first) + " or " + describe(last),
        "say which: WITH header = " + first.number() + ", or header = " + last.number());
  }

  private String describe(Line line) {
    return options.format.placeOf(line.number()) + " (" + Wording.excerpt(line.label()) + ")";
  }

  /** Years and dates can be headers, so a line that has many could be either. */
  private void checkIsNoRecord(Line line) {
    int[] values =
        IntStream.range(0, line.cells().size()).filter(column -> isValue(line, column)).toArray();
    if (values.length > 0 && 3L * values.length >= line.filledCells()) {
      throw new InvalidInputException(
              "it has "
                  + Values.describe(line.trimmed(values[0]))
                  + ", so it could be a record or the header",
              "give the line of the header, as in WITH header = "
                  + line.number()
                  + "; or say header = false, which names the fields c1, c2 and so on")
          .at(options.format.placeOf(line.number()));
    }
  }
}
