package dev.colonnade.internal.expression;

import static dev.colonnade.internal.expression.Operator.function;
import static dev.colonnade.internal.expression.Parameter.SINGLE;
import static dev.colonnade.internal.expression.Parameter.TEXT;
import static dev.colonnade.internal.expression.Parameter.WHOLE;

import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Operator.Nulls;
import dev.colonnade.values.Values;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The functions of text, as PostgreSQL has them. A character is a code point, the first is at
 * position 1, and a collation plays no part.
 */
public final class TextFunctions {
  private static final int LONGEST = 10_000_000;

  static final List<Operator> ALL =
      List.of(
          function("lower(text)", TEXT).gives(Types.TEXT, a -> a.text(0).toLowerCase(Locale.ROOT)),
          function("upper(text)", TEXT).gives(Types.TEXT, a -> a.text(0).toUpperCase(Locale.ROOT)),
          function("initcap(text)", TEXT).gives(Types.TEXT, a -> capitalize(a.text(0))),
          function("length(text)", TEXT)
              .alias("char_length", "character_length")
              .gives(Types.INTEGER, a -> length(a.text(0))),
          function("octet_length(text)", TEXT)
              .gives(Types.INTEGER, a -> (long) Utf8.encodedLength(a.text(0))),
          function("substring(text, start [, length])", TEXT, WHOLE, WHOLE)
              .alias("substr")
              .gives(Types.TEXT, TextFunctions::substring),
          function("left(text, length)", TEXT, WHOLE)
              .gives(Types.TEXT, a -> slice(a.text(0), 0, kept(a))),
          function("right(text, length)", TEXT, WHOLE)
              .gives(
                  Types.TEXT, a -> slice(a.text(0), length(a.text(0)) - kept(a), Long.MAX_VALUE)),
          function("trim(text [, characters])", TEXT, TEXT)
              .alias("btrim")
              .gives(Types.TEXT, a -> trimEnd(trimStart(a.text(0), a), a)),
          function("ltrim(text [, characters])", TEXT, TEXT)
              .gives(Types.TEXT, a -> trimStart(a.text(0), a)),
          function("rtrim(text [, characters])", TEXT, TEXT)
              .gives(Types.TEXT, a -> trimEnd(a.text(0), a)),
          function("lpad(text, length [, fill])", TEXT, WHOLE, TEXT)
              .gives(Types.TEXT, a -> padding(a) + slice(a.text(0), 0, a.whole(1))),
          function("rpad(text, length [, fill])", TEXT, WHOLE, TEXT)
              .gives(Types.TEXT, a -> slice(a.text(0), 0, a.whole(1)) + padding(a)),
          function("strpos(text, part)", TEXT, TEXT)
              .alias("instr")
              .gives(Types.INTEGER, a -> position(a.text(1), a.text(0))),
          function("position(part IN text)", TEXT, TEXT)
              .gives(Types.INTEGER, a -> position(a.text(0), a.text(1))),
          function("starts_with(text, prefix)", TEXT, TEXT)
              .gives(Types.BOOLEAN, a -> a.text(0).startsWith(a.text(1))),
          function("ends_with(text, suffix)", TEXT, TEXT)
              .gives(Types.BOOLEAN, a -> a.text(0).endsWith(a.text(1))),
          function("replace(text, old, new)", TEXT, TEXT, TEXT)
              .gives(Types.TEXT, a -> join(a.text(2), split(a.text(0), a.text(1)))),
          function("split_part(text, separator, n)", TEXT, TEXT, WHOLE)
              .gives(Types.TEXT, TextFunctions::splitPart),
          function("concat(value, …)", SINGLE)
              .storedAs("CONCAT_KNOWN")
              .nulls(Nulls.NEVER)
              .gives(Types.TEXT, a -> join("", a.all())),
          function("concat_ws(separator, value, …)", TEXT, SINGLE)
              .nulls(Nulls.ONLY_IF_ANY)
              .gives(
                  Types.TEXT,
                  a -> a.all().get(0) == null ? null : join(a.text(0), Iterables.skip(a.all(), 1))),
          function("reverse(text)", TEXT)
              .gives(Types.TEXT, a -> new StringBuilder(a.text(0)).reverse().toString()),
          function("repeat(text, times)", TEXT, WHOLE)
              .gives(Types.TEXT, a -> repeat(a.text(0), a.whole(1))),
          function("ascii(text)", TEXT)
              .gives(Types.INTEGER, a -> a.text(0).isEmpty() ? 0L : a.text(0).codePointAt(0)),
          function("chr(code)", WHOLE).gives(Types.TEXT, a -> character(a.whole(0))));

