package dev.colonnade.formats;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.grid.Grid;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.formats.grid.Line;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which column of a grid fills which field.
 *
 * @param matches for each field that has any, the positions of its columns
 */
record ColumnMapping(Header header, ListMultimap<Integer, Integer> matches) {
  private static final Comparator<ColumnMapping> BY_FIT =
      Comparator.comparingInt((ColumnMapping each) -> each.matches.keySet().size())
          .thenComparingInt(each -> each.header.names().size());

  /**
   * Finds the header: the first line that names every required field, under whichever delimiter
   * does that best. With a list of fields, or without a header, columns go by their order.
   */
  static ColumnMapping find(Grid grid, FieldSources sources, FileOptions options) {
    HeaderMatcher matcher = sources.matcher();
    if (!sources.listed.isEmpty() || !options.expectsHeader()) {
      return inOrder(grid, sources, matcher, options);
    }
    List<ColumnMapping> tried = new ArrayList<>();
    InvalidInputException unreadable = null;
    for (Grid.Opening opening : grid.openings()) {
      List<ColumnMapping> readings = readingsOf(opening, matcher);
      ColumnMapping best = readings.stream().max(BY_FIT).orElse(null);
      if (best != null
          && best.isComplete(sources)
          && tried.stream().noneMatch(best::couldBeDataUnder)) {
        return best;
      }
      unreadable =
          best == null && tried.isEmpty() && unreadable == null ? opening.fault() : unreadable;
      tried.addAll(readings);
    }
    InvalidInputException fault = grid.whyUnreadable().orElse(unreadable);
    throw fault != null
        ? fault
        : tried.stream()
            .filter(each -> !each.isComplete(sources))
            .max(BY_FIT)
            .map(best -> best.incomplete(sources, options))
            .orElseGet(() -> Grid.empty(options));
  }

  private static List<ColumnMapping> readingsOf(Grid.Opening opening, HeaderMatcher matcher) {
    return opening.splits().stream()
        .filter(start -> !start.line().cells().equals(List.of("")))
        .map(Header::at)
        .map(header -> new ColumnMapping(header, matcher.match(header.names())))
        .toList();
  }

  /**
   * A first line that names all the fields is a header, unless an option says that there is none.
   */
  private static ColumnMapping inOrder(
      Grid grid, FieldSources sources, HeaderMatcher matcher, FileOptions options) {
    List<Integer> fields = sources.fromFile();
    ListMultimap<Integer, Integer> byOrder = ArrayListMultimap.create();
    IntStream.range(0, fields.size()).forEach(column -> byOrder.put(fields.get(column), column));
    for (Grid.Opening opening : grid.openings()) {
      List<ColumnMapping> readings = readingsOf(opening, matcher);
      ColumnMapping named = readings.stream().max(BY_FIT).orElse(null);
      if (named == null && opening.fault() != null) {
        throw grid.whyUnreadable().orElse(opening.fault());
      } else if (named == null || named.header.line().isBlank()) {
        continue;
      } else if (named.matches.keySet().size() == fields.size()
          && !Boolean.FALSE.equals(options.header)) {
        return named;
      }
      Grid.Start start =
          Collections.min(
              Lists.transform(readings, each -> each.header.start()),
              Comparator.comparingInt(
                  each -> Math.abs(each.line().cells().size() - fields.size())));
      Header counted = Header.before(start, fields.size());
      return new ColumnMapping(
          new Header(start, counted.names(), fields.size(), !Boolean.TRUE.equals(options.header)),
          byOrder);
    }
    // A table with no records leaves an empty file.
    Line none = Line.of(1, List.of());
    return new ColumnMapping(
        Header.before(new Grid.Start(none, ',', 0, 1), fields.size()), byOrder);
  }

  /** Returns the column that fills a field, or -1. */
  int of(int field) {
    List<Integer> found = matches.get(field);
    if (found.size() > 1) {
      throw repeated(found, header.names());
    }
    return Iterables.getOnlyElement(found, -1);
  }

  static InvalidInputException repeated(List<Integer> columns, List<String> headers) {
    return new InvalidInputException(
        "columns "
            + (columns.get(0) + 1)
            + " and "
            + (columns.get(1) + 1)
            + " both have the header "
            + Values.describe(headers.get(columns.get(0))),
        "rename one");
  }

  /** Returns the columns that have a header which is no field's. */
  List<Integer> unmatched() {
    Set<Integer> matched = Set.copyOf(matches.values());
    return IntStream.range(0, header.names().size())
        .filter(i -> !matched.contains(i) && !header.names().get(i).isEmpty())
        .boxed()
        .toList();
  }

  private boolean isComplete(FieldSources sources) {
    return missing(sources).isEmpty() && (!matches.isEmpty() || sources.fromFile().isEmpty());
  }

  /**
   * Returns whether this line could be a record under the earlier one, with a cell that is a
   * field's name by chance.
   */
  private boolean couldBeDataUnder(ColumnMapping earlier) {
    return matches.keySet().size() < 2
        && earlier.header.above() == header.above() - 1
        && earlier.header.start().delimiter() == header.start().delimiter()
        && earlier.header.line().filledCells() >= header.line().filledCells();
  }

  private List<Integer> missing(FieldSources sources) {
    return sources.fromFile().stream()
        .filter(field -> sources.isRequired(field) && !matches.containsKey(field))
        .toList();
  }

  private InvalidInputException incomplete(FieldSources sources, FileOptions options) {
    List<String> lacking =
        Lists.transform(
            missing(sources).isEmpty() ? sources.fromFile() : missing(sources), sources::headerOf);
    List<String> spare = Lists.transform(unmatched(), header.names()::get);
    String headless =
        matches.isEmpty()
            ? "if it has no header line, list its fields, as in COPY t (a, b) FROM …, or say WITH"
                + " header = false\n"
            : "";
    String first = lacking.get(0);
    return new InvalidInputException(
            "the header has no "
                + Wording.list(Lists.transform(lacking, Values::describe))
                + "; it has "
                + Wording.excerpt(Wording.list(header.names())),
            headless
                + "name a field's header WITH fields = {"
                + Values.describe(first)
                + ": "
                + Values.describe(Wording.closest(first, spare).orElse("Header"))
                + "}, or give the field a value with constants or number")
        .at(options.format.placeOf(header.line().number()));
  }
}
