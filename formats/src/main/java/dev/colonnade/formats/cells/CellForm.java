package dev.colonnade.formats.cells;

/** What a file says of a cell, and so how literally its text is taken. */
public enum CellForm {
  /** It is trimmed, and may stand for null. */
  BARE,
  /** Text keeps its spaces, and may be empty. */
  QUOTED,
  /** A program wrote it: also, a point is the decimal mark, and an apostrophe guards no formula. */
  EXACT,
  /** Typed into a sheet as text. It is trimmed, and is text unless its field has another type. */
  TEXT,
  /** Text in a sheet that Colonnade wrote, which is taken as it stands. */
  EXACT_TEXT,
  /** An error in a sheet, which is no value of any type. */
  ERROR;

  public boolean isQuoted() {
    return this == QUOTED || isExact();
  }

  public boolean isExact() {
    return this == EXACT || this == EXACT_TEXT;
  }

  boolean isText() {
    return this == TEXT || this == EXACT_TEXT;
  }
}
