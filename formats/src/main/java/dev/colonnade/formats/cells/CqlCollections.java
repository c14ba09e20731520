package dev.colonnade.formats.cells;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads collections, tuples and user types as cqlsh exports them. That is not quite CQL: dates and
 * times have no quotes, and a null may be left out.
 */
final class CqlCollections {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G\\s*+((?:'[^']*+')++|\\d\\d:\\d\\d:[\\d.]++|[^\\s'\",:\\[\\]{}()]++|\\S)");
  private static final Pattern NUMBER =
      Pattern.compile("-?(?:0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?|NaN|-?Infinity");
  private static final Pattern DATE_TIME_OR_DURATION =
      Pattern.compile("\\d+[-:]\\d\\d[-:][\\d.]+|-?(?:\\d++[a-zµ]{1,2})++");
  private static final Pattern UUID_OR_BYTES = Pattern.compile("\\p{XDigit}{8}-.*|0[xX].*");

  private final PeekingIterator<String> tokens;
  private final FieldType fractions;

  private CqlCollections(String text, FieldType fractions) {
    this.tokens =
        Iterators.peekingIterator(
            TOKEN.matcher(text).results().map(token -> token.group(1)).iterator());
    this.fractions = fractions;
  }

  /**
   * Returns a list for {@code ['a']}, {@code {'a'}} and {@code (1, 'a')}, and a map for {@code
   * {'a': 1}} and {@code {field: 1}}; or nothing, if the text is not like these.
   *
   * @param fractions the type that reads a number with a point or an exponent
   */
  static Optional<Object> parse(String text, FieldType fractions) {
    try {
      CqlCollections reader = new CqlCollections(text, fractions);
      Object value = reader.value(0);
      return !reader.tokens.hasNext() && (value instanceof List || value instanceof Map)
          ? Optional.of(value)
          : Optional.empty();
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  private @Nullable Object value(int depth) {
    expect(tokens.hasNext() && depth <= Values.MAX_DEPTH);
    String token = tokens.next();
    return switch (token) {
      case "[" -> elements("]", depth);
      case "(" -> elements(")", depth);
      case "{" -> setOrMap(depth);
      default -> scalar(token);
    };
  }

  private @Nullable Object scalar(String token) {
    if (token.length() > 1 && token.startsWith("'")) {
      return token.substring(1, token.length() - 1).replace("''", "'");
    } else if (token.equalsIgnoreCase("null")) {
      return null;
    } else if (token.equalsIgnoreCase("true") || token.equalsIgnoreCase("false")) {
      return Boolean.valueOf(token);
    }
    Matcher number = NUMBER.matcher(token);
    if (number.matches()) {
      boolean isFraction = number.group(1) != null || number.group(2) != null;
      return (isFraction ? fractions : FieldType.named("number")).parse(token);
    } else if (UUID_OR_BYTES.matcher(token).matches()) {
      return FieldType.named(token.contains("-") ? "uuid" : "blob").parse(token);
    }
    boolean isFieldName = Character.isLetter(token.charAt(0)) && isAt(":");
    expect(isFieldName || DATE_TIME_OR_DURATION.matcher(token).matches());
    return token;
  }

  private List<@Nullable Object> elements(String closer, int depth) {
    List<@Nullable Object> elements = new ArrayList<>();
    while (!accept(closer)) {
      expect(elements.isEmpty() || accept(","));
      elements.add(value(depth + 1));
    }
    return elements;
  }

  private Object setOrMap(int depth) {
    List<@Nullable Object> set = new ArrayList<>();
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    while (!accept("}")) {
      expect((set.isEmpty() && map.isEmpty()) || accept(","));
      Object element = value(depth + 1);
      if (accept(":")) {
        expect(set.isEmpty() && !map.containsKey(element));
        map.put(element, isAt(",") || isAt("}") ? null : value(depth + 1));
      } else {
        expect(map.isEmpty());
        set.add(element);
      }
    }
    return map.isEmpty() ? set : map;
  }

  private boolean isAt(String token) {
    return tokens.hasNext() && tokens.peek().equals(token);
  }

  private boolean accept(String token) {
    return isAt(token) && Iterators.advance(tokens, 1) == 1;
  }

  private static void expect(boolean isWellFormed) {
    if (!isWellFormed) {
      throw new InvalidInputException("it is not a collection");
    }
  }
}
