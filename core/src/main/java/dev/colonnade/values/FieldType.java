package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a field may hold and, for most types, how it sorts. Types and comparators are one
 * vocabulary: {@code string} sorts as UTF8Type, and a LongType field holds 64-bit integers.
 * Immutable.
 */
public final class FieldType {
  private static final Range<BigInteger> LONGS =
      Range.closed(BigInteger.valueOf(Long.MIN_VALUE), BigInteger.valueOf(Long.MAX_VALUE));

  private final String name;
  private final Kind kind;
  private final @Nullable Order order;
  private final @Nullable String collation;

  /** The integers held, if the kind is INTEGER and the type is built in. */
  private final @Nullable Range<BigInteger> range;

  /** The least and the greatest long in that range. */
  private final long least;

  private final long greatest;

  private final @Nullable Elements elements;

  /** The word by which a schema named it, or null. */
  private final @Nullable String spelling;

  FieldType(String name, Elements elements) {
    this(name, elements.keys() == null ? Kind.ARRAY : Kind.MAP, null, null, null, elements, null);
  }

  FieldType(
      String name,
      Kind kind,
      @Nullable ColumnComparator<?> comparator,
      @Nullable String collation,
      @Nullable Range<BigInteger> range) {
    this(name, kind, comparator, collation, range, null, null);
  }

  private FieldType(
      String name,
      Kind kind,
      @Nullable ColumnComparator<?> comparator,
      @Nullable String collation,
      @Nullable Range<BigInteger> range,
      @Nullable Elements elements,
      @Nullable String spelling) {
    this.spelling = spelling;
    this.elements = elements;
    this.name = name;
    this.kind = kind;
    this.order = comparator == null ? null : new Order(comparator);
    this.collation = collation;
    this.range = range;
    Range<BigInteger> longs = range == null ? LONGS : range.intersection(LONGS);
    this.least = longs.lowerEndpoint().longValue();
    this.greatest = longs.upperEndpoint().longValue();
  }

  /**
   * Returns the type, comparator, CQL alias or plug-in of this name, in any case.
   *
   * @throws InvalidInputException if there is none
   */
  public static FieldType named(String name) {
    return Vocabulary.find(name);
  }

  /** Returns the names that {@link #named} knows, without the aliases. */
  public static List<String> names() {
    return Vocabulary.names();
  }

