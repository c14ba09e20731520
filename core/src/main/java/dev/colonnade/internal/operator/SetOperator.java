package dev.colonnade.internal.operator;

/** How the rows of two SELECTs make one result. Nulls are equal here. */
public enum SetOperator {
  UNION,
  INTERSECT,
  EXCEPT;

  /**
   * Returns how often the result has a row that the two have so often.
   *
   * @param all whether duplicates are kept
   */
  public long copies(long left, long right, boolean all) {
    long copies =
        switch (this) {
          case UNION -> left + right;
          case INTERSECT -> Math.min(left, right);
          case EXCEPT -> all || right == 0 ? Math.max(0, left - right) : 0;
        };
    return all ? copies : Math.min(1, copies);
  }
}
