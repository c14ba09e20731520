package dev.colonnade.formats.cells;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an array of one dimension as PostgreSQL writes it: <code>{a,"b c",NULL}</code>. */
final class PostgresArrays {
  private static final Pattern ELEMENT =
      Pattern.compile(
          "\\G(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\"\\\\{},'\\s]++))(?:,(?!}\\z)|}\\z)",
          Pattern.DOTALL);

  private PostgresArrays() {}

  /** Returns the elements as text, or nothing if this is no such array. */
  static Optional<Object> parse(String text) {
    List<@Nullable String> elements = new ArrayList<>();
    Matcher element = ELEMENT.matcher(text).region(Math.min(1, text.length()), text.length());
    while (text.startsWith("{") && element.find()) {
      String quoted = element.group(1);
      elements.add(
          quoted != null
              ? quoted.replaceAll("(?s)\\\\(.)", "$1")
              : element.group(2).equals("NULL") ? null : element.group(2));
      if (element.end() == text.length() && text.endsWith("}")) {
        return Optional.of(elements);
      }
    }
    return Optional.empty();
  }
}
