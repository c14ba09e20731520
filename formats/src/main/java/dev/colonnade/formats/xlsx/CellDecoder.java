package dev.colonnade.formats.xlsx;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the cells of one workbook store.
 *
 * @param formats that of each style
 * @param isUncalculated whether it asks to be calculated when it is opened. The programs that write
 *     formulas without computing them do so, and save a zero or nothing for each result.
 * @param isExport whether Colonnade wrote it, so that each digit of a number is meant
 */
record CellDecoder(
    SharedStrings strings,
    List<NumberFormat> formats,
    DateSystem dates,
    boolean isUncalculated,
    boolean isExport) {
  /** A double holds any decimal of this many digits. */
  static final int EXACT_DIGITS = 15;

  private static final int PLAIN_DIGITS = 38;
  private static final int LONGEST_NUMBER = 400;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** Reads the current element, to its end. Returns null for an empty cell. */
  @Nullable SheetCell read(XmlPart xml, int row, int column) {
    String type = xml.attribute("t");
    int style = xml.count("s", 0);
    boolean hasFormula = false;
    String saved = null;
    for (int depth = xml.depth(); xml.nextChild(depth); ) {
      switch (xml.name()) {
        case "f" -> hasFormula = true;
        case "v" -> saved = saved == null ? xml.text() : saved;
        case "is" -> saved = xml.richText();
        default -> {}
      }
    }
    boolean isText = type.equals("str") || type.equals("inlineStr");
    boolean isEmpty = saved == null || (!isText && saved.isBlank());
    String stored = isText ? Strings.nullToEmpty(saved) : Strings.nullToEmpty(saved).strip();
    if (hasFormula && (isEmpty || (isUncalculated && (stored.isEmpty() || stored.equals("0"))))) {
      return new SheetCell(column, SheetCell.Type.ERROR, SheetCell.UNCALCULATED);
    } else if (isEmpty) {
      return null;
    }
    NumberFormat format = Iterables.get(formats, Math.max(0, style), NumberFormat.GENERAL);
    try {
      return switch (type) {
        case "str", "inlineStr" -> text(column, stored);
        case "s" -> text(column, strings.get(Integer.parseInt(stored)));
        case "e" -> new SheetCell(column, SheetCell.Type.ERROR, stored);
        case "b" -> value(column, Boolean.toString(stored.equals("1") || stored.equals("true")));
        case "d" -> value(column, dates.ofIso(stored, format));
        default -> number(column, stored, format);
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw ZipParts.unreadable(
          "cell "
              + CellRange.addressOf(row, column)
              + " stores "
              + Values.describe(stored)
              + ", which is no value of its type");
    }
  }

  private static SheetCell text(int column, @Nullable String stored) {
    checkArgument(stored != null);
    return new SheetCell(column, SheetCell.Type.TEXT, SheetText.decode(stored));
  }

  private static SheetCell value(int column, String text) {
    return new SheetCell(column, SheetCell.Type.VALUE, text);
  }

  private SheetCell number(int column, String stored, NumberFormat format) {
    checkArgument(stored.length() <= LONGEST_NUMBER);
    String time = format.isTemporal() ? dates.ofSerial(Double.parseDouble(stored), format) : null;
    if (time != null) {
      return value(column, time);
    }
    BigDecimal number = decimalOf(stored);
    String text =
        Math.abs(number.precision() - number.scale()) > PLAIN_DIGITS
            ? number.toString()
            : number.toPlainString();
    return format.isPercent()
        ? new SheetCell(column, SheetCell.Type.PERCENTAGE, text)
        : value(
            column,
            text.length() < format.codeDigits() && DIGIT.matchesAllOf(text)
                ? Strings.padStart(text, format.codeDigits(), '0')
                : text);
  }

  /**
   * Returns the shortest decimal that gives the stored double: 9.96 for 9.960000000000001. A whole
   * number that is written out keeps its digits, as a program may have meant more than a double
   * has.
   */
  private BigDecimal decimalOf(String stored) {
    BigDecimal written = new BigDecimal(stored);
    if (isExport || written.scale() == 0) {
      return written;
    }
    // Before Java 19, Double.toString sometimes has a digit too many.
    return (written.precision() <= EXACT_DIGITS
            ? written
            : new BigDecimal(
                NumberOutput.toString(Double.parseDouble(stored), /* useFastWriter= */ true)))
        .stripTrailingZeros();
  }
}
