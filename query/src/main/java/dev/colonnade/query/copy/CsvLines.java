package dev.colonnade.query.copy;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a CSV file, split into cells. A line in quotes may run over several. */
final class CsvLines extends AbstractIterator<Line> implements Grid.Lines {
  /** The largest tuple, as hexadecimal digits. */
  private static final int LONGEST_CELL = 2 * Tuple.MAX_BYTES + 1024;

  private static final int LONGEST_LINE = 4 * LONGEST_CELL;
  private static final int MOST_CELLS = 100_000;
  private static final BitSet NONE = new BitSet(0);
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
    private long length;
    private List<String> cells = List.of();
    private BitSet quoted = new BitSet();

    @Override
    protected void handleBegin(long startingLine) {
      number = skipped + startingLine;
      length = 0;
      cells = new ArrayList<>(cells.size());
      quoted = new BitSet();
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
      if (isQuoted || (options.format.isVerbatim() && size > 0 && !options.isNull(cell))) {
        quoted.set(index);
      }
    }

    @Override
    protected Line buildRecord() {
      return new Line(number, cells, quoted, options.format.isVerbatim() ? quoted : NONE);
    }
  }
}
