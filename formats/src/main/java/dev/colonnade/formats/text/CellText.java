package dev.colonnade.formats.text;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.json.Json;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value as the text of one cell. */
public final class CellText {
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d*+(?:\\.\\d++)?");
  private static final Pattern FORMULA_START = Pattern.compile("'*+[\\t\\r]|['\\s]*+[=+@-]");
  private static final Pattern JSON_START =
      Pattern.compile("\\s*+(?:[-\\d\"\\[{]|true|false|null)");

  private CellText() {}

  /** Returns text from which a field of this kind gets the very same value back. */
  public static String exactly(Object value, Kind kind) {
    boolean readsAsItself =
        value instanceof String text
            ? !kind.isDynamic() || text.equals(ofUndeclared(text))
            : !kind.isDynamic() && !Json.isStructured(value);
    return readsAsItself ? Values.toText(value) : Json.toText(value, /* tagged= */ true);
  }

  /** Reads a cell of {@code scalar} or {@code any}: as JSON if it is that, and else as text. */
  public static @Nullable Object ofUndeclared(String text) {
    try {
      Object value = JSON_START.matcher(text).lookingAt() ? Json.parse(text) : text;
      return value == null ? text : value;
    } catch (InvalidInputException e) {
      return text;
    }
  }

  /** Puts an apostrophe before text that a spreadsheet would run as a formula. */
  public static String guard(String text) {
    return needsGuard(text) ? "'" + text : text;
  }

  /** The reverse of {@link #guard}. */
  public static String unguard(String text) {
    return text.startsWith("'") && needsGuard(text.substring(1)) ? text.substring(1) : text;
  }

  private static boolean needsGuard(String text) {
    return !text.isEmpty()
        && text.charAt(0) <= '@'
        && FORMULA_START.matcher(text).lookingAt()
        && !NUMBER.matcher(text).matches();
  }
}
