package dev.colonnade.formats.text;

import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins accents that are marks of their own to their letters (NFC), as a keyboard gives them. Text
 * in which nothing would be joined stays as it is.
 */
public final class Accents {
  /** A JSON object with this member, set to false, keeps its decomposed accents on import. */
  public static final String JSON_MEMBER = "$normalize";

  private static final char FIRST_MARK = '\u0300';

  private Accents() {}

  /** Returns text with its accents joined. */
  public static String compose(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_MARK) {
        String normal = Normalizer.normalize(text, Normalizer.Form.NFC);
        return normal.length() < text.length() ? normal : text;
      }
    }
    return text;
  }

  /** Returns a value with the accents of all its text joined, also inside lists and maps. */
  public static @Nullable Object composeAll(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Accents::composeAll).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> composed = new LinkedHashMap<>();
      map.forEach((key, each) -> composed.put(composeAll(key), composeAll(each)));
      // Keys that differ only in this way are all kept.
      return composed.size() == map.size() ? composed : map;
    }
    return value instanceof String text ? compose(text) : value;
  }

  /** Returns whether {@link #composeAll} would change a value. */
  public static boolean areDecomposed(@Nullable Object value) {
    return !Objects.equals(value, composeAll(value));
  }
}
