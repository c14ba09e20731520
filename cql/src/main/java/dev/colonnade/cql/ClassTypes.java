package dev.colonnade.cql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a class in quotes, which is written at a place, as the type that a server makes of it. */
record ClassTypes(Place place, ErrorCollector errors) {
  /** What a server describes as {@code empty}, though it takes no such word. */
  static final CqlType EMPTY = custom(new MarshalClass("", "EmptyType", List.of()));

  private static final Map<String, String> NATIVES =
      ImmutableMap.<String, String>builder()
          .put("AsciiType", "ascii")
          .put("BooleanType", "boolean")
          .put("ByteType", "tinyint")
          .put("BytesType", "blob")
          .put("CounterColumnType", "counter")
          .put("DateType", "timestamp")
          .put("DecimalType", "decimal")
          .put("DoubleType", "double")
          .put("DurationType", "duration")
          .put("FloatType", "float")
          .put("InetAddressType", "inet")
          .put("Int32Type", "int")
          .put("IntegerType", "varint")
          .put("LegacyTimeUUIDType", "timeuuid")
          .put("LongType", "bigint")
          .put("ShortType", "smallint")
          .put("SimpleDateType", "date")
          .put("TimeType", "time")
          .put("TimeUUIDType", "timeuuid")
          .put("TimestampType", "timestamp")
          .put("UTF8Type", "text")
          .put("UUIDType", "uuid")
          .buildOrThrow();

  /** The classes for which CQL has no word. */
  private static final Set<String> CUSTOM =
      Set.of("CompositeType", "DynamicCompositeType", "EmptyType", "LexicalUUIDType");

  CqlType read(String text) {
    try {
      return text.isBlank() ? CqlType.of("blob") : typeOf(MarshalClass.parse(text));
    } catch (InvalidInputException e) {
      throw Refusal.invalid(place, e.problem(), String.valueOf(e.help()));
    }
  }

  /** Returns whether a class that has been read makes a clustering column descend. */
  static boolean descends(String text) {
    return !text.isBlank() && MarshalClass.parse(text).isReversed();
  }

  private CqlType typeOf(MarshalClass type) {
    String word = NATIVES.get(type.name());
    if (word != null) {
      return CqlType.of(word);
    }
    return switch (type.name()) {
      case "ReversedType" -> elements(type, 1).get(0);
      case "FrozenType" -> elements(type, 1).get(0).freeze();
      case "ListType" -> CqlType.of(CqlType.Kind.LIST, elements(type, 1));
      case "SetType" -> CqlType.of(CqlType.Kind.SET, elements(type, 1));
      case "MapType" -> CqlType.of(CqlType.Kind.MAP, elements(type, 2));
      case "TupleType" ->
          CqlType.of(CqlType.Kind.TUPLE, elements(type, Math.max(1, type.arguments().size())));
      case "VectorType" -> vector(type);
      case "UserType" -> userType(type);
      default -> {
        checkKnown(type.name());
        yield custom(type);
      }
    };
  }

  private List<CqlType> elements(MarshalClass type, int count) {
    if (type.arguments().size() != count) {
      throw malformed(type);
    }
    return type.arguments().stream().map(this::typeOf).toList();
  }

  private CqlType vector(MarshalClass type) {
    List<MarshalClass> arguments = type.arguments();
    Integer dimension = arguments.size() == 2 ? Ints.tryParse(arguments.get(1).name()) : null;
    if (dimension == null || dimension < 1) {
      throw malformed(type);
    }
    return new CqlType(
        CqlType.Kind.VECTOR,
        "vector",
        List.of(typeOf(arguments.get(0)).freeze()),
        dimension,
        false);
  }

  /** Its arguments are its keyspace, its name in hex digits, and its fields. */
  private static CqlType userType(MarshalClass type) {
    String hex = type.arguments().size() < 2 ? "" : type.arguments().get(1).name();
    if (!hex.matches("(\\p{XDigit}{2})++")) {
      throw malformed(type);
    }
    return new CqlType(
        CqlType.Kind.USER, new String(HexFormat.of().parseHex(hex), UTF_8), List.of(), 0, false);
  }

  private void checkKnown(String name) {
    if (name.contains(".") || OtherServers.TYPES.contains(name)) {
      errors.note(
          Refusal.notJudged(
              place, "the class '" + Wording.excerpt(name) + "' is not Cassandra's own"));
    } else if (!CUSTOM.contains(name)) {
      errors.raise(
          place,
          "Cassandra 5 has no class '" + Wording.excerpt(name) + "'",
          Wording.suggest(name, Sets.union(NATIVES.keySet(), CUSTOM)));
    }
  }

  private static CqlType custom(MarshalClass type) {
    return new CqlType(CqlType.Kind.CUSTOM, type.toString(), List.of(), 0, false);
  }

  private static InvalidInputException malformed(MarshalClass type) {
    return MarshalClass.malformed(type.toString().replace(MarshalClass.PACKAGE, ""));
  }
}
