package dev.colonnade.internal.text;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** The phrases that messages share. */
public final class Wording {
  private static final int LONGEST_QUOTE = 80;
  private static final int MOST_CHOICES = 12;

  private Wording() {}

  /** Returns "1 record" or "1,200 records". */
  public static String count(long n, String noun) {
    return count(n, noun, noun + "s");
  }

  /** Returns a number with its noun, whose plural is not just an s. */
  public static String count(long n, String one, String many) {
    return number(n) + " " + (n == 1 ? one : many);
  }

  /** Returns {@code n} with commas between its thousands. */
  public static String number(long n) {
    StringBuilder digits = new StringBuilder(Long.toString(n));
    for (int i = digits.length() - 3; i > (n < 0 ? 1 : 0); i -= 3) {
      digits.insert(i, ',');
    }
    return digits.toString();
  }

  /** Returns the items with commas between them. */
  public static String list(Iterable<?> items) {
    return Joiner.on(", ").join(items);
  }

  /** Shortens a user's text and makes its control characters visible, for use in a message. */
  public static String excerpt(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_QUOTE
        ? visible(text)
        : visible(text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE))) + "…";
  }

  /** Replaces the characters that a terminal would obey with escapes. */
  public static String visible(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> out.append("\\n");
        case '\r' -> out.append("\\r");
        case '\t' -> out.append("\\t");
        default -> out.append(Character.isISOControl(c) ? String.format("\\u%04x", (int) c) : c);
      }
    }
    return out.toString();
  }

  /** Returns how many columns of a terminal {@code text} takes: two for 成, none for an accent. */
  public static int width(String text) {
    return text.codePoints().map(Wording::width).sum();
  }

  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    int shape = UCharacter.getIntPropertyValue(c, UProperty.EAST_ASIAN_WIDTH);
    return shape == UCharacter.EastAsianWidth.WIDE || shape == UCharacter.EastAsianWidth.FULLWIDTH
        ? 2
        : 1;
  }

  /** Advice for an unknown name: the nearest known one, or else the choice. */
  public static String suggest(String written, Collection<?> known) {
    String more = known.size() > MOST_CHOICES ? ", …" : "";
    return suggest(
        written,
        known,
        known.isEmpty()
            ? "there are none yet"
            : "choose one of: " + list(Iterables.limit(known, MOST_CHOICES)) + more);
  }

  /** Suggests the known name that is closest, or says {@code otherwise} if none is near. */
  public static String suggest(String written, Collection<?> known, String otherwise) {
    return closest(written, known).map(name -> "did you mean '" + name + "'?").orElse(otherwise);
  }

  /** Returns the known name that {@code written} is most likely a slip for, if any is near. */
  public static Optional<String> closest(String written, Collection<?> known) {
    String folded = written.toLowerCase(Locale.ROOT);
    String best = null;
    int least = 1 + Math.max(1, Math.min(3, (folded.length() + 1) / 3));
    for (Object each : known) {
      String name = each.toString();
      if (Math.abs(name.length() - folded.length()) < least) {
        int distance = distance(folded, name.toLowerCase(Locale.ROOT));
        if (distance < least && distance < name.length()) {
          least = distance;
          best = name;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Says why a file could not be read or written, without Java's class names. */
  public static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    } else if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text";
    }
    String reason = e instanceof FileSystemException file ? file.getReason() : e.getMessage();
    return reason == null ? "input/output error" : reason.toLowerCase(Locale.ROOT);
  }

  /** Edit distance, in which swapping two neighbours is one slip. */
  private static int distance(String a, String b) {
    int[][] d = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          d[i][j] = i + j;
          continue;
        }
        int replace = d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        d[i][j] = Math.min(replace, 1 + Math.min(d[i - 1][j], d[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      }
    }
    return d[a.length()][b.length()];
  }
}
