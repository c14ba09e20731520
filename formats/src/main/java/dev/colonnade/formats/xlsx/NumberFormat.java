package dev.colonnade.formats.xlsx;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the format of a cell tells of its number. It never changes the number.
 *
 * @param isElapsed whether it counts hours, minutes or seconds without end, as [h]:mm does
 * @param codeDigits the width of a padded code, such as 007; else 0
 */
record NumberFormat(
    boolean hasDate, boolean hasTime, boolean isElapsed, boolean isPercent, int codeDigits) {
  static final NumberFormat GENERAL = new NumberFormat(false, false, false, false, 0);

  /** Literal text, padding, colours, conditions and locales; but not [h]. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?!(?:h+|m+|s+)])[^]]*]|general");

  private static final Pattern FRACTION_OF_SECOND = Pattern.compile("(?<=s]?)[.,]0+");

  /**
   * Reads the format of each style. Tables and conditions have formats too, with ids of their own.
   */
  static List<NumberFormat> ofStyles(XmlPart xml) {
    Map<Integer, NumberFormat> byId = new HashMap<>();
    List<Integer> ids = new ArrayList<>();
    String section = "";
    while (xml.next()) {
      if (xml.depth() == 2) {
        section = xml.name();
      } else if (section.equals("numFmts") && xml.name().equals("numFmt")) {
        byId.put(xml.count("numFmtId", -1), of(xml.attribute("formatCode")));
      } else if (section.equals("cellXfs") && xml.name().equals("xf")) {
        ids.add(xml.count("numFmtId", 0));
      }
    }
    return ids.stream().map(id -> byId.computeIfAbsent(id, each -> of(builtIn(each)))).toList();
  }

  /**
   * Returns a code like the one that ECMA-376, part 1, 18.8.30 implies. From 27 on they are Asian.
   */
  private static String builtIn(int id) {
    return switch (id) {
      case 9, 10, 67, 68 -> "0%";
      case 14,
          15,
          16,
          17,
          27,
          28,
          29,
          30,
          31,
          34,
          35,
          36,
          50,
          51,
          52,
          53,
          54,
          55,
          56,
          57,
          58,
          71,
          72,
          73,
          74,
          81 ->
          "ymd";
      case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> "h:mm:ss";
      case 22, 77 -> "ymd h:mm";
      case 46, 79 -> "[h]:mm:ss";
      default -> "";
    };
  }

  private static NumberFormat of(String code) {
    String bare =
        DECORATION.matcher(Ascii.toLowerCase(code)).replaceAll("").replaceAll("am/pm|a/p", "h");
    String plain =
        FRACTION_OF_SECOND.matcher(Splitter.on(';').splitToList(bare).get(0)).replaceAll("");
    if (CharMatcher.anyOf("0#?").matchesAnyOf(plain)) {
      int zeros =
          CharMatcher.anyOf("#?.,/e%").matchesAnyOf(plain) ? 0 : CharMatcher.is('0').countIn(plain);
      return new NumberFormat(false, false, false, plain.contains("%"), zeros);
    }
    boolean isElapsed = plain.contains("[");
    boolean hasTime = isElapsed || CharMatcher.anyOf("hs").matchesAnyOf(plain);
    boolean hasDate = !isElapsed && CharMatcher.anyOf(hasTime ? "yd" : "ymd").matchesAnyOf(plain);
    return new NumberFormat(hasDate, hasTime, isElapsed, false, 0);
  }

  boolean isTemporal() {
    return hasDate || hasTime;
  }
}
