package dev.colonnade.query.copy;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.query.text.CellText;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The header line of a CSV file: the first that names every required field, under whichever
 * delimiter does that best. What is above it is a title.
 *
 * @param offset how many characters come before it
 * @param line its cells as they are written
 * @param width the number of its cells, without the empty ones at the end
 * @param matches for each field that has any, the positions of its headers
 */
record CsvHeader(
    char delimiter,
    int offset,
    CsvLines.Line line,
    List<String> names,
    int width,
    ListMultimap<Integer, Integer> matches) {
  private static final int SEARCHED_CHARACTERS = 1 << 20;
  private static final int SEARCHED_LINES = 50;
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
  private static final Comparator<CsvHeader> BY_FIT =
      Comparator.comparingInt((CsvHeader each) -> each.matches.keySet().size())
          .thenComparingInt(each -> each.names.size());

  /** Finds the header in the start of a file. */
  static CsvHeader find(Reader file, HeaderMatcher matcher, CopyOptions options)
      throws IOException {
    String start = readStart(file);
    List<Character> delimiters =
        options.delimiter != null ? List.of(options.delimiter) : Lists.charactersOf(",;\t|");
    Matcher lineEnd = LINE_END.matcher(start);
    List<CsvHeader> tried = new ArrayList<>();
    InvalidInputException unreadable = null;
    for (int line = 0, offset = 0; line < SEARCHED_LINES && offset < start.length(); line++) {
      List<CsvHeader> readings = new ArrayList<>();
      InvalidInputException fault = null;
      for (char delimiter :
          "\r\n".indexOf(start.charAt(offset)) >= 0 ? List.<Character>of() : delimiters) {
        try {
          readings.add(read(start, offset, line, delimiter, matcher, options));
        } catch (InvalidInputException e) {
          fault = e;
        }
      }
      CsvHeader best = readings.stream().max(BY_FIT).orElse(null);
      if (best != null
          && best.isComplete(matcher)
          && tried.stream().noneMatch(best::couldBeDataUnder)) {
        return best;
      }
      unreadable = best == null && tried.isEmpty() && unreadable == null ? fault : unreadable;
      tried.addAll(readings);
      offset = lineEnd.find() ? lineEnd.end() : start.length();
    }
    if (start.indexOf('\0') >= 0) {
      throw TextInput.undecodable(options.encoding).at("line 1");
    } else if (unreadable != null) {
      throw unreadable;
    }
    throw tried.stream()
        .filter(each -> !each.isComplete(matcher))
        .max(BY_FIT)
        .map(best -> best.incomplete(matcher))
        .orElseGet(
            () ->
                new InvalidInputException("the file is empty", "it needs a header line at least"));
  }

  private static String readStart(Reader file) throws IOException {
    StringBuilder start = new StringBuilder();
    char[] buffer = new char[8192];
    for (int n = file.read(buffer);
        n >= 0 && start.length() < SEARCHED_CHARACTERS;
        n = file.read(buffer)) {
      start.append(buffer, 0, n);
    }
    return start.toString();
  }

  private static CsvHeader read(
      String start,
      int offset,
      int line,
      char delimiter,
      HeaderMatcher matcher,
      CopyOptions options)
      throws IOException {
    Reader in = new StringReader(start);
    in.skip(offset);
    CsvLines.Line first = new CsvLines(in, delimiter, line, options.encoding).next();
    List<String> names =
        first.cells().stream()
            .map(cell -> CellText.unguard(CharMatcher.whitespace().trimFrom(cell)))
            .toList();
    int width =
        1 + IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty()).max().orElse(0);
    return new CsvHeader(delimiter, offset, first, names, width, matcher.match(names));
  }

  /** Returns how many lines come before it. */
  long above() {
    return line.number() - 1;
  }

  /** Returns the columns that have a header which is no field's. */
  List<Integer> unmatchedColumns() {
    Set<Integer> matched = Set.copyOf(matches.values());
    return IntStream.range(0, names.size())
        .filter(i -> !matched.contains(i) && !names.get(i).isEmpty())
        .boxed()
        .toList();
  }

  /** Refuses a line that is no record under this header. */
  void checkShape(CsvLines.Line data) {
    List<String> cells = data.cells();
    int size = cells.size();
    while (size > width && cells.get(size - 1).isBlank()) {
      size--;
    }
    if (size < width || size > names.size()) {
      throw new InvalidInputException(
          "it has " + Wording.count(size, "cell") + ", but the header has " + width,
          size < width
              ? "give every line all its cells, even the empty ones; the options skip and footer"
                  + " leave out lines that are no data"
              : "a cell that holds "
                  + Values.describe(String.valueOf(delimiter))
                  + " goes in double quotes, and every column needs a header");
    } else if (size > 1 && data.quoted().isEmpty() && cells.equals(names)) {
      throw new InvalidInputException(
          "it repeats the header",
          "take it out; if it is a record, put its cells in double quotes");
    }
  }

  private boolean isComplete(HeaderMatcher matcher) {
    return missing(matcher).isEmpty() && (!matches.isEmpty() || matcher.fromHeaders().isEmpty());
  }

  /** One word in a list can be a field's name by chance; a title is narrower, or set apart. */
  private boolean couldBeDataUnder(CsvHeader earlier) {
    return matches.keySet().size() < 2
        && earlier.above() == above() - 1
        && earlier.delimiter == delimiter
        && earlier.filledCells() >= filledCells();
  }

  private long filledCells() {
    return names.stream().filter(name -> !name.isEmpty()).count();
  }

  private List<Integer> missing(HeaderMatcher matcher) {
    return matcher.fromHeaders().stream()
        .filter(field -> matcher.isRequired(field) && !matches.containsKey(field))
        .toList();
  }

  private InvalidInputException incomplete(HeaderMatcher matcher) {
    List<String> lacking =
        Lists.transform(
            missing(matcher).isEmpty() ? matcher.fromHeaders() : missing(matcher),
            matcher::headerOf);
    List<String> spare = Lists.transform(unmatchedColumns(), names::get);
    String headless =
        matches.isEmpty()
            ? "the file needs a header line, which cqlsh and psql write only if asked to\n"
            : "";
    String first = lacking.get(0);
    return new InvalidInputException(
            "the header has no "
                + Wording.list(Lists.transform(lacking, Values::describe))
                + "; it has "
                + Wording.excerpt(Wording.list(names)),
            headless
                + "name a field's header WITH fields = {"
                + Values.describe(first)
                + ": "
                + Values.describe(Wording.closest(first, spare).orElse("Header"))
                + "}, or give the field a value with constants or number")
        .at("line " + line.number());
  }
}
