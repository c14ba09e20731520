package dev.colonnade.formats.grid;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.file.Escaping;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.TextInput;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The lines of a CSV file, split into cells. A line in quotes may run over several. */
final class CsvLines extends AbstractIterator<Line> implements Grid.Lines {
  /** The largest tuple, as hexadecimal digits. */
  private static final int LONGEST_CELL = 2 * Tuple.MAX_BYTES + 1024;

  private static final int LONGEST_LINE = 4 * LONGEST_CELL;
  private static final int MOST_CELLS = 100_000;

  static final String QUOTING =
      """
      a cell that holds a quote is put in quotes, with its own written twice: "5"" nail"
      where a backslash stands before them, as from cqlsh or dsbulk, say WITH escape = '\\'\
      """;

  private final Handler handler = new Handler();
  private final Iterator<Line> lines;
  private final long skipped;
  private final Reader in;
  private final char delimiter;
  private final FileOptions options;
  private final Escaping escaping;

  /** {@code in} stands after {@code skipped} lines of text. */
  CsvLines(Reader in, char delimiter, long skipped, FileOptions options) {
    this.skipped = skipped;
    this.in = in;
    this.delimiter = delimiter;
    this.options = options;
    this.escaping = options.escaping();
    this.lines =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(LONGEST_CELL)
            .build(handler, escaping.hide(in, delimiter))
            .iterator();
  }

  /** Reads the first line as the header. */
  void skipHeader() {
    handler.isHeaderQuoted = hasNext() && next().isAllQuoted();
  }

  @Override
  protected @Nullable Line computeNext() {
    try {
      return lines.hasNext() ? lines.next() : endOfData();
    } catch (CsvParseException e) {
      throw explain(Throwables.getRootCause(e)).at("line " + handler.number);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private static InvalidInputException explain(Throwable cause) {
    if (cause instanceof InvalidInputException refusal) {
      return refusal;
    }
    String message = String.valueOf(cause.getMessage());

    if (message.startsWith("Unclosed")) {
      return new InvalidInputException("a quote is opened and never closed", QUOTING);
    }
    return message.startsWith("Unexpected character")
        ? new InvalidInputException("text follows the closing quote of a cell", QUOTING)
        : new InvalidInputException(
            "a cell is larger than the limit of 8 MiB", "look for a quote that is never closed");
  }

  private final class Handler extends AbstractBaseCsvCallbackHandler<Line> {
    long number;
    boolean isHeaderQuoted;
    private long length;
    private boolean hasDecomposed;
    private List<String> cells = List.of();
    private List<CellForm> forms = List.of();

    @Override
    protected void handleBegin(long startingLine) {
      number = skipped + startingLine;
      length = 0;
      hasDecomposed = false;
      cells = new ArrayList<>(cells.size());
      forms = new ArrayList<>(forms.size());
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int size, boolean isQuoted) {
      length += size;
      if (index >= MOST_CELLS || length > LONGEST_LINE) {
        throw new InvalidInputException(
            "the line is too long: the limits are 100,000 cells and 64 MiB");
      }
      String cell = TextInput.checkDecoded(new String(buffer, offset, size), options.encoding);
      cells.add(escaping.reveal(cell, isQuoted, delimiter));
      hasDecomposed |= options.normalizes && Accents.compose(cell).length() < size;
      boolean isExact =
          options.format.isVerbatim() && (isQuoted || (size > 0 && !options.isNull(cell)));
      forms.add(isExact ? CellForm.EXACT : isQuoted ? CellForm.QUOTED : CellForm.BARE);
    }

    @Override
    protected Line buildRecord() {
      if (hasDecomposed && !isMarkedAsIs()) {
        cells.replaceAll(Accents::compose);
      }
      return new Line(number, cells, forms);
    }

    /**
     * An export marks a line with decomposed accents by quoting every value. That is no mark if the
     * header is quoted too, or if each cell had to be.
     */
    private boolean isMarkedAsIs() {
      CharMatcher special = CharMatcher.anyOf("\"\r\n" + delimiter);
      return !isHeaderQuoted
          && !options.format.isVerbatim()
          && IntStream.range(0, cells.size())
              .allMatch(
                  i ->
                      forms.get(i).isQuoted()
                          || cells.get(i).isEmpty()
                          || options.isNull(cells.get(i)))
          && IntStream.range(0, cells.size())
              .anyMatch(i -> forms.get(i).isQuoted() && special.matchesNoneOf(cells.get(i)));
    }
  }
}
