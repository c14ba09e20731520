package dev.colonnade.comparators;

import java.util.Comparator;

/**
 * An order for one component of a row key or column name. Implementations are thread-safe.
 *
 * <p>A store never calls back to compare: it sorts the bytes that {@link #encode} writes. So for
 * all valid values these laws must hold, and {@code ComparatorContract} in the test kit checks
 * them:
 *
 * <ol>
 *   <li>Encodings, compared as unsigned bytes, sort as {@link #compare} sorts their values. In
 *       particular, equal values have equal encodings.
 *   <li>No encoding is a proper prefix of another, so components can follow each other and {@code
 *       DESC} can invert them.
 * </ol>
 *
 * <p>A plug-in has a public constructor without parameters and is listed in {@code
 * META-INF/services/dev.colonnade.comparators.ColumnComparator}. Schemas then use it by name.
 *
 * @param <T> the values ordered: see {@link #valueType}
 */
public interface ColumnComparator<T> extends Comparator<T> {
  /** The name that schemas use. It is stored with the data. */
  String name();

  /**
   * Changes whenever an encoding does. It is stored with the data, and a store refuses to open
   * under another version.
   */
  default String version() {
    return "1";
  }

  /**
   * The class of the values. For a plug-in it is one of {@code String}, {@link Bytes}, {@code
   * Long}, {@code BigInteger}, {@code BigDecimal}, {@code Double}, {@code Float}, {@code Boolean},
   * {@code UUID}, {@code Instant} and {@code LocalDate}, which Colonnade knows how to read and
   * print.
   */
  Class<T> valueType();

  /**
   * Refuses a value that has no place in this order. No other method is given such a value.
   *
   * @throws IllegalArgumentException with the cause, in words for the person who wrote the value
   */
  default void validate(T value) {}

  /** Writes the bytes by which {@code value} sorts. */
  void encode(T value, KeyWriter out);

  /** Moves past the bytes that one call of {@link #encode} wrote. */
  void skip(KeyReader in);

  /**
   * A comparator whose bytes give the value back. With any other, such as one under which {@code
   * 1.0} equals {@code 1.00}, the store keeps each value's spelling beside its bytes.
   */
  interface Decodable<T> extends ColumnComparator<T> {
    /** Reads the value that one call of {@link #encode} wrote. */
    T decode(KeyReader in);

    @Override
    default void skip(KeyReader in) {
      decode(in);
    }
  }
}
