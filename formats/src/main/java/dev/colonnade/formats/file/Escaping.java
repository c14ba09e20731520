package dev.colonnade.formats.file;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How delimited text has a quote, a delimiter or a line break inside a cell. */
public enum Escaping {
  /** As in RFC 4180: the cell is in quotes, and its own are written twice. */
  DOUBLING,

  /** A backslash before a quote, a delimiter, a line break or another backslash. */
  BACKSLASH,

  /** As cqlsh's COPY TO has it: {@link #BACKSLASH}, over text that has {@code \n} and the like. */
  TWICE,

  /** As dsbulk has it: a backslash before a quote or another backslash, in a cell with quotes. */
  WITHIN_QUOTES;

  /**
   * The first of the characters that hide an escaped one from the CSV library. Each is the second
   * half of a surrogate pair, which no text has after a backslash.
   */
  private static final char STAND_IN = '\uDC00';

  private static final Pattern INNER = Pattern.compile("\\\\([\\\\nrt]|x\\p{XDigit}{2})");

  /** Reads the option {@code escape}. */
  static Escaping named(String text, boolean isExport) {
    if (text.equals("\\\\") && !isExport) {
      return TWICE;
    } else if (!text.equals("\\") && !text.equals("\"")) {
      throw new InvalidInputException(
          "escape cannot be " + Values.describe(text),
          "write '\\', or '\"' for quotes that are written twice");
    }
    return text.equals("\\") ? BACKSLASH : DOUBLING;
  }

  /** Returns a cell in quotes. */
  public String quote(String text) {
    return '"'
        + (this == DOUBLING
            ? text.replace("\"", "\"\"")
            : text.replace("\\", "\\\\").replace("\"", "\\\""))
        + '"';
  }

  private String hidden(char delimiter) {
    return this == WITHIN_QUOTES ? "\"" : "\"\r\n" + delimiter;
  }

  /** Returns the text with a stand-in for each escaped character that would end a cell. */
  public Reader hide(Reader in, char delimiter) {
    if (this == DOUBLING) {
      return in;
    }
    String hidden = hidden(delimiter);
    return new Reader() {
      private boolean isEscaped;

      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        for (int i = offset; i < offset + count; i++) {
          if (isEscaped && hidden.indexOf(buffer[i]) >= 0) {
            buffer[i] = (char) (STAND_IN + hidden.indexOf(buffer[i]));
          }
          isEscaped = !isEscaped && buffer[i] == '\\';
        }
        return count;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  /** Returns what a cell of {@link #hide} means. A backslash that escapes nothing stays. */
  public String reveal(String cell, boolean isQuoted, char delimiter) {
    if (this == DOUBLING || cell.indexOf('\\') < 0) {
      return cell;
    }
    String hidden = hidden(delimiter);
    StringBuilder text = new StringBuilder(cell.length());
    for (int i = 0; i < cell.length(); i++) {
      char next = cell.charAt(i) == '\\' && i + 1 < cell.length() ? cell.charAt(i + 1) : ' ';
      if (next >= STAND_IN && next < STAND_IN + hidden.length()) {
        text.append(hidden.charAt(cell.charAt(++i) - STAND_IN));
      } else {
        text.append(cell.charAt(next == '\\' && (isQuoted || this != WITHIN_QUOTES) ? ++i : i));
      }
    }
    return this == TWICE
        ? INNER
            .matcher(text)
            .replaceAll(each -> Matcher.quoteReplacement(innerMeaning(each.group(1))))
        : text.toString();
  }

  private static String innerMeaning(String code) {
    return switch (code.charAt(0)) {
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'x' -> Character.toString(Integer.parseInt(code.substring(1), 16));
      default -> code;
    };
  }

  /**
   * Returns whether text that was unescaped once has backslashes, all of which could be escapes.
   */
  public static boolean couldBeEscapedTwice(String text) {
    return text.indexOf('\\') >= 0 && INNER.matcher(text).replaceAll("").indexOf('\\') < 0;
  }
}
