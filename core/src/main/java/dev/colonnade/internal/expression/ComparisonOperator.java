package dev.colonnade.internal.expression;

/** How two values may compare. */
public enum ComparisonOperator {
  EQUAL,
  NOT_EQUAL,
  LESS,
  AT_MOST,
  GREATER,
  AT_LEAST;

  /** Returns whether it asks more than equality. */
  public boolean needsOrder() {
    return this != EQUAL && this != NOT_EQUAL;
  }

  /** Returns whether it holds of two values whose comparison has this sign. */
  public boolean holdsFor(int sign) {
    return switch (this) {
      case EQUAL -> sign == 0;
      case NOT_EQUAL -> sign != 0;
      case LESS -> sign < 0;
      case AT_MOST -> sign <= 0;
      case GREATER -> sign > 0;
      case AT_LEAST -> sign >= 0;
    };
  }

  /** Returns what says the same with the sides swapped. */
  public ComparisonOperator mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case LESS -> GREATER;
      case AT_MOST -> AT_LEAST;
      case GREATER -> LESS;
      case AT_LEAST -> AT_MOST;
    };
  }
}
