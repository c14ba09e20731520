package dev.colonnade.internal.operator;

import com.google.common.collect.Iterables;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What UNNEST makes of a value. */
public final class Unnesting {
  private Unnesting() {}

  /**
   * Returns each element alone; or if they are to be {@code pairs}, each key of a map with its
   * value.
   *
   * @throws InvalidInputException if it is no such collection, and not null
   */
  public static Iterable<List<@Nullable Object>> elementsOf(@Nullable Object value, boolean pairs) {
    if (value instanceof Map<?, ?> map && pairs) {
      return Iterables.transform(
          map.entrySet(), entry -> Arrays.asList(entry.getKey(), entry.getValue()));
    } else if (value instanceof List<?> list) {
      return Iterables.transform(list, element -> Collections.singletonList(element));
    } else if (value != null) {
      throw new InvalidInputException(
          "UNNEST needs an array, and this is " + Values.describe(value));
    }
    return List.of();
  }
}