  private TextFunctions() {}

  /**
   * Returns the text of the values that are not null, with a separator between each two.
   *
   * @throws InvalidInputException if that is longer than computed text may be
   */
  public static String join(String separator, Iterable<? extends @Nullable Object> values) {
    StringBuilder joined = new StringBuilder();
    String before = "";
    for (Object value : values) {
      if (value != null) {
        checkLength(joined.append(before).append(Values.toText(value)).length());
        before = separator;
      }
    }
    return joined.toString();
  }

  private static void checkLength(long length) {
    if (length > LONGEST) {
      throw new InvalidInputException(
          String.format(Locale.ROOT, "the text would be longer than %,d characters", LONGEST));
    }
  }

  private static long length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** Returns the characters from one offset up to another, as far as there are any. */
  private static String slice(String text, long from, long to) {
    long start = Math.max(0, from);
    long end = Math.min(length(text), to);
    return start >= end
        ? ""
        : text.substring(
            text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
  }

  private static String substring(Arguments a) {
    if (a.has(2) && a.whole(2) < 0) {
      throw new InvalidInputException("a substring cannot have the length " + a.whole(2));
    }
    long from = LongMath.saturatedSubtract(a.whole(1), 1);
    return slice(
        a.text(0), from, a.has(2) ? LongMath.saturatedAdd(from, a.whole(2)) : Long.MAX_VALUE);
  }

  /** A negative length keeps all but that many characters. */
  private static long kept(Arguments a) {
    return a.whole(1) < 0 ? Math.max(0, length(a.text(0)) + a.whole(1)) : a.whole(1);
  }

  private static boolean isTrimmed(int character, Arguments a) {
    return a.has(1) ? a.text(1).indexOf(character) >= 0 : character == ' ';
  }

  private static String trimStart(String text, Arguments a) {
    int start = 0;
    while (start < text.length() && isTrimmed(text.codePointAt(start), a)) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  private static String trimEnd(String text, Arguments a) {
    int end = text.length();
    while (end > 0 && isTrimmed(text.codePointBefore(end), a)) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  private static String padding(Arguments a) {
    String fill = a.has(2) ? a.text(2) : " ";
    long missing = Math.max(0, a.whole(1)) - length(a.text(0));
    return fill.isEmpty() || missing <= 0
        ? ""
        : repeat(fill, missing / length(fill)) + slice(fill, 0, missing % length(fill));
  }

  private static String repeat(String text, long times) {
    checkLength(LongMath.saturatedMultiply(text.length(), times));
    return text.repeat(Ints.saturatedCast(Math.max(0, times)));
  }

  private static long position(String part, String text) {
    int index = text.indexOf(part);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  private static Iterable<String> split(String text, String separator) {
    return separator.isEmpty() ? List.of(text) : Splitter.on(separator).split(text);
  }

  /** A negative number counts from the end. */
  private static String splitPart(Arguments a) {
    long n = a.whole(2);
    if (n == 0) {
      throw new InvalidInputException("split_part counts from 1, or from -1 at the end");
    }
    List<String> parts = ImmutableList.copyOf(split(a.text(0), a.text(1)));
    long index = n > 0 ? n - 1 : parts.size() + n;
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }

  private static String capitalize(String text) {
    StringBuilder result = new StringBuilder();
    boolean isInWord = false;
    for (int each : text.codePoints().toArray()) {
      result.appendCodePoint(isInWord ? Character.toLowerCase(each) : Character.toTitleCase(each));
      isInWord = Character.isLetterOrDigit(each);
    }
    return result.toString();
  }

  private static String character(long code) {
    int point = Ints.saturatedCast(code);
    if (!Character.isValidCodePoint(point) || Character.getType(point) == Character.SURROGATE) {
      throw new InvalidInputException("no character has the code " + code);
    }
    return Character.toString(point);
  }
}
