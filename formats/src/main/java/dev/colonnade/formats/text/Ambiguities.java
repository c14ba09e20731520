package dev.colonnade.formats.text;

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

  private static final Pattern CAPTION =
      Pattern.compile(
          "(?iu)(points?( possible)?|possible points|(max(imum|\\.)?|total)"
              + " (points?|marks?|scores?|grades?)|out of|weight(s|ing)?|(due )?date|manual"
              + " posting|muted|coeff?|coefficients?|barème|pondération|note"
              + " sur|gewichtung|punkte|peso)\\.? ?(\\(%\\))?:?");

  /** It starts with a mark, has a label, or is a sentence. */
  private static final Pattern NOTE =
      Pattern.compile("(?s)[*(†‡©¹²³].*|[^:]*\\p{L} ?: .*|(?:\\S++ ++){4}\\S.*");

  private Ambiguities() {}

  /** Returns whether it reads like a note under a table, if nothing else is on its line. */
  public static boolean isNote(String text) {
    return NOTE.matcher(text).matches();
  }

  /** Returns whether it is what a gradebook calls a line that says something of each test. */
  public static boolean isCaption(String text) {
    return CAPTION.matcher(text).matches();
  }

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

  /** Returns whether an export has to put it in quotes. */
  public static boolean needsQuotes(String text) {
    return isEscapedNull(text)
        || isMissingValue(text)
        || isCapitalizedSummary(text)
        || (!text.isEmpty() && Character.isUpperCase(text.charAt(0)) && isCaption(text));
  }
}
