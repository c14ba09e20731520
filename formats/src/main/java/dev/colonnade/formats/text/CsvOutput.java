package dev.colonnade.formats.text;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.colonnade.internal.json.Json;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result as CSV. Null is an empty cell, and the empty string is {@code ""}. */
public final class CsvOutput implements RecordOutput {
  private static final QuoteStrategy EMPTY_OR_PADDED =
      new QuoteStrategy() {
        @Override
        public boolean quoteEmpty(int line, int field) {
          return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String text) {
          return CharMatcher.whitespace().trimFrom(text).length() < text.length();
        }
      };

  private final CsvWriter out;

  /** Writes the header line. */
  public CsvOutput(List<String> headings, Writer writer) {
    this.out =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(EMPTY_OR_PADDED)
            .bufferSize(0)
            .build(writer);
    write(headings);
  }

  @Override
  public void write(List<? extends @Nullable Object> record) {
    @Nullable String[] cells = new String[record.size()];
    Arrays.setAll(cells, i -> cellOf(record.get(i)));
    out.writeRecord(cells);
  }

  private static @Nullable String cellOf(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    return value instanceof String text ? CellText.guard(text) : Json.readable(value);
  }

  @Override
  public void finish() {}
}
