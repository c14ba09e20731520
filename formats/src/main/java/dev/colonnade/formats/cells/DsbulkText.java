package dev.colonnade.formats.cells;

import static java.util.Objects.requireNonNull;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.json.Json;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as the DataStax Bulk Loader writes and reads them by default. */
public final class DsbulkText {
  /** dsbulk tries hexadecimal before Base64. */
  private static final Pattern HEX = Pattern.compile("0[xX](?:\\p{XDigit}{2})*+");

  private DsbulkText() {}

  /** Returns the text of a cell. */
  public static String of(Object value) {
    return Json.readable(requireNonNull(inJson(value)));
  }

  private static @Nullable Object inJson(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(DsbulkText::inJson).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
      map.forEach((key, each) -> members.put(inJson(key), inJson(each)));
      return members;
    } else if (value instanceof Bytes bytes) {
      String base64 = Base64.getEncoder().encodeToString(bytes.toByteArray());
      return HEX.matcher(base64).matches() ? bytes.toString() : base64;
    } else if (value instanceof BigDecimal) {
      // dsbulk would round a JSON number to a double.
      return Values.toText(value);
    }
    return value instanceof Interval interval ? Durations.inCql(interval) : value;
  }

  /** Returns the bytes of a cell as 0x…. */
  static String toHex(String text) {
    try {
      return HEX.matcher(text).matches()
          ? text
          : Bytes.copyOf(Base64.getDecoder().decode(text)).toString();
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(Values.describe(text) + " is not Base64", "correct the cell");
    }
  }
}
