package dev.colonnade.internal.expression;

import com.google.common.primitives.ImmutableIntArray;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of LIKE: {@code %} is any text, and {@code _} any one character. Case counts.
 * Immutable.
 */
public final class LikePattern {
  private static final int ANY_TEXT = -1;
  private static final int ANY_CHARACTER = -2;

  private final ImmutableIntArray items;

  /** The text before, between and after each {@code %}; null if there is a {@code _}. */
  private final String @Nullable [] pieces;

  /** Takes what {@link #items} gave. */
  public LikePattern(ImmutableIntArray items) {
    this.items = items;
    this.pieces = items.contains(ANY_CHARACTER) ? null : piecesOf(items);
  }

  private static String[] piecesOf(ImmutableIntArray items) {
    List<String> pieces = new ArrayList<>();
    for (int start = 0, end = 0; end <= items.length(); end++) {
      if (end == items.length() || items.get(end) == ANY_TEXT) {
        pieces.add(new String(items.subArray(start, end).toArray(), 0, end - start));
        start = end + 1;
      }
    }
    return pieces.toArray(String[]::new);
  }

  /** Returns its code points, with a negative number for each wildcard. */
  public ImmutableIntArray items() {
    return items;
  }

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

  /** Returns the pattern that matches {@linkplain #fold(String) folded} text, in any case. */
  LikePattern folded() {
    return new LikePattern(
        ImmutableIntArray.copyOf(items.stream().map(item -> item < 0 ? item : fold(item))));
  }

  /** Returns text in one case. Each character stays one, so that {@code _} still matches it. */
  static String fold(String text) {
    int[] folded = text.codePoints().map(LikePattern::fold).toArray();
    return new String(folded, 0, folded.length);
  }

  private static int fold(int character) {
    return Character.toLowerCase(Character.toUpperCase(character));
  }

  boolean matches(String text) {
    if (pieces == null) {
      return matchesByCharacter(text);
    } else if (pieces.length == 1) {
      return text.equals(pieces[0]);
    }
    int at = text.startsWith(pieces[0]) ? pieces[0].length() : -1;
    for (int i = 1; at >= 0 && i < pieces.length - 1; i++) {
      int found = text.indexOf(pieces[i], at);
      at = found < 0 ? -1 : found + pieces[i].length();
    }
    String last = pieces[pieces.length - 1];
    return at >= 0 && at + last.length() <= text.length() && text.endsWith(last);
  }

  /**
   * On a mismatch only the last {@code %} need take more, so the time is at most the product of the
   * lengths.
   */
  private boolean matchesByCharacter(String text) {
    int item = 0;
    int retryItem = -1;
    int retryAt = 0;
    for (int at = 0; at < text.length(); ) {
      int character = text.codePointAt(at);
      if (item < items.length() && items.get(item) == ANY_TEXT) {
        retryItem = ++item;
        retryAt = at;
      } else if (item < items.length()
          && (items.get(item) == ANY_CHARACTER || items.get(item) == character)) {
        item++;
        at += Character.charCount(character);
      } else if (retryItem < 0) {
        return false;
      } else {
        item = retryItem;
        retryAt += Character.charCount(text.codePointAt(retryAt));
        at = retryAt;
      }
    }
    while (item < items.length() && items.get(item) == ANY_TEXT) {
      item++;
    }
    return item == items.length();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LikePattern that && items.equals(that.items);
  }

  @Override
  public int hashCode() {
    return items.hashCode();
  }
}
