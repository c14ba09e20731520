package dev.colonnade.query.copy;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.colonnade.errors.InvalidInputException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Finds the header of a grid for which no schema says what to look for. */
final class HeaderGuess {
  /** Where several split the lines alike, the comma is the likeliest to be within the cells. */
  private static final String BY_PREFERENCE = "\t;|,";

  /**
   * The first lines as one delimiter splits them, and the number of cells that most of them have.
   */
  private record Split(List<Grid.Start> starts, int width, long agreeing) {
    static Split of(List<Grid.Start> starts) {
      Multiset<Integer> widths = HashMultiset.create();
      starts.stream()
          .map(Grid.Start::line)
          .filter(line -> !line.isBlank())
          .forEach(line -> widths.add(line.cells().size()));
      int width =
          widths.stream()
              .filter(each -> each > 1)
              .max(Comparator.<Integer>comparingInt(widths::count).thenComparingInt(each -> each))
              .orElse(1);
      return new Split(
          starts,
          width,
          width == 1 || 3 * widths.count(width) < widths.size() ? 0 : widths.count(width));
    }
  }

  private HeaderGuess() {}

  /**
   * {@code named} are the fields that a statement asks for, some of which the header should have.
   */
  static Header of(Grid grid, FileOptions options, Collection<String> named) {
    ListMultimap<Character, Grid.Start> readings = ArrayListMultimap.create();
    InvalidInputException fault = grid.whyUnreadable().orElse(null);
    for (Grid.Opening opening : fault != null ? List.<Grid.Opening>of() : grid.openings()) {
      opening.readings().forEach(start -> readings.put(start.delimiter(), start));
      fault = fault == null && readings.isEmpty() ? opening.fault() : fault;
    }
    List<Split> splits =
        readings.keySet().stream()
            .sorted(Comparator.comparingInt(BY_PREFERENCE::indexOf))
            .map(each -> Split.of(readings.get(each)))
            .toList();
    if (splits.stream()
        .flatMap(each -> each.starts.stream())
        .allMatch(start -> start.line().isBlank())) {
      throw fault != null ? fault : Columns.emptyFile();
    }
    Split best =
        Collections.max(
            splits,
            Comparator.comparingLong(Split::agreeing)
                .thenComparingInt(each -> each.agreeing == 0 ? 0 : each.width));
    if (!options.expectsHeader()) {
      Grid.Start first = firstFilled(best);
      return Header.before(
          first,
          options.format == FileFormat.XLSX
              ? best.starts.stream()
                  .mapToInt(each -> each.line().cells().size())
                  .max()
                  .orElseThrow()
              : first.line().cells().size());
    }
    Header header = Header.at(likeliest(best, options));
    if (header.above() > 0 && header.names().stream().allMatch(name -> name.matches("[-+\\d.]*"))) {
      // One column of numbers with decimal commas.
      header =
          Header.at(firstFilled(Collections.min(splits, Comparator.comparingInt(Split::width))));
    }
    return has(header, named)
        ? header
        : best.starts.stream()
            .map(Header::at)
            .filter(each -> has(each, named))
            .findFirst()
            .orElse(header);
  }

  private static Grid.Start firstFilled(Split split) {
    return split.starts.stream()
        .filter(start -> !start.line().isBlank())
        .findFirst()
        .orElse(split.starts.get(0));
  }

  private static boolean has(Header header, Collection<String> named) {
    return named.stream().anyMatch(name -> Gradebook.findAlike(header.names(), name).isPresent());
  }

  private static boolean hasNoNumbers(Line line) {
    return line.cells().stream().noneMatch(cell -> cell.matches(" *-?\\d[-\\d.,/:T ]*"));
  }

  /**
   * A title fills few cells; or fewer than the table, from which an empty line or a fuller line of
   * words sets it apart.
   */
  private static Grid.Start likeliest(Split split, FileOptions options) {
    List<Grid.Start> starts = split.starts;
    long most =
        starts.stream()
            .map(Grid.Start::line)
            .mapToLong(line -> Math.min(split.width, line.filledCells()))
            .max()
            .orElseThrow();
    for (int i = 0; i < starts.size() && split.agreeing > 0; i++) {
      Line line = starts.get(i).line();
      // A data frame's row names come first, under an empty header.
      long filled =
          line.filledCells() + (line.trimmed(0).isEmpty() && !line.trimmed(1).isEmpty() ? 1 : 0);
      boolean isApart =
          i + 1 < starts.size()
              && (starts.get(i + 1).line().isBlank()
                  || starts.get(i + 1).line().number() > line.number() + 1);
      boolean isWide = options.format == FileFormat.XLSX || line.cells().size() >= most;
      boolean isOutdone =
          starts.stream()
                  .skip(i + 1L)
                  .map(Grid.Start::line)
                  .takeWhile(HeaderGuess::hasNoNumbers)
                  .anyMatch(later -> later.filledCells() > filled + 1)
              && !starts.stream().map(Grid.Start::line).allMatch(HeaderGuess::hasNoNumbers);
      if (2 * filled > most && isWide && !isOutdone && !(isApart && filled < most)) {
        return starts.get(i);
      }
    }
    return firstFilled(split);
  }
}
