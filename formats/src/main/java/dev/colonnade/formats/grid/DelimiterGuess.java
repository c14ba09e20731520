package dev.colonnade.formats.grid;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The first lines of a grid, as one delimiter splits them.
 *
 * @param starts those that are not blank, nor the rest of a cell that runs over several lines
 * @param width the number of cells that most of them have
 * @param agreeing how many have that number; 0 if too few do, or if it is 1
 */
record DelimiterGuess(List<Grid.Start> starts, int width, long agreeing) {
  /** Where several split the lines alike, the comma is the likeliest to be within the cells. */
  private static final String BY_PREFERENCE = "\t;|,";

  private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[\\d.]+(?:,\\d+)?");

  /** Returns the guess under which most lines have the same number of cells. */
  static DelimiterGuess best(Grid grid, FileOptions options, Collection<String> named) {
    Optional<InvalidInputException> unreadable = grid.whyUnreadable();
    if (unreadable.isPresent()) {
      throw unreadable.get();
    }
    ListMultimap<Character, Grid.Start> readings = ArrayListMultimap.create();
    InvalidInputException fault = null;
    for (Grid.Opening opening : grid.openings()) {
      opening.splits().forEach(start -> readings.put(start.delimiter(), start));
      fault = fault == null && readings.isEmpty() ? opening.fault() : fault;
    }
    Optional<DelimiterGuess> best =
        readings.keySet().stream()
            .sorted(Comparator.comparingInt(BY_PREFERENCE::indexOf))
            .map(delimiter -> of(readings.get(delimiter), options, named))
            .filter(guess -> !guess.starts.isEmpty())
            .max(
                Comparator.comparingLong(DelimiterGuess::agreeing)
                    .thenComparingInt(DelimiterGuess::width));
    if (best.isEmpty()) {
      throw requireNonNullElse(fault, Grid.empty(options));
    }
    return best.get();
  }

  private static DelimiterGuess of(
      List<Grid.Start> readings, FileOptions options, Collection<String> named) {
    List<Grid.Start> starts = new ArrayList<>();
    Multiset<Integer> widths = HashMultiset.create();
    long next = 0;
    for (Grid.Start start : readings) {
      if (start.line().number() >= next && !start.line().isBlank()) {
        starts.add(start);
        widths.add(start.line().cells().size());
        next = start.end() + 1;
      }
    }
    int width =
        widths.stream()
            .filter(each -> each > 1)
            .max(Comparator.<Integer>comparingInt(widths::count).thenComparingInt(each -> each))
            .orElse(1);
    boolean isTable =
        width > 1
            && 3 * widths.count(width) >= widths.size()
            && !isColumnOfDecimals(starts)
            && !isOneColumn(starts, options, named);
    return isTable
        ? new DelimiterGuess(starts, width, widths.count(width))
        : new DelimiterGuess(starts, 1, 0);
  }

  /**
   * Returns whether a first line with no delimiter is the header, and no title: an option or the
   * statement says so, or it is one word over a list in which just one line has the delimiter.
   */
  private static boolean isOneColumn(
      List<Grid.Start> starts, FileOptions options, Collection<String> named) {
    Line first = starts.get(0).line();
    if (first.cells().size() > 1
        || options.delimiter != null
        || options.format == FileFormat.XLSX) {
      return false;
    }
    List<Line> split =
        starts.stream().map(Grid.Start::line).filter(line -> line.cells().size() > 1).toList();
    boolean isNamed = HeaderMatcher.countAlike(first.cells(), named) > 0;
    boolean isList =
        split.size() == 1
            && starts.size() > 2
            && starts.get(1).line().number() == first.number() + 1
            && !first.label().contains(" ");
    return options.headerLine > 0
        || ((isNamed || isList)
            && split.stream().allMatch(line -> HeaderMatcher.countAlike(line.cells(), named) == 0));
  }

  /** Returns whether the commas are the decimal marks of one column, under its header. */
  private static boolean isColumnOfDecimals(List<Grid.Start> starts) {
    return starts.get(0).delimiter() == ','
        && starts.get(0).line().cells().size() == 1
        && starts.stream()
            .skip(1)
            .allMatch(
                each -> DECIMAL_COMMA.matcher(String.join(",", each.line().cells())).matches());
  }
}
