package dev.colonnade.values;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.primitives.UnsignedLong;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a schema may give as a field's type. */
final class Vocabulary {
  private static final Map<String, FieldType> BUILT_IN = new LinkedHashMap<>();
  private static final Map<String, String> CQL_ALIASES =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "text=UTF8Type varchar=UTF8Type ascii=AsciiType blob=BytesType bigint=LongType"
                  + " int=Int32Type smallint=ShortType tinyint=ByteType varint=IntegerType"
                  + " float=FloatType timestamp=TimestampType date=SimpleDateType"
                  + " timeuuid=TimeUUIDType duration=interval");

  /** Types of SQL and CQL that there is none of, each with what serves for it. */
  private static final Map<String, String> STAND_INS =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "counter=bigint serial=bigint char=string real=double numeric=decimal bool=boolean"
                  + " list=list<text> set=set<text> tuple=array json=any");

  static {
    BigInteger maxUnsigned = UnsignedLong.MAX_VALUE.bigIntegerValue();
    addIntegers("unsigned", Comparators.INTEGER, Range.closed(BigInteger.ZERO, maxUnsigned));
    addIntegers(
        "integer", Comparators.INTEGER, Range.closed(signed(64).lowerEndpoint(), maxUnsigned));
    add("number", Kind.NUMBER, null);
    add("double", Kind.DOUBLE, Comparators.DOUBLE);
    add("decimal", Kind.DECIMAL, Comparators.DECIMAL);
    add("string", Kind.TEXT, Comparators.UTF8);
    add("varbinary", Kind.BYTES, Comparators.BYTES);
    add("boolean", Kind.BOOLEAN, Comparators.BOOLEAN);
    add("uuid", Kind.UUID, Comparators.UUID);
    add("datetime", Kind.DATETIME, new DateTimeOrder());
    add("time", Kind.TEXT, ParsedText.TIME);
    add("inet", Kind.TEXT, ParsedText.INET);
    add("interval", Kind.INTERVAL, null);
    add("array", Kind.ARRAY, null);
    add("map", Kind.MAP, null);
    add("scalar", Kind.SCALAR, null);
    add("any", Kind.ANY, null);

    addIntegers("LongType", Comparators.LONG, signed(64));
    addIntegers("Int32Type", Comparators.INT32, signed(32));
    addIntegers("ShortType", Comparators.SHORT, signed(16));
    addIntegers("ByteType", Comparators.BYTE, signed(8));
    addIntegers("IntegerType", Comparators.INTEGER, Range.all());
    for (ColumnComparator<?> comparator : Comparators.builtIn()) {
      BUILT_IN.putIfAbsent(Ascii.toLowerCase(comparator.name()), typeOf(comparator));
    }
  }

  private Vocabulary() {}

  static FieldType find(String name) {
    FieldType builtIn = name.endsWith(">") ? Elements.typeNamed(name) : builtIn(name);
    if (isReserved(builtIn)) {
      return requireNonNull(builtIn);
    }
    List<ColumnComparator<?>> matches =
        plugIns().stream().filter(plugIn -> plugIn.name().equalsIgnoreCase(name)).toList();
    if (matches.size() > 1) {
      throw new InvalidInputException(
          "several plug-ins are named '"
              + name
              + "': "
              + Wording.list(Lists.transform(matches, m -> m.getClass().getName())),
          "take all but one off the class path");
    } else if (matches.isEmpty() && builtIn == null) {
      throw new InvalidInputException(
          "no comparator or type is named '" + Wording.excerpt(name) + "'", adviceFor(name), name);
    }
    return matches.isEmpty() ? requireNonNull(builtIn) : typeOf(matches.get(0));
  }

  /** Stores of 0.1.0 may have plug-ins named {@code time} and {@code inet}, so those come first. */
  private static boolean isReserved(@Nullable FieldType builtIn) {
    return builtIn != null && !builtIn.isParsedText();
  }

  private static String adviceFor(String unknown) {
    String standIn = STAND_INS.get(Ascii.toLowerCase(unknown));
    if (standIn != null) {
      return "the nearest is " + standIn;
    }
    String general =
        "use a type such as string, integer or decimal, or a comparator such as UTF8Type or"
            + " LongType; a plug-in's jar goes on the class path, and lists it as a service";
    String comparator =
        names().stream().filter((unknown + "Type")::equalsIgnoreCase).findFirst().orElse(unknown);
    return Wording.suggest(
        comparator, ImmutableList.copyOf(Iterables.concat(names(), CQL_ALIASES.keySet())), general);
  }

  /** Returns a comparator's name in CQL, if it has one, and any other type's own. */
  static String shortNameOf(FieldType type) {
    return CQL_ALIASES.entrySet().stream()
        .filter(alias -> alias.getValue().endsWith("Type") && alias.getValue().equals(type.name()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(type.name());
  }

  static List<String> names() {
    return Stream.concat(
            BUILT_IN.values().stream().map(FieldType::name),
            plugIns().stream().map(ColumnComparator::name))
        .distinct()
        .toList();
  }

  /** Returns whether {@code type} refuses some values of its kind that another type holds. */
  static boolean isChoosy(FieldType type) {
    return !isReserved(builtIn(type.name()))
        || type.sortsAs(Comparators.ASCII)
        || type.sortsAs(Comparators.TIME_UUID);
  }

  private static @Nullable FieldType builtIn(String name) {
    String folded = Ascii.toLowerCase(name);
    return BUILT_IN.get(Ascii.toLowerCase(CQL_ALIASES.getOrDefault(folded, folded)));
  }

  private static List<ColumnComparator<?>> plugIns() {
    List<ColumnComparator<?>> plugIns;
    try {
      plugIns = Comparators.plugIns();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new InvalidInputException("a comparator plug-in cannot be loaded: " + e.getMessage());
    }
    for (ColumnComparator<?> plugIn : plugIns) {
      if (isReserved(builtIn(plugIn.name()))) {
        throw new InvalidInputException(
            plugIn.getClass().getName() + " takes the built-in name '" + plugIn.name() + "'",
            "give the plug-in a name of its own");
      }
    }
    return plugIns;
  }

  private static FieldType typeOf(ColumnComparator<?> comparator) {
    Kind kind =
        Kind.of(comparator.valueType())
            .filter(found -> found != Kind.ARRAY && found != Kind.MAP)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        comparator.name()
                            + " orders "
                            + comparator.valueType().getName()
                            + ", which no field holds",
                        "ColumnComparator.valueType() lists the classes that a plug-in may order"));
    return new FieldType(comparator.name(), kind, comparator, null, null);
  }

  private static void add(String name, Kind kind, @Nullable ColumnComparator<?> comparator) {
    BUILT_IN.put(name, new FieldType(name, kind, comparator, null, null));
  }

  private static void addIntegers(String name, ColumnComparator<?> order, Range<BigInteger> range) {
    BUILT_IN.put(Ascii.toLowerCase(name), new FieldType(name, Kind.INTEGER, order, null, range));
  }

  private static Range<BigInteger> signed(int bits) {
    BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
    return Range.closed(half.negate(), half.subtract(BigInteger.ONE));
  }
}
