package dev.colonnade.cli;

import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;

/** Breaks text to a width in a terminal's columns. */
final class Wrapping {
  private Wrapping() {}

  /** Returns lines that hold all of the text, broken after a space where there is one. */
  static List<String> wrap(String text, int columns) {
    List<String> lines = new ArrayList<>();
    for (int start = 0; start < text.length(); ) {
      int end = endOfLine(text, start, columns);
      lines.add(text.substring(start, end));
      start = end;
    }
    return lines.isEmpty() ? List.of("") : lines;
  }

  /** An accent has no width, and so stays with its letter. */
  private static int endOfLine(String text, int start, int columns) {
    int used = 0;
    int afterSpace = 0;
    for (int i = start; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      used += Wording.width(Character.toString(text.codePointAt(i)));
      if (used > columns && i > start) {
        return afterSpace > 0 && text.charAt(i) != ' ' ? afterSpace : i;
      } else if (text.charAt(i) == ' ' && i > start) {
        afterSpace = i + 1;
      }
    }
    return text.length();
  }
}
