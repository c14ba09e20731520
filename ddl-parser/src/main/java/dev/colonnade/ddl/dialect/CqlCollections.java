package dev.colonnade.ddl.dialect;

import dev.colonnade.ddl.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads collections, tuples and user types as cqlsh prints and exports them. */
public final class CqlCollections {
  private static final FieldType NUMBER = FieldType.named("number");
  private static final FieldType BYTES = FieldType.named("blob");

  private final Tokens tokens;

  private CqlCollections(String text) {
    this.tokens = new Tokens(Source.of("value", text), Dialect.CQL);
  }

  /**
   * Returns a list for {@code ['a']}, {@code {'a'}} and {@code (1, 'a')}, and a map for {@code
   * {'a': 1}} and {@code {field: 1}}; or nothing, if the text is not like these.
   */
  public static Optional<Object> parse(String text) {
    try {
      CqlCollections reader = new CqlCollections(text);
      Place start = reader.tokens.place();
      Object value = reader.value(0);
      // The lexer would pass over what looks like a comment.
      int end = reader.tokens.since(start).end();
      return end == text.codePointCount(0, text.length())
              && (value instanceof List || value instanceof Map)
          ? Optional.of(value)
          : Optional.empty();
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  private @Nullable Object value(int depth) {
    if (depth > Values.MAX_DEPTH) {
      throw MarshalType.tooDeep(tokens.place());
    } else if (tokens.accept("[")) {
      return elements("]", depth);
    } else if (tokens.accept("(")) {
      return elements(")", depth);
    } else if (tokens.accept("{")) {
      return setOrMap(depth);
    } else if (tokens.accept("NULL")) {
      return null;
    } else if (tokens.at("TRUE") || tokens.at("FALSE")) {
      return Boolean.valueOf(tokens.next());
    } else if (tokens.is(CassandraLexer.STRING)
        || (tokens.atName() && tokens.peek(1).equals(":"))) {
      return tokens.next();
    } else if (tokens.is(CassandraLexer.UUID)) {
      return UUID.fromString(tokens.next());
    } else if (tokens.is(CassandraLexer.HEX)) {
      return BYTES.parse(tokens.next());
    } else if (tokens.is(CassandraLexer.QUOTED_NAME) || tokens.peek(0).matches("-?0\\d.*")) {
      // These are text in an array of PostgreSQL's.
      throw tokens.expected("a value");
    }
    return NUMBER.parse((tokens.accept("-") ? "-" : "") + tokens.next());
  }

  private List<@Nullable Object> elements(String closer, int depth) {
    List<@Nullable Object> elements = new ArrayList<>();
    while (hasMore(closer, elements.isEmpty())) {
      elements.add(value(depth + 1));
    }
    return elements;
  }

  private Object setOrMap(int depth) {
    List<@Nullable Object> set = new ArrayList<>();
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    while (hasMore("}", set.isEmpty() && map.isEmpty())) {
      Object element = value(depth + 1);
      if (set.isEmpty() && !map.containsKey(element) && tokens.accept(":")) {
        // An export has nothing at all for a field that is null.
        map.put(element, tokens.at(",") || tokens.at("}") ? null : value(depth + 1));
      } else if (map.isEmpty()) {
        set.add(element);
      } else {
        throw tokens.expected("a new key and its value");
      }
    }
    return map.isEmpty() ? set : map;
  }

  private boolean hasMore(String closer, boolean isFirst) {
    if (tokens.accept(closer)) {
      return false;
    } else if (!isFirst) {
      tokens.expect(",");
    }
    return true;
  }
}
