package dev.colonnade.formats.xlsx;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.colonnade.values.Values;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rectangle of cells, such as B2:D9. Rows count from 1, and columns from 0. */
public record CellRange(int firstRow, int firstColumn, int lastRow, int lastColumn) {
  static final int MOST_COLUMNS = 1 << 14;

  private static final Pattern TEXT =
      Pattern.compile("([A-Z]{1,3})(\\d{1,7})(?::([A-Z]{1,3})(\\d{1,7}))?");

  /** Reads the attribute {@code ref} of the current element. */
  static CellRange in(XmlPart xml) {
    Matcher parts = TEXT.matcher(xml.attribute("ref").replace("$", ""));
    if (!parts.matches()) {
      throw xml.damaged("has the range " + Values.describe(xml.attribute("ref")));
    }
    int end = parts.group(3) == null ? 1 : 3;
    int[] rows = {Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(end + 1))};
    int[] columns = {columnOf(parts.group(1)), columnOf(parts.group(end))};
    return new CellRange(Ints.min(rows), Ints.min(columns), Ints.max(rows), Ints.max(columns));
  }

  /** Returns the column of an address such as B2, or -1 if it has none. */
  static int columnOf(String address) {
    int column = 0;
    for (int i = 0; i < Math.min(4, address.length()) && address.charAt(i) >= 'A'; i++) {
      column = column * 26 + Ascii.toUpperCase(address.charAt(i)) - 'A' + 1;
    }
    return column - 1;
  }

  /** Returns an address such as B2. */
  public static String addressOf(int row, int column) {
    return lettersOf(column) + row;
  }

  private static String lettersOf(int column) {
    return (column < 26 ? "" : lettersOf(column / 26 - 1)) + (char) ('A' + column % 26);
  }

  /** Returns whether a cell is in it. */
  public boolean contains(int row, int column) {
    return firstRow <= row && row <= lastRow && firstColumn <= column && column <= lastColumn;
  }

  @Override
  public String toString() {
    return addressOf(firstRow, firstColumn) + ":" + addressOf(lastRow, lastColumn);
  }
}
