package dev.colonnade.ddl.dialect;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type by the name of its class in Cassandra, such as {@code
 * CompositeType(LongType(reversed=true), UTF8Type)}.
 *
 * @param components one, unless it is a composite
 */
record MarshalType(String written, List<Component> components) {
  record Component(ForeignType type, Direction direction) {}

  private static final String PACKAGE = "org.apache.cassandra.db.marshal.";
  private static final Pattern FORM = Pattern.compile("([\\w.$]++)(?:\\((.*)\\))?");

  /**
   * Reads a type.
   *
   * @throws ScriptException at {@code place} if it is malformed, or misspelt
   */
  static MarshalType parse(String text, Place place) {
    String compact = CharMatcher.whitespace().removeFrom(text);
    return new MarshalType(
        compact, place.check(() -> componentsOf(compact, Direction.ASC, 0, place)));
  }

  /** Returns what stands for this as the type of one field. */
  ForeignType asValue() {
    if (components.size() > 1) {
      return ForeignType.near(written, "array", "the types of its components are not checked");
    }
    return components.get(0).type();
  }

  private static List<Component> componentsOf(
      String text, Direction direction, int depth, Place place) {
    Matcher form = FORM.matcher(text);
    if (depth > Values.MAX_DEPTH) {
      throw tooDeep(place);
    } else if (!form.matches()) {
      throw malformed(text);
    }
    String name =
        form.group(1).startsWith(PACKAGE)
            ? form.group(1).substring(PACKAGE.length())
            : form.group(1);
    List<String> arguments = new ArrayList<>(split(Strings.nullToEmpty(form.group(2))));
    boolean reversed =
        arguments.removeAll(Set.of("reversed", "reversed=true")) != name.equals("ReversedType");
    Direction own = reversed == (direction == Direction.ASC) ? Direction.DESC : Direction.ASC;
    if (!name.equals("CompositeType") && !name.equals("ReversedType")) {
      return List.of(new Component(simple(name), own));
    } else if (arguments.isEmpty()) {
      throw malformed(text);
    }
    return arguments.stream()
        .flatMap(argument -> componentsOf(argument, own, depth + 1, place).stream())
        .toList();
  }

  /** Cuts text at the commas that are outside parentheses. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length() && depth >= 0; i++) {
      char c = text.charAt(i);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    if (depth != 0) {
      throw malformed(text);
    } else if (start < text.length()) {
      parts.add(text.substring(start));
    }
    return parts;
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
      default -> name.contains(".") ? custom(name) : ForeignType.exact(name);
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

  static ScriptException tooDeep(Place place) {
    return place.error(
        "types are nested more than " + Values.MAX_DEPTH + " deep", "flatten the type");
  }

  private static InvalidInputException malformed(String text) {
    return new InvalidInputException(
        "'" + Wording.excerpt(text) + "' is not a type",
        "write a class such as UTF8Type, or CompositeType(LongType(reversed=true), UTF8Type)");
  }
}
