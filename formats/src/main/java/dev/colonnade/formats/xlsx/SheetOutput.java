package dev.colonnade.formats.xlsx;

import com.google.common.collect.Range;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.text.CellText;
import dev.colonnade.formats.text.RecordOutput;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** A workbook of one sheet. Text is written as text, so none of it is ever run as a formula. */
public final class SheetOutput implements RecordOutput {
  /** A workbook names the program that saved it last. */
  static final String APPLICATION = "Colonnade";

  private static final int MOST_ROWS = 1 << 20;

  private static final int LONGEST_TEXT = 32_767;
  private static final int ROWS_HELD = 1000;
  private static final int COLUMN_WIDTH = 22;

  /** Before this day spreadsheets do not agree on the calendar. */
  private static final Range<LocalDate> CALENDAR =
      Range.closed(LocalDate.of(1900, 3, 1), LocalDate.of(9999, 12, 31));

  private final Workbook workbook;
  private final Worksheet sheet;
  private final List<Kind> kinds;
  private int row;

  /** With no {@code headings} there is no header row. */
  public SheetOutput(String name, List<String> headings, List<Kind> kinds, OutputStream out) {
    if (kinds.size() > CellRange.MOST_COLUMNS) {
      throw tooLarge(Wording.count(CellRange.MOST_COLUMNS, "column"));
    }
    this.kinds = kinds;
    this.workbook = new Workbook(out, APPLICATION, null);
    this.sheet = workbook.newWorksheet(name);
    for (int column = 0; column < kinds.size(); column++) {
      sheet.width(column, COLUMN_WIDTH);
    }
    for (int column = 0; column < headings.size(); column++) {
      writeText(column, headings.get(column));
      sheet.style(0, column).bold().set();
    }
    row = headings.isEmpty() ? 0 : 1;
  }

  private static InvalidInputException tooLarge(String limit) {
    return new InvalidInputException("a sheet holds at most " + limit, "write CSV");
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    if (row == MOST_ROWS) {
      throw tooLarge(Wording.count(MOST_ROWS, "row"));
    }
    for (int column = 0; column < record.size(); column++) {
      Object value = record.get(column);
      if (value != null && (kinds.get(column).isDynamic() || !writeTyped(column, value))) {
        writeText(column, CellText.exactly(value, kinds.get(column)));
      }
    }
    if (++row % ROWS_HELD == 0) {
      sheet.flush();
    }
  }

  /** Returns false if a spreadsheet has no type that holds the value. */
  private boolean writeTyped(int column, Object value) {
    if (value instanceof Boolean truth) {
      sheet.value(row, column, truth);
    } else if (value instanceof Long whole
        && BigDecimal.valueOf(whole).precision() <= CellDecoder.EXACT_DIGITS) {
      sheet.value(row, column, whole);
    } else if (value instanceof BigDecimal decimal
        && decimal.scale() >= 0
        && decimal.precision() <= CellDecoder.EXACT_DIGITS
        && decimal.scale() <= 38) {
      sheet.value(row, column, decimal);
      if (decimal.stripTrailingZeros().scale() < decimal.scale() && decimal.scale() > 0) {
        sheet.style(row, column).format("0." + "0".repeat(decimal.scale())).set();
      }
    } else if ((value instanceof Double || value instanceof Float)
        && Double.isFinite(((Number) value).doubleValue())
        && !value.toString().equals("-0.0")) {
      sheet.value(row, column, new BigDecimal(value.toString()));
    } else if (value instanceof LocalDate day && CALENDAR.contains(day)) {
      sheet.value(row, column, day);
      sheet.style(row, column).format("yyyy-mm-dd").set();
    } else if (value instanceof Instant time
        && CALENDAR.contains(LocalDate.ofInstant(time, ZoneOffset.UTC))) {
      sheet.value(row, column, LocalDateTime.ofInstant(time, ZoneOffset.UTC));
      sheet
          .style(row, column)
          .format(
              time.toEpochMilli() % 1000 == 0 ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd hh:mm:ss.000")
          .set();
    } else {
      return false;
    }
    return true;
  }

  private void writeText(int column, String text) {
    if (text.length() > LONGEST_TEXT) {
      throw tooLarge(Wording.count(LONGEST_TEXT, "character") + " in a cell");
    }
    // The library keeps shared strings in memory, but only they keep the spaces at their ends.
    if (text.equals(text.trim())) {
      sheet.inlineString(row, column, SheetText.encode(text));
    } else {
      sheet.value(row, column, SheetText.encode(text));
    }
  }

  @Override
  public void finish() throws IOException {
    workbook.finish();
  }
}
