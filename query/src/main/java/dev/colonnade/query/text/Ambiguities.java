package dev.colonnade.query.text;

import java.util.regex.Pattern;

/** Text that an import does not take at its word unless it is quoted, and that an export quotes. */
public final class Ambiguities {
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?iu)((class|course|grand|overall|sub)[ -]?)?"
              + "(totals?|totaux|sum|average|avg|mean|median|minimum|maximum|points possible"
              + "|moy|moyennes?|médiane|coeff?|coefficients?|barème"
              + "|summe|gesamt|durchschnitt|promedio)\\.?"
              + "( (de (la )?)?classe| générale?)? ?:?");

  private Ambiguities() {}

  /** Returns whether it is what a spreadsheet calls a line or column that sums up the others. */
  public static boolean isSummary(String text) {
    return SUMMARY.matcher(text).matches();
  }

  /** As {@link #isSummary}, but not for a plain word, which outside a gradebook is likely data. */
  public static boolean isCapitalizedSummary(String text) {
    return !text.isEmpty() && Character.isUpperCase(text.charAt(0)) && isSummary(text);
  }

  /** Returns whether it is what PostgreSQL and MySQL write for null. */
  public static boolean isEscapedNull(String text) {
    return text.equals("\\N");
  }

  /** Returns whether it is what R writes for null, which only its lack of quotes gives away. */
  public static boolean isMissingValue(String text) {
    return text.equals("NA");
  }

  static boolean needsQuotes(String text) {
    return isEscapedNull(text) || isMissingValue(text) || isCapitalizedSummary(text);
  }
}
