package dev.colonnade.comparators;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.UUID;

/** The built-in comparators, each of which orders as its namesake in Cassandra 5, and plug-ins. */
public final class Comparators {
  /** BytesType: unsigned bytes, a prefix first. */
  public static final ColumnComparator<Bytes> BYTES = new BytesType();

  /** AsciiType: ASCII text by character code. */
  public static final ColumnComparator<String> ASCII = TextType.ascii();

  /** UTF8Type: text by code point. */
  public static final ColumnComparator<String> UTF8 = TextType.utf8();

  /** LongType: 64-bit integers. */
  public static final ColumnComparator<Long> LONG = FixedWidthType.integers("LongType", 8);

  /** Int32Type: 32-bit integers. */
  public static final ColumnComparator<Long> INT32 = FixedWidthType.integers("Int32Type", 4);

  /** ShortType: 16-bit integers. */
  public static final ColumnComparator<Long> SHORT = FixedWidthType.integers("ShortType", 2);

  /** ByteType: 8-bit integers. */
  public static final ColumnComparator<Long> BYTE = FixedWidthType.integers("ByteType", 1);

  /** IntegerType: integers of up to 8,192 bits. */
  public static final ColumnComparator<BigInteger> INTEGER = new IntegerType();

  /** DecimalType: decimals of up to 2,000 digits, whatever their scale. */
  public static final ColumnComparator<BigDecimal> DECIMAL = new DecimalType();

  /** DoubleType: as {@link Double#compare}. */
  public static final ColumnComparator<Double> DOUBLE = FixedWidthType.doubles();

  /** FloatType: as {@link Float#compare}. */
  public static final ColumnComparator<Float> FLOAT = FixedWidthType.floats();

  /** BooleanType: false, then true. */
  public static final ColumnComparator<Boolean> BOOLEAN = FixedWidthType.booleans();

  /** TimestampType: instants, to the millisecond. */
  public static final ColumnComparator<Instant> TIMESTAMP = FixedWidthType.timestamps();

  /** SimpleDateType: dates. */
  public static final ColumnComparator<LocalDate> DATE = FixedWidthType.dates();

  /** UUIDType: by version, then by time for version 1, then by bytes. */
  public static final ColumnComparator<UUID> UUID = new UuidType();

  /** LexicalUUIDType: as two signed 64-bit halves. */
  public static final ColumnComparator<UUID> LEXICAL_UUID = new LexicalUuidType();

  /** TimeUUIDType: version 1 UUIDs by time. */
  public static final ColumnComparator<UUID> TIME_UUID = new TimeUuidType();

  private Comparators() {}

  /** Returns every built-in comparator but the collations. */
  public static List<ColumnComparator<?>> builtIn() {
    return List.of(
        BYTES,
        ASCII,
        UTF8,
        LONG,
        INT32,
        SHORT,
        BYTE,
        INTEGER,
        DECIMAL,
        DOUBLE,
        FLOAT,
        BOOLEAN,
        TIMESTAMP,
        DATE,
        UUID,
        LEXICAL_UUID,
        TIME_UUID);
  }

  /**
   * Returns the order of text under a collation: {@code unicode}; {@code unicode_ci}, which ignores
   * case and accents; or an ICU locale, such as {@code fr} or {@code de-u-co-phonebk}.
   *
   * @throws IllegalArgumentException if there is no such collation
   */
  public static ColumnComparator<String> collation(String name) {
    return Collation.named(name);
  }

  /** Returns the plug-ins that the calling thread's context class loader offers. */
  public static List<ColumnComparator<?>> plugIns() {
    List<ColumnComparator<?>> found = new ArrayList<>();
    for (ColumnComparator<?> plugIn : ServiceLoader.load(ColumnComparator.class)) {
      found.add(plugIn);
    }
    return List.copyOf(found);
  }
}