  /**
   * Returns this text type sorted by a collation: see {@link Comparators#collation}.
   *
   * @throws InvalidInputException if this is no built-in text type, or there is no such collation
   */
  public FieldType collate(String collationName) {
    if (!sortsAs(Comparators.UTF8)) {
      throw new InvalidInputException(
          name + " cannot be collated", "COLLATE goes with UTF8Type, string or text");
    }
    try {
      ColumnComparator<String> comparator = Comparators.collation(collationName);
      return new FieldType(name, kind, comparator, comparator.name(), null, null, spelling);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "no collation is named '" + Wording.excerpt(collationName) + "'",
          "use unicode, unicode_ci, or a locale such as 'fr' or 'sv'");
    }
  }

  /** Returns the name, without any collation. */
  public String name() {
    return name;
  }

  /**
   * As {@link #name}, but {@code text} for UTF8Type, and so for each comparator that CQL has a word
   * for.
   */
  public String shortName() {
    return Vocabulary.shortNameOf(this);
  }

  /** Returns an equal type that remembers by which word a schema named it. */
  public FieldType spelt(String word) {
    return new FieldType(
        name, kind, order == null ? null : order.comparator(), collation, range, elements, word);
  }

  /**
   * As {@link #toString}, but with the word by which it was {@linkplain #spelt named}, or else its
   * {@link #shortName}.
   */
  public String asWritten() {
    return requireNonNullElse(spelling, shortName()) + toString().substring(name.length());
  }

  /** Returns the sort of value held. */
  public Kind kind() {
    return kind;
  }

  /** Returns what it holds, if it is a list, a set or a map with types. */
  public Optional<Elements> elements() {
    return Optional.ofNullable(elements);
  }

  /** Returns the name of the collation, if there is one. */
  public Optional<String> collation() {
    return Optional.ofNullable(collation);
  }

  /** Returns whether a key or a column name may have this type. */
  public boolean isOrdered() {
    return order != null;
  }

  /** Returns how values sort. The type must be {@linkplain #isOrdered ordered}. */
  public Order order() {
    checkState(order != null, "%s has no order", name);
    return requireNonNull(order);
  }

  /** Returns whether values sort by {@code comparator}. */
  public boolean sortsAs(ColumnComparator<?> comparator) {
    return order != null && order.comparator().name().equals(comparator.name());
  }

  /** Returns whether values are text that stands for a time of day or an IP address. */
  public boolean isParsedText() {
    return order != null && order.comparator() instanceof ParsedText;
  }

  /** Returns whether values are text that sorts by code point. */
  public boolean isPlainText() {
    return sortsAs(Comparators.UTF8) || sortsAs(Comparators.ASCII);
  }

  /**
   * Returns {@code object} as a value of this type: 20 becomes a decimal in a decimal field, and a
   * time loses what is finer than a millisecond in a timestamp.
   *
   * @throws InvalidInputException if it is of another kind, or out of range
   */
  public Object accept(Object object) {
    Object value = Values.of(object);
    try {
      // As in CQL, {} is the empty set too.
      return elements != null && elements.isSet() && value.equals(Map.of())
          ? List.of()
          : check(toPrecision(kind.coerce(value)));
    } catch (IllegalArgumentException e) {
      throw refusal(Values.describe(value), e);
    }
  }

  private Object toPrecision(Object value) {
    return value instanceof Instant time && sortsAs(Comparators.TIMESTAMP)
        ? time.truncatedTo(ChronoUnit.MILLIS)
        : value;
  }

  /**
   * Reads what {@link Values#toText} writes.
   *
   * @throws InvalidInputException if {@code text} is no value of this type
   */
  public Object parse(String text) {
    try {
      return check(kind.coerce(TextParser.parse(kind, text)));
    } catch (IllegalArgumentException e) {
      throw refusal(Values.describe(text), e);
    }
  }

  /**
   * Returns whether every stored value of type {@code older} is one of this type. Only an integer
   * beyond 2^53 that is read as a double may change by it.
   */
  public boolean includes(FieldType older) {
    if (name.equals(older.name)) {
      return true;
    } else if (!kind.includes(older.kind)) {
      return false;
    } else if (range != null) {
      return older.range != null && range.encloses(older.range);
    }
    return !Vocabulary.isChoosy(this);
  }

  /** Returns whether an integer is within the range of this type, as far as it has a fixed one. */
  public boolean spans(Object integer) {
    return integer instanceof Long n
        ? least <= n && n <= greatest
        : range == null || range.contains((BigInteger) integer);
  }

  /** Returns what a tuple's bytes mean in a field of this type. */
  Object fromStored(Object stored) {
    if (kind == Kind.INTEGER && stored instanceof BigDecimal beyond64Bits) {
      checkArgument(beyond64Bits.scale() == 0, "expected a whole number");
      return Values.narrow(beyond64Bits.unscaledValue());
    }
    return !kind.holds(stored)
        ? kind.coerce(stored)
        : elements == null ? stored : elements.conform(stored);
  }

  /** Checks a value that came as MessagePack. As in Tarantool, its marker must be of this type. */
  void checkStored(Object stored, boolean signedMarker) {
    try {
      boolean fits =
          switch (kind) {
            case DOUBLE -> stored instanceof Number && !(stored instanceof BigDecimal);
            case INSTANT, DATE -> stored instanceof DateTime || stored instanceof Instant;
            case INTEGER ->
                stored instanceof BigDecimal big
                    ? big.unscaledValue().bitLength() >= Long.SIZE && name.equals("IntegerType")
                    : kind.holds(stored);
            default -> kind.holds(stored);
          };
      if (!fits) {
        throw kind.mismatch();
      }
      Object value = fromStored(stored);
      Object checked = check(value);
      checkArgument(
          elements != null
              ? Values.of(checked).toString().equals(stored.toString())
              : checked.equals(value),
          "it is not sorted, spelt or typed as Colonnade stores it");
      checkArgument(!(signedMarker && name.equals("unsigned")), "it has a signed marker");
    } catch (IllegalArgumentException e) {
      throw refusal(Values.describe(stored), e);
    }
  }

  private Object check(Object value) {
    if (range != null && !spans(value)) {
      throw new IllegalArgumentException(
          "it is outside the range " + range.lowerEndpoint() + " to " + range.upperEndpoint());
    }
    if (value instanceof BigDecimal decimal && !name.equals("DecimalType")) {
      Extensions.checkDecimal(decimal);
    }
    if (order != null) {
      order.validate(value);
      if (order.comparator() instanceof ParsedText parsed) {
        return parsed.canonical((String) value);
      }
    }
    return elements == null ? value : elements.conform(value);
  }

  private InvalidInputException refusal(String written, IllegalArgumentException cause) {
    return new InvalidInputException(
        written + " is not a valid " + name + ": " + cause.getMessage());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldType that
        && name.equals(that.name)
        && Objects.equals(collation, that.collation);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, collation);
  }

  /** Returns the type as a schema writes it: {@code string COLLATE 'fr'}. */
  @Override
  public String toString() {
    if (collation == null) {
      return name;
    }
    return name
        + " COLLATE "
        + (collation.startsWith("unicode") ? collation : "'" + collation + "'");
  }
}
