package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.query.text.Ambiguities;
import dev.colonnade.query.text.CellText;
import dev.colonnade.query.text.RecordOutput;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Delimited text with backslashes, as cqlsh and dsbulk read it. It is for no spreadsheet. */
final class EscapedOutput implements RecordOutput {
  private static final DateTimeFormatter CQLSH_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSZ", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final List<Kind> kinds;
  private final FileOptions options;
  private final String delimiter;
  private final CharMatcher special;
  private final Writer out;

  /** With no {@code headings} there is no header line. */
  EscapedOutput(List<String> headings, List<Kind> kinds, FileOptions options, Writer out)
      throws IOException {
    this.kinds = kinds;
    this.options = options;
    this.delimiter = String.valueOf(requireNonNullElse(options.delimiter, ','));
    this.special = CharMatcher.anyOf("\"\\" + delimiter).or(CharMatcher.whitespace());
    this.out = out;
    if (!headings.isEmpty()) {
      out.write(headings.stream().map(this::cellOf).collect(joining(delimiter, "", "\n")));
    }
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    for (int i = 0; i < record.size(); i++) {
      Object value = record.get(i);
      out.write(i == 0 ? "" : delimiter);
      out.write(
          value == null
              ? Iterables.getFirst(options.nullTexts, "")
              : cellOf(textOf(value, kinds.get(i))));
    }
    out.write('\n');
  }

  private String cellOf(String text) {
    if (!text.isEmpty()
        && special.matchesNoneOf(text)
        && !options.isNull(text)
        && !Ambiguities.needsQuotes(text)) {
      return text;
    }
    return '"'
        + (options.escaping() == Escaping.DOUBLING
            ? text.replace("\"", "\"\"")
            : text.replace("\\", "\\\\").replace("\"", "\\\""))
        + '"';
  }

  private String textOf(Object value, Kind kind) {
    if (!options.format.isVerbatim() || kind.isDynamic()) {
      String text = CellText.exactly(value, kind);
      return value instanceof String && !options.format.isVerbatim()
          ? CellText.guard(text)
          : kind.isNumeric() && !text.startsWith("{")
              ? text.replace('.', requireNonNullElse(options.decimalMark, '.'))
              : text;
    } else if (value instanceof Interval interval) {
      return Durations.inCql(interval);
    } else if (options.format == FileFormat.DSBULK) {
      return value instanceof Bytes bytes
          ? Base64.getEncoder().encodeToString(bytes.toByteArray())
          : CellText.of(value);
    }
    return value instanceof String text ? text : inCql(value, /* isNested= */ false);
  }

  /**
   * cqlsh takes a set or a tuple in square brackets too, and loses a time of day that follows a T.
   */
  private static String inCql(@Nullable Object value, boolean isNested) {
    if (value instanceof List<?> list) {
      return list.stream().map(each -> inCql(each, true)).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(each -> inCql(each.getKey(), true) + ": " + inCql(each.getValue(), true))
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Instant || value instanceof DateTime) {
      String time = CQLSH_TIME.format(Values.as(value, Instant.class));
      return isNested ? Values.toLiteral(time) : time;
    }
    return value == null || isNested ? Values.toLiteral(value) : Values.toText(value);
  }

  @Override
  public void finish() {}
}
