package dev.colonnade.formats.grid;

import com.google.common.base.CharMatcher;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.formats.text.CellText;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Values;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The line at which a table starts. What is above it is a title.
 *
 * @param names its cells, trimmed; for a file with no header, c1, c2 and so on
 * @param width the number of those, without the empty ones at the end
 * @param isRecord whether the file has no header, so that the line is its first record
 */
public record Header(Grid.Start start, List<String> names, int width, boolean isRecord) {
  public static Header at(Grid.Start start) {
    List<String> names =
        start.line().cells().stream()
            .map(cell -> Accents.compose(CellText.unguard(CharMatcher.whitespace().trimFrom(cell))))
            .toList();
    int width =
        1 + IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty()).max().orElse(0);
    return new Header(start, names, width, /* isRecord= */ false);
  }

  /** For a file with no header, whose records have this many cells. */
  public static Header before(Grid.Start start, int width) {
    return new Header(
        start,
        IntStream.rangeClosed(1, width).mapToObj(i -> "c" + i).toList(),
        width,
        /* isRecord= */ true);
  }

  public Line line() {
    return start.line();
  }

  /** Returns how many lines come before it. */
  public long above() {
    return line().number() - 1;
  }

  /** Returns whether the file is from a program that puts quotes around any text, needed or not. */
  public boolean quotesAllText() {
    return !isRecord && width > 1 && line().isAllQuoted();
  }

  /** Refuses a line that is no record under this header. */
  public void checkShape(Line data) {
    List<String> cells = data.cells();
    int size = cells.size();
    while (size > width && cells.get(size - 1).isBlank()) {
      size--;
    }
    if (size < width || size > names.size()) {
      throw new InvalidInputException(
          "it has "
              + Wording.count(size, "cell")
              + (isRecord ? ", but a record has " : ", but the header has ")
              + width,
          size < width
              ? "give every line all its cells, even the empty ones; the options skip and footer"
                  + " leave out lines that are no data"
              : "a cell that holds "
                  + Values.describe(String.valueOf(start.delimiter()))
                  + " goes in double quotes, and every column needs a "
                  + (isRecord ? "field" : "header"));
    }
  }

  /** Returns whether a line has just its cells, and in no quotes. */
  boolean isRepeatedBy(Line data) {
    return !isRecord && width > 1 && !data.hasQuotes() && data.cells().equals(names);
  }
}
