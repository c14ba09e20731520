package dev.colonnade.query.copy;

import static java.util.stream.Collectors.joining;

import dev.colonnade.query.text.Accents;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text in a workbook, where {@code _x000D_} stands for a character that its XML would not keep. */
final class SheetText {
  private static final Pattern CODE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern AT_EDGE =
      Pattern.compile("^(?:'|$|_x\\p{XDigit}{4}_)|_x\\p{XDigit}{4}_$");
  private static final Pattern UNSAFE =
      Pattern.compile(
          "[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})|\\A[\\h\\v]|[\\h\\v]\\z");

  private static final Pattern UNSAFE_OR_MARK =
      Pattern.compile(UNSAFE.pattern() + "|[\\p{M}\\u1160-\\u11FF]");

  private SheetText() {}

  /** A decomposed accent goes as a code too, which an import does not join to its letter. */
  static String encode(String text) {
    return (Accents.areDecomposed(text) ? UNSAFE_OR_MARK : UNSAFE)
        .matcher(text)
        .replaceAll(
            each ->
                each.group().chars().mapToObj(c -> String.format("_x%04X_", c)).collect(joining()));
  }

  static String decode(String stored) {
    return !stored.contains("_x")
        ? stored
        : CODE.matcher(stored)
            .replaceAll(
                each ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(each.group(1), 16))));
  }

  /** Returns whether stored text keeps the spaces and the apostrophe that typed text would lose. */
  static boolean isMeantAsIs(String stored) {
    return (stored.isEmpty() || stored.startsWith("'") || stored.contains("_x"))
        && AT_EDGE.matcher(stored).find();
  }
}
