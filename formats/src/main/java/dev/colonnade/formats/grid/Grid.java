package dev.colonnade.formats.grid;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file as lines of cells, which can be read any number of times. */
public interface Grid extends Closeable {
  /** How many lines may be the header. */
  int SEARCHED_LINES = 50;

  /**
   * A line at which a table could start.
   *
   * @param offset where the grid finds it again
   * @param end the number of the last line of text that it takes
   */
  record Start(Line line, char delimiter, int offset, long end) {}

  /**
   * One of the first lines, as each possible delimiter splits it.
   *
   * @param fault why a delimiter could not split it
   */
  record Opening(List<Start> splits, @Nullable InvalidInputException fault) {}

  /** One pass over the lines. */
  interface Lines extends Iterator<Line>, Closeable {}

  /** Of the sheets of a workbook, one that has some of the {@code wanted} headers is preferred. */
  static Grid open(Path file, FileOptions options, Collection<String> wanted) throws IOException {
    return options.format == FileFormat.XLSX
        ? new SheetGrid(file, options, wanted)
        : new CsvGrid(file, options);
  }

  /** Returns the first lines, or those from the one that the option {@code header} gives. */
  Iterable<Opening> openings();

  /** Returns whether the file itself says that the first opening is its header. */
  default boolean declaresHeader() {
    return false;
  }

  /** Returns the refusal of a file in which {@link #openings} finds nothing. */
  static InvalidInputException empty(FileOptions options) {
    return options.headerLine > 1
        ? new InvalidInputException(
            "it has nothing from " + options.format.placeOf(options.headerLine) + " on",
            "correct the option header")
        : new InvalidInputException("the file is empty", "it needs a header line at least");
  }

  /** Returns the lines from the header's on, or from the one after it if that is no record. */
  Lines under(Header header) throws IOException;

  /** Returns a refusal of the whole file, if there is a better one than that it has no header. */
  default Optional<InvalidInputException> whyUnreadable() {
    return Optional.empty();
  }

  /** Returns what the person who named the file should know of how it was read. */
  default List<String> notes() {
    return List.of();
  }
}
