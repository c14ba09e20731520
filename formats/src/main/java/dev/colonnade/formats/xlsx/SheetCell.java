package dev.colonnade.formats.xlsx;

/** What a cell stores. Columns count from 0. */
public record SheetCell(int column, Type type, String text) {
  /** The error that stands for the result of a formula, where the workbook has not saved one. */
  public static final String UNCALCULATED = "#UNCALCULATED";

  /** What the text of a cell is. */
  public enum Type {
    TEXT,
    /** A number with a point, a truth value, a date in ISO 8601, or a time as in 32:15:00. */
    VALUE,
    /** A number that the sheet shows in hundredths. */
    PERCENTAGE,
    /** The name of an error, such as #N/A. */
    ERROR
  }
}
