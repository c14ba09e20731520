package dev.colonnade.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Extension;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Values as JSON.
 *
 * <p>JSON has fewer kinds of value than a tuple. For reading, a decimal is shown as a number and a
 * UUID as text. Where a value must come back as it was and no declared type says what it is, it is
 * <em>tagged</em>: {@code {"$decimal":"1.10"}}.
 */
public final class Json {
  private static final FieldType NUMBER = FieldType.named("number");
  private static final String MAP = "$map";
  private static final String EXTENSION = "$extension";

  /** The tags, each with the type that reads its text. */
  private static final Map<Class<?>, String> TAGS =
      Map.of(
          BigDecimal.class, "decimal",
          Double.class, "double",
          Float.class, "float",
          Bytes.class, "varbinary",
          UUID.class, "uuid",
          DateTime.class, "datetime",
          Interval.class, "interval");

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(3 * Values.MAX_DEPTH + 4)
                  .maxNumberLength(5000)
                  .maxNameLength(Tuple.MAX_BYTES)
                  .build())
          .build();

  private Json() {}

  /** Returns a parser with the limits that tuples have. */
  public static JsonParser parser(Reader in) throws IOException {
    return FACTORY.createParser(in);
  }

  /** Returns a generator of compact JSON that puts nothing between top-level values. */
  public static JsonGenerator generator(Writer out) throws IOException {
    return FACTORY.createGenerator(out).setRootValueSeparator(null);
  }

  /** Returns whether a value has no text of its own, and so is written as JSON. */
  public static boolean isStructured(Object value) {
    return value instanceof List || value instanceof Map || value instanceof Extension;
  }

  /**
   * Returns the text that people read: bytes as 0x…, times in ISO 8601, arrays and maps as JSON.
   */
  public static String readable(Object value) {
    return isStructured(value) ? toText(value, /* tagged= */ false) : Values.toText(value);
  }

  /** Returns a value as compact JSON. */
  public static String toText(Object value, boolean tagged) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = generator(text)) {
      write(value, tagged, out);
    } catch (IOException e) {
      throw new UncheckedIOException("writing to memory failed", e);
    }
    return text.toString();
  }

  /**
   * Returns the type that reads the fractions in a value of {@code type}: decimal in a collection
   * of decimals, so that no digit is lost, and otherwise number.
   */
  public static FieldType fractionsOf(FieldType type) {
    return type.kind() == Kind.DECIMAL
        ? type
        : type.elements().map(elements -> fractionsOf(elements.values())).orElse(NUMBER);
  }

  /**
   * Reads tagged JSON with no declared type.
   *
   * @throws InvalidInputException if {@code text} is not one such value
   */
  public static @Nullable Object parse(String text) {
    return parse(text, NUMBER);
  }

  /** As {@link #parse(String)}, with the type that reads a number with a point or an exponent. */
  public static @Nullable Object parse(String text, FieldType fractions) {
    try (JsonParser in = FACTORY.createParser(text)) {
      if (in.nextToken() != null) {
        Object value = read(in, fractions);
        if (in.nextToken() == null) {
          return value;
        }
      }
      throw new InvalidInputException(Values.describe(text) + " is not one JSON value");
    } catch (IOException e) {
      throw new InvalidInputException(Values.describe(text) + " is not JSON: " + reason(e));
    }
  }

  /** Says what the parser objected to, without its advice to programmers. */
  public static String reason(IOException e) {
    String message =
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : Wording.reason(e);
    return Wording.visible(
        message.replaceFirst(
            "(?s)(:? \\(for |:? \\(start marker|, from `|: enable `|: maybe a|\n).*", ""));
  }

  /** Writes a value. */
  public static void write(@Nullable Object value, boolean tagged, JsonGenerator out)
      throws IOException {
    boolean finite =
        !(value instanceof Double || value instanceof Float)
            || Double.isFinite(((Number) value).doubleValue());
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Boolean b) {
      out.writeBoolean(b);
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object element : list) {
        write(element, tagged, out);
      }
      out.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      writeMap(map, tagged, out);
    } else if (value instanceof Extension other) {
      writeTagged(EXTENSION, List.of((long) other.type(), other.payload().toString()), out);
    } else if (tagged
        && TAGS.containsKey(value.getClass())
        && !(value instanceof Double && finite)) {
      writeTagged("$" + TAGS.get(value.getClass()), Values.toText(value), out);
    } else if (value instanceof Number && finite) {
      out.writeNumber(Values.toText(value));
    } else {
      out.writeString(Values.toText(value));
    }
  }

  private static void writeMap(Map<?, ?> map, boolean tagged, JsonGenerator out)
      throws IOException {
    boolean plainKeys =
        map.keySet().stream()
            .allMatch(
                key -> key instanceof String text && !(map.size() == 1 && text.startsWith("$")));
    if (tagged && !plainKeys) {
      writeTagged(
          MAP,
          map.entrySet().stream()
              .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
              .toList(),
          out);
      return;
    }
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeFieldName(entry.getKey() == null ? "null" : readable(entry.getKey()));
      write(entry.getValue(), tagged, out);
    }
    out.writeEndObject();
  }

  private static void writeTagged(String tag, Object content, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    out.writeFieldName(tag);
    write(content, /* tagged= */ true, out);
    out.writeEndObject();
  }

  /** Reads the tagged value that starts at the parser's present token. */
  public static @Nullable Object read(JsonParser in, FieldType fractions) throws IOException {
    return switch (in.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
      case VALUE_NUMBER_INT -> NUMBER.parse(in.getText());
      case VALUE_NUMBER_FLOAT -> fractions.parse(in.getText());
      case START_ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          elements.add(read(in, fractions));
        }
        yield elements;
      }
      case START_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
          in.nextToken();
          members.put(name, read(in, fractions));
        }
        yield members.size() == 1 ? untag(members) : members;
      }
      default -> in.getText();
    };
  }

  /** An object with one member that is no well-formed tag is just a map. */
  private static Object untag(Map<String, @Nullable Object> object) {
    String tag = Iterables.getOnlyElement(object.keySet());
    Object content = object.get(tag);
    if (content instanceof String text
        && tag.startsWith("$")
        && TAGS.containsValue(tag.substring(1))) {
      return FieldType.named(tag.substring(1)).parse(text);
    } else if (content instanceof List<?> pairs
        && tag.equals(MAP)
        && pairs.stream().allMatch(Json::isPair)) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      pairs.forEach(pair -> map.put(((List<?>) pair).get(0), ((List<?>) pair).get(1)));
      return map;
    } else if (content instanceof List<?> pair
        && tag.equals(EXTENSION)
        && isPair(pair)
        && pair.get(0) instanceof Long type
        && pair.get(1) instanceof String payload) {
      try {
        return new Extension(
            Ints.saturatedCast(type), (Bytes) FieldType.named("varbinary").parse(payload));
      } catch (IllegalArgumentException e) {
        throw new InvalidInputException(String.valueOf(e.getMessage()));
      }
    }
    return object;
  }

  private static boolean isPair(@Nullable Object value) {
    return value instanceof List<?> list && list.size() == 2;
  }
}
