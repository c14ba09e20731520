package dev.colonnade.comparators;

import org.jspecify.annotations.Nullable;

/** Whether a component sorts in its comparator's order or in the exact mirror of it. */
public enum Direction {
  ASC,
  DESC;

  /** Writes {@code value} so that it sorts in this direction. */
  public <T> void encode(ColumnComparator<T> comparator, T value, KeyWriter out) {
    int start = out.size();
    comparator.encode(value, out);
    if (this == DESC) {
      // Two prefix-free encodings differ at some byte, so inverting both swaps their order.
      out.invertFrom(start);
    }
  }

  /**
   * Moves past what {@link #encode} wrote.
   *
   * @return the value, or null if the comparator is not {@link ColumnComparator.Decodable}
   */
  public <T> @Nullable T decode(ColumnComparator<T> comparator, KeyReader in) {
    undoInversion(in);
    T value = null;
    if (comparator instanceof ColumnComparator.Decodable<T> decodable) {
      value = decodable.decode(in);
    } else {
      comparator.skip(in);
    }
    undoInversion(in);
    return value;
  }

  /** Moves past what {@link #encode} wrote, without building the value. */
  public void skip(ColumnComparator<?> comparator, KeyReader in) {
    undoInversion(in);
    comparator.skip(in);
    undoInversion(in);
  }

  private void undoInversion(KeyReader in) {
    if (this == DESC) {
      in.toggleInversion();
    }
  }
}
