package dev.colonnade.testkit;

import static java.util.stream.Collectors.joining;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Elements;
import dev.colonnade.values.Extension;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values of every type, with the awkward ones likely. */
final class RandomValues {
  private static final List<String> PIECES =
      List.of(
          "",
          "a",
          "A",
          "é",
          "e\u0301",
          "\0",
          "\1",
          " ",
          "\t",
          "\n",
          "\r",
          "\"",
          "'",
          ",",
          ";",
          "=",
          "-",
          "+",
          "@",
          "1",
          "NULL",
          "null",
          "true",
          "[",
          "{",
          "$map",
          "\\",
          "\uFEFF",
          "\u00a0",
          "\uFFFF",
          "😀",
          "\uD83D\uDFFF",
          "ß",
          "成");

  private final Random random;

  RandomValues(long seed) {
    this.random = new Random(seed);
  }

  static List<FieldType> everyType() {
    FieldType text = FieldType.named("string");
    return Stream.concat(
            Stream.concat(
                    FieldType.names().stream(),
                    Stream.of(
                        "list<blob>",
                        "set<text>",
                        "set<double>",
                        "map<date, list<decimal>>",
                        "map<int, timestamp>"))
                .map(FieldType::named),
            Stream.of("unicode", "unicode_ci", "sv").map(text::collate))
        .toList();
  }

  /** With {@code inTuple}, the value is also within a tuple's limits. */
  Object of(FieldType type, boolean inTuple) {
    while (true) {
      try {
        Object value = type.accept(candidate(type, 0));
        if (inTuple) {
          Tuple.of(value).toBytes();
        }
        return value;
      } catch (InvalidInputException e) {
        // Out of this type's range: draw again.
      }
    }
  }

  private Object candidate(FieldType type, int depth) {
    Elements elements = type.elements().orElse(null);
    if (elements != null) {
      List<Object> values =
          Stream.generate(() -> of(elements.values(), true)).limit(random.nextInt(3)).toList();
      Map<Object, Object> map = new LinkedHashMap<>();
      if (elements.keys() != null) {
        values.forEach(value -> map.put(of(elements.keys(), true), value));
      }
      return elements.keys() == null ? values : map;
    } else if (type.isParsedText()) {
      return type.name().equals("time")
          ? LocalTime.ofNanoOfDay(random.nextLong(86_400) * pick(List.of(1, 1_000_000_000)))
          : pick(
              List.of(
                  "::",
                  "::1",
                  "0.0.0.0",
                  "10.0.0." + random.nextInt(256),
                  "fe80::" + random.nextInt(9999)));
    }
    return switch (type.kind()) {
      case INTEGER -> integer();
      case DOUBLE ->
          pick(
              List.of(
                  0.0,
                  -0.0,
                  1.234,
                  Double.NaN,
                  Double.NEGATIVE_INFINITY,
                  Double.MIN_VALUE,
                  Double.longBitsToDouble(random.nextLong())));
      case FLOAT ->
          pick(
              List.of(
                  0f,
                  -0f,
                  0.1f,
                  Float.NaN,
                  Float.POSITIVE_INFINITY,
                  Float.intBitsToFloat(random.nextInt())));
      case DECIMAL ->
          new BigDecimal(
              integer().multiply(BigInteger.TEN.pow(random.nextInt(3))),
              pick(List.of(0, 1, 2, 3, -2, 38, 300)));
      case TEXT -> Stream.generate(() -> pick(PIECES)).limit(random.nextInt(4)).collect(joining());
      case BYTES ->
          Arrays.copyOf(
              pick(List.of(BigInteger.ONE, integer()))
                  .shiftLeft(8 * random.nextInt(2))
                  .toByteArray(),
              random.nextInt(5));
      case BOOLEAN -> random.nextBoolean();
      case UUID ->
          new UUID(
              random.nextBoolean() ? random.nextLong() : 0x1000 + random.nextInt(3),
              random.nextLong());
      case INSTANT -> Instant.ofEpochMilli(integer().longValue());
      case DATE -> LocalDate.ofEpochDay(integer().intValue());
      case DATETIME ->
          new DateTime(
              Instant.ofEpochSecond(
                  integer().longValue() % 180_000_000_000_000L, pick(List.of(0, 1, 500_000_000))),
              ZoneOffset.ofTotalSeconds(pick(List.of(0, 3600, -43_200, 20_700))),
              pick(Arrays.asList(null, null, "Europe/Paris", "MSK", "Etc/GMT+1")));
      case INTERVAL ->
          new Interval(
              small(),
              small(),
              small(),
              small(),
              small(),
              small(),
              small(),
              pick(List.of(0, 5, -5, Integer.MAX_VALUE)),
              pick(List.of(Interval.Adjust.values())));
      case ARRAY -> Stream.generate(() -> element(depth)).limit(random.nextInt(3)).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        IntStream.range(0, random.nextInt(3))
            .forEach(
                unused ->
                    map.put(random.nextInt(3) > 0 ? pick(PIECES) : element(depth), element(depth)));
        yield map;
      }
      case NUMBER -> ofAny("integer", "double", "float", "decimal");
      case SCALAR ->
          random.nextBoolean()
              ? ofAny("string")
              : ofAny("number", "varbinary", "boolean", "uuid", "datetime", "interval");
      case ANY ->
          random.nextInt(20) == 0
              ? new Extension(9, Bytes.fromHex("00"))
              : candidate(
                  FieldType.named(
                      depth > 2 ? "scalar" : pick(List.of("scalar", "scalar", "array", "map"))),
                  depth + 1);
    };
  }

  private Object element(int depth) {
    return random.nextInt(8) == 0 ? null : candidate(FieldType.named("any"), depth);
  }

  private Object ofAny(String... types) {
    return of(FieldType.named(pick(List.of(types))), true);
  }

  private long small() {
    return random.nextInt(3) == 0 ? random.nextInt(300) - 100 : 0;
  }

  private BigInteger integer() {
    int bits = pick(List.of(0, 1, 3, 7, 8, 15, 31, 32, 56, 63, 64, 65, 120, 1008, 1016, 1100));
    BigInteger magnitude =
        random.nextBoolean()
            ? new BigInteger(bits, random)
            : BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.valueOf(random.nextInt(2)));
    return random.nextBoolean() ? magnitude : magnitude.negate();
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
