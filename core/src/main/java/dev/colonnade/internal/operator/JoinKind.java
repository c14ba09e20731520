package dev.colonnade.internal.operator;

/** What a join makes of a left row and its matches. */
public enum JoinKind {
  /** A row for each match. */
  INNER,
  /** As {@link #INNER}; with no match, one row with nulls. */
  LEFT,
  /** As {@link #LEFT}; and lastly a row for each right row that matched none. */
  FULL,
  /** The left row, if it has a match. */
  SEMI,
  /** The left row, if it has none. */
  ANTI,
  /** As {@link #LEFT}, for a subquery that is a value: a second match is an error. */
  SINGLE,
  /** The left row, with the value of an EXISTS or an IN. */
  MARK;

  /** Returns whether it gives exactly one row for each left row. */
  public boolean isOneToOne() {
    return this == SINGLE || this == MARK;
  }
}
