package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** Any order that is that of a signed number of a fixed width: integers, times, floats. */
final class FixedWidthType<T extends Comparable<? super T>> extends BuiltIn<T>
    implements ColumnComparator.Decodable<T> {
  private final int width;
  private final ToLongFunction<T> toNumber;
  private final LongFunction<T> fromNumber;
  private final Consumer<T> validation;

  private FixedWidthType(
      String name,
      Class<T> valueType,
      int width,
      ToLongFunction<T> toNumber,
      LongFunction<T> fromNumber,
      Consumer<T> validation) {
    super(name, valueType);
    this.width = width;
    this.toNumber = toNumber;
    this.fromNumber = fromNumber;
    this.validation = validation;
  }

  static FixedWidthType<Long> integers(String name, int width) {
    long min = -KeyWriter.signBit(width);
    return new FixedWidthType<>(name, Long.class, width, n -> n, n -> n, between(min, ~min));
  }

  static FixedWidthType<Boolean> booleans() {
    return new FixedWidthType<>(
        "BooleanType",
        Boolean.class,
        1,
        b -> b ? 1 : 0,
        n -> {
          checkArgument(n == 0 || n == 1, "a key's boolean is neither false nor true");
          return n == 1;
        },
        b -> {});
  }

  /** As Double.compare: -0.0 precedes 0.0, and every NaN is one value, after Infinity. */
  static FixedWidthType<Double> doubles() {
    return new FixedWidthType<>(
        "DoubleType",
        Double.class,
        Double.BYTES,
        d -> mirrorNegatives(Double.doubleToLongBits(d), Long.MAX_VALUE),
        n -> Double.longBitsToDouble(mirrorNegatives(n, Long.MAX_VALUE)),
        d -> {});
  }

  static FixedWidthType<Float> floats() {
    return new FixedWidthType<>(
        "FloatType",
        Float.class,
        Float.BYTES,
        f -> mirrorNegatives(Float.floatToIntBits(f), Integer.MAX_VALUE),
        n -> Float.intBitsToFloat((int) mirrorNegatives(n, Integer.MAX_VALUE)),
        f -> {});
  }

  static FixedWidthType<Instant> timestamps() {
    Consumer<Instant> wholeMilliseconds =
        time ->
            checkArgument(
                time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0,
                "it is finer than a millisecond; truncate it, or use datetime, which keeps"
                    + " nanoseconds");
    return new FixedWidthType<>(
        "TimestampType",
        Instant.class,
        Long.BYTES,
        Instant::toEpochMilli,
        Instant::ofEpochMilli,
        wholeMilliseconds.andThen(
            between(Instant.ofEpochMilli(Long.MIN_VALUE), Instant.ofEpochMilli(Long.MAX_VALUE))));
  }

  static FixedWidthType<LocalDate> dates() {
    return new FixedWidthType<>(
        "SimpleDateType",
        LocalDate.class,
        Integer.BYTES,
        LocalDate::toEpochDay,
        LocalDate::ofEpochDay,
        between(LocalDate.ofEpochDay(Integer.MIN_VALUE), LocalDate.ofEpochDay(Integer.MAX_VALUE)));
  }

  /** IEEE 754 is sign and magnitude, so the bits of negatives run backwards. Its own inverse. */
  private static long mirrorNegatives(long bits, long magnitudeMask) {
    return bits < 0 ? bits ^ magnitudeMask : bits;
  }

  private static <T extends Comparable<? super T>> Consumer<T> between(T min, T max) {
    return value ->
        checkArgument(
            value.compareTo(min) >= 0 && value.compareTo(max) <= 0,
            "it is outside the range %s to %s",
            min,
            max);
  }

  @Override
  public void validate(T value) {
    validation.accept(value);
  }

  @Override
  public int compare(T left, T right) {
    return left.compareTo(right);
  }

  @Override
  public void encode(T value, KeyWriter out) {
    out.writeSigned(toNumber.applyAsLong(value), width);
  }

  @Override
  public T decode(KeyReader in) {
    return fromNumber.apply(in.readSigned(width));
  }

  @Override
  public void skip(KeyReader in) {
    in.readUnsigned(width);
  }
}
