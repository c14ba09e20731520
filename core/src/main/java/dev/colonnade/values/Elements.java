package dev.colonnade.values;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a typed collection holds. As in Cassandra, nothing in it is null, and a set, like the keys
 * of a map, is sorted and has no value twice.
 *
 * @param keys the type of a map's keys; null for a list or a set
 */
public record Elements(boolean isSet, @Nullable FieldType keys, FieldType values) {
  private static final Pattern NAME = Pattern.compile("(?is)(list|set|map)\\s*<(.*)>");

  /** Returns the type of this name, or null if it is not that of a typed collection. */
  static @Nullable FieldType typeNamed(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return null;
    } else if (CharMatcher.is('<').countIn(name) >= Values.MAX_DEPTH) {
      throw new InvalidInputException("the type is nested " + Values.MAX_DEPTH + " deep or more");
    }
    String form = Ascii.toLowerCase(parts.group(1));
    // A key has an order, so it is no collection, and has no comma.
    List<String> names =
        Splitter.on(',')
            .trimResults()
            .limit(form.equals("map") ? 2 : 1)
            .splitToList(parts.group(2));
    if (form.equals("map") != (names.size() == 2) || names.get(0).matches("[^<]*,.*")) {
      throw new InvalidInputException(
          form + " takes " + (form.equals("map") ? "two types" : "one type"),
          "write list<text>, set<int> or map<text, int>");
    }
    boolean isNested = names.get(0).contains("<");
    if (!form.equals("list") && (isNested || !FieldType.named(names.get(0)).isOrdered())) {
      throw new InvalidInputException(
          "a "
              + form
              + " is sorted, and "
              + (isNested ? "a collection" : names.get(0))
              + " has no order",
          "use a list, or " + (form.equals("set") ? "an array" : "a map with no types"));
    }
    List<FieldType> types = names.stream().map(FieldType::named).toList();
    return new FieldType(
        form + "<" + Wording.list(Lists.transform(types, FieldType::shortName)) + ">",
        new Elements(
            form.equals("set"), types.size() == 2 ? types.get(0) : null, Iterables.getLast(types)));
  }

  /**
   * Returns a list or a map with each of its elements as its type has it, and in order if it has
   * one.
   */
  Object conform(Object collection) {
    if (keys != null) {
      Map<Object, Object> sorted = new TreeMap<>(keys.order());
      ((Map<?, ?>) collection)
          .forEach(
              (key, value) ->
                  checkArgument(
                      sorted.put(elementOf(key, keys), elementOf(value, values)) == null,
                      "it has a key twice"));
      return ImmutableMap.copyOf(new LinkedHashMap<>(sorted));
    }
    List<Object> all =
        ((List<?>) collection).stream().map(each -> elementOf(each, values)).toList();
    return isSet ? List.copyOf(ImmutableSortedSet.copyOf(values.order(), all)) : all;
  }

  /** JSON and the like have only text for a date or a UUID, and for any key. */
  private static Object elementOf(@Nullable Object given, FieldType type) {
    checkArgument(given != null, "an element is null");
    try {
      return given instanceof String text
          ? type.parse(text)
          : type.accept(
              given instanceof BigDecimal && type.kind() == Kind.INTEGER
                  ? type.fromStored(given)
                  : requireNonNull(given));
    } catch (InvalidInputException e) {
      throw new IllegalArgumentException(e.problem(), e);
    }
  }
}
