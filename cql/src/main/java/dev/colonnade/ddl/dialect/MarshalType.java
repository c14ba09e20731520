package dev.colonnade.ddl.dialect;

import com.google.common.base.CharMatcher;
import dev.colonnade.comparators.Direction;
import dev.colonnade.cql.MarshalClass;
import dev.colonnade.cql.OtherServers;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.values.FieldType;
import java.util.List;

/**
 * A type by the name of its class in Cassandra, such as {@code
 * CompositeType(LongType(reversed=true), UTF8Type)}.
 *
 * @param components one, unless it is a composite
 */
record MarshalType(String written, List<Component> components) {
  record Component(ForeignType type, Direction direction) {}

  /**
   * Reads a type.
   *
   * @throws ScriptException at {@code place} if it is malformed, or misspelt
   */
  static MarshalType parse(String text, Place place) {
    return new MarshalType(
        CharMatcher.whitespace().removeFrom(text),
        place.check(() -> componentsOf(MarshalClass.parse(text), Direction.ASC)));
  }

  /** Returns what stands for this as the type of one field. */
  ForeignType asValue() {
    if (components.size() > 1) {
      return ForeignType.near(written, "array", "the types of its components are not checked");
    }
    return components.get(0).type();
  }

  private static List<Component> componentsOf(MarshalClass type, Direction direction) {
    if (!type.isReversed() && !type.name().equals("CompositeType")) {
      return List.of(new Component(simple(type.name()), direction));
    }
    Direction own =
        type.isReversed() == (direction == Direction.ASC) ? Direction.DESC : Direction.ASC;
    return type.arguments().stream().flatMap(each -> componentsOf(each, own).stream()).toList();
  }

  private static ForeignType simple(String name) {
    return switch (name) {
      case "CounterColumnType" -> ForeignType.counter(name);
      case "InetAddressType" -> ForeignType.exact("inet");
      case "TimeType" -> ForeignType.exact("time");
      case "DurationType" -> ForeignType.exact("interval");
      case "DateType" ->
          ForeignType.near(name, "TimestampType", "times before 1970 sort first, not last");
      case "DynamicCompositeType" ->
          ForeignType.near(name, "BytesType", "it sorts as its bytes, not by its components");
      case "ListType", "SetType", "TupleType", "VectorType" ->
          ForeignType.near(name, "array", "its elements are not checked");
      case "MapType", "UserType" -> ForeignType.near(name, "map", "its elements are not checked");
      case "EmptyType", "FrozenType" -> opaque(name);
      default ->
          name.contains(".") || OtherServers.TYPES.contains(name)
              ? custom(name)
              : ForeignType.exact(name);
    };
  }

  /** A class of the user's own is a plug-in of the same simple name, if there is one. */
  private static ForeignType custom(String className) {
    String name = className.substring(className.lastIndexOf('.') + 1);
    return FieldType.names().contains(name)
        ? ForeignType.near(className, name, "it is taken to sort the same way")
        : opaque(className);
  }

  private static ForeignType opaque(String name) {
    return ForeignType.near(
        name, "BytesType", "no comparator or plug-in has its name, so it sorts as its bytes");
  }
}
