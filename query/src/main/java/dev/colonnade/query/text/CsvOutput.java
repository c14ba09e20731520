package dev.colonnade.query.text;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.colonnade.values.Kind;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV. Null is an empty cell, and the empty string is {@code ""}. */
public final class CsvOutput implements RecordOutput {
  /**
   * How to write.
   *
   * @param nullText what stands for null
   * @param kinds the kinds of the fields, if every value must read back exactly; else empty
   */
  public record Style(
      char delimiter, char decimalMark, String nullText, boolean hasHeader, List<Kind> kinds) {
    /** For people, and for other programs. */
    public static final Style PLAIN = new Style(',', '.', "", /* hasHeader= */ true, List.of());
  }

  private final CsvWriter out;
  private final Style style;
  private final List<String> headings;
  private final boolean[] quoted;

  /** Writes the header line, if the style has one. */
  public CsvOutput(List<String> headings, Style style, Writer writer) {
    this.style = style;
    this.headings = headings;
    this.quoted = new boolean[headings.size()];
    this.out =
        CsvWriter.builder()
            .fieldSeparator(style.delimiter())
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(
                new QuoteStrategy() {
                  @Override
                  public boolean quoteEmpty(int line, int field) {
                    return quoted[field];
                  }

                  @Override
                  public boolean quoteValue(int line, int field, String value) {
                    return quoted[field] || isPadded(value);
                  }
                })
            .bufferSize(0)
            .build(writer);
    if (style.hasHeader()) {
      out.writeRecord(Lists.transform(headings, CellText::guard));
    }
  }

  @Override
  public void write(List<? extends @Nullable Object> record) {
    String[] cells = new String[record.size()];
    for (int i = 0; i < cells.length; i++) {
      Object value = record.get(i);
      cells[i] = value == null ? style.nullText() : textOf(value, i);
      quoted[i] = value != null && wouldBeMisread(cells[i], i);
    }
    out.writeRecord(cells);
  }

  /** Unquoted, these read back as null, or are refused as a header or a total among the data. */
  private boolean wouldBeMisread(String cell, int field) {
    return cell.isEmpty()
        || cell.equalsIgnoreCase(style.nullText())
        || (!style.kinds().isEmpty()
            && (cell.equals(headings.get(field))
                || Ambiguities.needsQuotes(cell)
                || (!style.hasHeader() && cell.contains("\\\\"))));
  }

  private String textOf(Object value, int field) {
    if (style.kinds().isEmpty()) {
      return value instanceof String text ? CellText.guard(text) : CellText.of(value);
    }
    Kind kind = style.kinds().get(field);
    String text = CellText.exactly(value, kind);
    boolean marked = kind.isNumeric() && !text.startsWith("{");
    return value instanceof String
        ? CellText.guard(text)
        : marked ? text.replace('.', style.decimalMark()) : text;
  }

  private static boolean isPadded(String text) {
    return CharMatcher.whitespace().matches(text.charAt(0))
        || CharMatcher.whitespace().matches(text.charAt(text.length() - 1));
  }

  @Override
  public void finish() {}
}
