package dev.colonnade.internal.expression;

import com.google.common.primitives.ImmutableIntArray;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of LIKE: {@code %} is any text, and {@code _} any one character. Case counts.
 * Immutable.
 */
public record LikePattern(ImmutableIntArray items) {
  private static final int ANY_TEXT = -1;
  private static final int ANY_CHARACTER = -2;

  static LikePattern parse(String pattern, @Nullable String escape) {
    if (escape != null && escape.codePointCount(0, escape.length()) != 1) {
      throw new InvalidInputException("ESCAPE takes one character, not " + Values.describe(escape));
    }
    int[] written = pattern.codePoints().toArray();
    ImmutableIntArray.Builder items = ImmutableIntArray.builder();
    for (int i = 0; i < written.length; i++) {
      if (escape == null || written[i] != escape.codePointAt(0)) {
        items.add(written[i] == '%' ? ANY_TEXT : written[i] == '_' ? ANY_CHARACTER : written[i]);
      } else if (++i < written.length) {
        items.add(written[i]);
      } else {
        throw new InvalidInputException(
            "the pattern " + Values.describe(pattern) + " ends in its escape character",
            "write that twice to match it");
      }
    }
    return new LikePattern(items.build());
  }

  /** Returns the text before the first wildcard, with which all that matches starts. */
  public String prefix() {
    int[] plain = items.stream().takeWhile(item -> item >= 0).toArray();
    return new String(plain, 0, plain.length);
  }

  /** Returns whether all that starts with the {@link #prefix} matches. */
  public boolean isPrefix() {
    return items.stream().dropWhile(item -> item >= 0).allMatch(item -> item == ANY_TEXT)
        && items.contains(ANY_TEXT);
  }

  /**
   * On a mismatch only the last {@code %} need take more, so the time is at most the product of the
   * lengths.
   */
  boolean matches(String value) {
    int[] text = value.codePoints().toArray();
    int item = 0;
    int retryItem = -1;
    int retryAt = 0;
    for (int at = 0; at < text.length; ) {
      if (item < items.length() && items.get(item) == ANY_TEXT) {
        retryItem = ++item;
        retryAt = at;
      } else if (item < items.length()
          && (items.get(item) == ANY_CHARACTER || items.get(item) == text[at])) {
        item++;
        at++;
      } else if (retryItem < 0) {
        return false;
      } else {
        item = retryItem;
        at = ++retryAt;
      }
    }
    return items.subArray(item, items.length()).stream().allMatch(rest -> rest == ANY_TEXT);
  }
}
