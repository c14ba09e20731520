package dev.colonnade.formats.cells;

/**
 * What the text of a cell looks like, where no type is declared for it. Among numbers, and among
 * dates, the type of a later shape holds the earlier ones.
 */
public enum CellShape {
  WHOLE,

  /** A whole number beyond 64 bits. */
  LARGE,
  FRACTION,

  /** A number that no decimal holds. */
  FLOATING,

  /** A number with a unit that no option names. */
  MEASURE,

  /** Digits that would not come back as they are written, such as 007. */
  CODE,
  BOOLEAN,
  DATE,
  TIMESTAMP,
  /** A date and a time to less than a millisecond. */
  FINE_TIMESTAMP,
  TIME_OF_DAY,
  /** A duration that is no time of day, such as 32:15:00, 59:58 or PT2H. */
  ELAPSED,
  UUID,
  ARRAY,
  MAP,
  TEXT;

  boolean isNumber() {
    return compareTo(FLOATING) <= 0;
  }

  boolean hasDate() {
    return this == DATE || this == TIMESTAMP || this == FINE_TIMESTAMP;
  }

  boolean isClock() {
    return this == TIME_OF_DAY || this == ELAPSED;
  }
}
