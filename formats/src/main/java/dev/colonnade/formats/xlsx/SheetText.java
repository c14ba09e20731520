package dev.colonnade.formats.xlsx;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text in a workbook, where {@code _x000D_} stands for a character that its XML would not keep. */
final class SheetText {
  private static final Pattern CODE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern UNSAFE =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

  private SheetText() {}

  static String encode(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(each -> String.format("_x%04X_", (int) each.group().charAt(0)));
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
}
