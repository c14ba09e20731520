package dev.colonnade.internal.text;

import java.util.Optional;
import java.util.regex.Pattern;

/** The names of the fields that the store adds to tell the results of a view apart. */
public final class HiddenNames {
  private static final String OR_NULL = " or null)";
  private static final Pattern NUMBERED = Pattern.compile("\\(key \\d+\\)");

  private HiddenNames() {}

  /** Returns the name of a key that the SELECT leaves out. */
  public static String key(int number) {
    return "(key " + number + ")";
  }

  /** Returns the name of a field's twin, which stands for it in a key, where a null cannot be. */
  public static String twinOf(String field) {
    return "(" + field + OR_NULL;
  }

  /** Returns the field whose {@linkplain #twinOf twin} has this name, if it is that of one. */
  public static Optional<String> originalOf(String name) {
    return name.startsWith("(") && name.endsWith(OR_NULL) && name.length() > OR_NULL.length() + 1
        ? Optional.of(name.substring(1, name.length() - OR_NULL.length()))
        : Optional.empty();
  }

  /** Returns whether a name is one of these. */
  public static boolean contains(String name) {
    return name.startsWith("(")
        && (NUMBERED.matcher(name).matches() || originalOf(name).isPresent());
  }
}
