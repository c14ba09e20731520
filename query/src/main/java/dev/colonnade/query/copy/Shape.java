package dev.colonnade.query.copy;

/** What the text of a cell looks like, to one who has no type for it. */
enum Shape {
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
  TIME,

  /** A time to less than a millisecond. */
  FINE_TIME,
  UUID,
  ARRAY,
  MAP,
  TEXT;

  boolean isNumber() {
    return compareTo(FLOATING) <= 0;
  }

  boolean isTime() {
    return this == DATE || this == TIME || this == FINE_TIME;
  }
}
