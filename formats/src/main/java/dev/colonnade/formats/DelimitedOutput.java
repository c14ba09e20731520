package dev.colonnade.formats;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.colonnade.formats.cells.CqlshText;
import dev.colonnade.formats.cells.DsbulkText;
import dev.colonnade.formats.file.Escaping;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.formats.text.Ambiguities;
import dev.colonnade.formats.text.CellText;
import dev.colonnade.formats.text.RecordOutput;
import dev.colonnade.values.Kind;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An export as CSV, or for cqlsh or dsbulk, from which an import gets every value back. */
final class DelimitedOutput implements RecordOutput {
  private final List<String> names;
  private final List<Kind> kinds;
  private final FileOptions options;
  private final Escaping escaping;
  private final char delimiter;
  private final String nullText;
  private final Writer out;
  private final StringBuilder line = new StringBuilder();

  /** Writes the header line, if the options ask for one. */
  DelimitedOutput(List<String> names, List<Kind> kinds, FileOptions options, Writer out)
      throws IOException {
    this.names = names;
    this.kinds = kinds;
    this.options = options;
    this.escaping = options.escaping();
    this.delimiter = requireNonNullElse(options.delimiter, ',');
    this.nullText = Iterables.getFirst(options.nullTexts, "");
    this.out = out;
    if (options.expectsHeader()) {
      out.write(
          names.stream()
              .map(name -> options.format.isVerbatim() ? name : CellText.guard(name))
              .map(name -> needsQuotes(name) ? escaping.quote(name) : name)
              .collect(joining(String.valueOf(delimiter), "", "\n")));
    }
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    @Nullable String[] cells = new String[record.size()];
    // Quotes around every cell tell an import to leave the line's accents as they are.
    boolean quotesAll = false;
    int filled = 0;
    for (int i = 0; i < cells.length; i++) {
      Object value = record.get(i);
      if (value != null) {
        String cell = textOf(value, kinds.get(i));
        quotesAll |=
            options.normalizes && !(value instanceof Number) && Accents.areDecomposed(cell);
        cells[i] = cell;
        filled++;
      }
    }
    line.setLength(0);
    for (int i = 0; i < cells.length; i++) {
      String cell = cells[i];
      if (cell == null) {
        line.append(hasSpecial(nullText) ? escaping.quote(nullText) : nullText);
      } else {
        boolean isQuoted =
            quotesAll
                || needsQuotes(cell)
                || wouldBeMisread(cell, i)
                || (filled == 1 && cells.length > 1 && Ambiguities.isNote(cell));
        line.append(isQuoted ? escaping.quote(cell) : cell);
      }
      line.append(i + 1 < cells.length ? delimiter : '\n');
    }
    out.append(line);
  }

  private String textOf(Object value, Kind kind) {
    if (options.format.isVerbatim()) {
      Object plain = kind.isDynamic() ? CellText.exactly(value, kind) : value;
      return options.format == FileFormat.CQLSH
          ? CqlshText.of(plain, nullText)
          : DsbulkText.of(plain);
    }
    String text = CellText.exactly(value, kind);
    if (value instanceof String) {
      return CellText.guard(text);
    }
    return options.decimalMark != null && kind.isNumeric() && !text.startsWith("{")
        ? text.replace('.', options.decimalMark)
        : text;
  }

  /** Some readers take a line that starts with # for a comment. */
  private boolean needsQuotes(String text) {
    return text.isEmpty()
        || text.charAt(0) == '#'
        || CharMatcher.whitespace().matches(text.charAt(0))
        || CharMatcher.whitespace().matches(text.charAt(text.length() - 1))
        || hasSpecial(text)
        || (escaping != Escaping.DOUBLING && text.indexOf('\\') >= 0);
  }

  private boolean hasSpecial(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == delimiter || c == '"' || c == '\r' || c == '\n') {
        return true;
      }
    }
    return false;
  }

  /** Without quotes, an import would take it for null, a header, a total or an escape. */
  private boolean wouldBeMisread(String cell, int field) {
    return options.isNull(cell)
        || cell.equals(names.get(field))
        || Ambiguities.needsQuotes(cell)
        || (!options.expectsHeader() && cell.contains("\\\\"));
  }

  @Override
  public void finish() {}
}
