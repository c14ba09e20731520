package dev.colonnade.formats.cells;

/** What a statement does with a field. The later ones depend more on its type. */
public enum Usage {
  NONE,
  /** It is one of those that {@code *} stands for. */
  SHOWN,
  /** It is selected, counted or grouped by name. */
  NAMED,
  /** It is tested for equality. */
  MATCHED,
  /** It is sorted, or tested for less and greater. */
  ORDERED,
  AS_TIME,
  AS_NUMBER;

  public boolean isAtLeast(Usage other) {
    return compareTo(other) >= 0;
  }
}
