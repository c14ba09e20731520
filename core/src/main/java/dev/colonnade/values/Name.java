package dev.colonnade.values;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.text.Normalizer;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The name of a field, family or keyspace. Names ignore case and keep their spelling. */
public final class Name implements Comparable<Name> {
  private static final int MAX_LENGTH = 256;

  private final String spelling;
  private final String folded;

  private Name(String spelling) {
    this.spelling = spelling;
    // An accent typed as a mark of its own, as some systems do, is the same letter.
    this.folded = Normalizer.normalize(spelling.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
  }

  /**
   * Returns the name spelt so.
   *
   * @throws InvalidInputException if it is empty, too long or holds a control character
   */
  public static Name of(String spelling) {
    if (spelling.isEmpty() || spelling.length() > MAX_LENGTH) {
      throw new InvalidInputException("a name has from 1 to " + MAX_LENGTH + " characters");
    }
    if (spelling
        .codePoints()
        .anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
      throw new InvalidInputException(
          "the name '" + Wording.excerpt(spelling) + "' holds a character that cannot be printed");
    }
    return new Name(spelling);
  }

  /** As {@link #of}, for a name that is made up, and is cut short if need be. */
  public static Name abridged(String spelling) {
    return of(cut(spelling, MAX_LENGTH));
  }

  /** Makes up a name: the first of {@code stem}, {@code stem_2}, {@code stem_3}… that is free. */
  public static Name firstFree(String stem, Predicate<Name> isFree) {
    Name name = abridged(stem);
    for (int n = 2; !isFree.test(name); n++) {
      String suffix = "_" + n;
      name = of(cut(stem, MAX_LENGTH - suffix.length()) + suffix);
    }
    return name;
  }

  private static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
  }

  /** Returns the one spelling of all names that are equal to this. */
  public String folded() {
    return folded;
  }

  @Override
  public int compareTo(Name other) {
    return folded.compareTo(other.folded);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name that && folded.equals(that.folded);
  }

  @Override
  public int hashCode() {
    return folded.hashCode();
  }

  /** Returns the name as it was spelt. */
  @Override
  public String toString() {
    return spelling;
  }
}
