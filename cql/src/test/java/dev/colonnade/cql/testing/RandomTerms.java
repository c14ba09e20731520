package dev.colonnade.cql.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlType;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices, and values of CQL's types. */
public final class RandomTerms {
  /** None is a string that a server could take for the name of a host. */
  private static final Map<String, List<String>> VALID =
      ImmutableMap.<String, List<String>>builder()
          .put("int", List.of("1", "2", "-3", "1 + 2", "(int) 4"))
          .put("bigint", List.of("1", "9000000000", "toUnixTimestamp(now())"))
          .put("smallint", List.of("1", "300"))
          .put("tinyint", List.of("1", "-128"))
          .put("varint", List.of("1", "123456789012345678901234567890"))
          .put("counter", List.of("1", "5"))
          .put("double", List.of("1", "1.5", "NaN", "-2e3"))
          .put("float", List.of("1", "0.5"))
          .put("decimal", List.of("1", "19.99"))
          .put("text", List.of("'a'", "'it''s'", "$$é$$"))
          .put("ascii", List.of("'a'", "'b'"))
          .put("boolean", List.of("true", "FALSE"))
          .put("blob", List.of("0xCAFE", "textAsBlob('a')"))
          .put("uuid", List.of("123e4567-e89b-42d3-a456-426614174000", "uuid()", "now()"))
          .put(
              "timeuuid",
              List.of("50554d6e-29bb-11e5-b345-feff819cdc9f", "now()", "minTimeuuid('2024-01-01')"))
          .put(
              "timestamp",
              List.of(
                  "'2024-06-30'",
                  "'2024-06-30 14:30:00+0000'",
                  "'2024-06-30T14:30:00.123Z'",
                  "1700000000000",
                  "toTimestamp(now())",
                  "currentTimestamp() - 1d"))
          .put("date", List.of("'2024-06-30'", "currentDate()", "toDate(now())"))
          .put("time", List.of("'14:30:00'", "'08:12:54.123'"))
          .put("duration", List.of("1h30m", "2d", "P1D"))
          .buildOrThrow();

  private static final List<String> ANY =
      List.of(
          "1",
          "1.5",
          "'a'",
          "'1'",
          "''",
          "true",
          "0xCAFE",
          "0xABC",
          "null",
          "[1]",
          "{1}",
          "{}",
          "{1: 1}",
          "(1, 2)",
          "now()",
          "uuid()",
          "1h",
          "3000000000",
          "'2024-13-01'",
          "'é'",
          "'25:00:00'",
          "123e4567-e89b-42d3-a456-426614174000",
          "nope()",
          "dateOf(now())",
          "[null]",
          "\"a\"",
          "{nope: 1}");

  static final List<String> NATIVE_TYPES =
      VALID.keySet().stream().filter(name -> !name.equals("counter")).toList();

  private final Random random;

  public RandomTerms(long seed) {
    this.random = new Random(seed);
  }

  public boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public String pick(String... choices) {
    return pick(List.of(choices));
  }

  String maybe(int percent, String text) {
    return chance(percent) ? text : "";
  }

  /** Returns from {@code least} to {@code most} items, with commas. */
  String several(int least, int most, Supplier<String> item) {
    return Stream.generate(item)
        .limit(least + random.nextInt(most - least + 1))
        .collect(joining(", "));
  }

  /** Returns a value that is usually of the type. One in «» is to be sent as a bind marker. */
  String value(CqlType type) {
    return chance(4) ? pick(ANY) : chance(25) ? "«" + valid(type) + "»" : valid(type);
  }

  String valid(CqlType type) {
    return switch (type.kind()) {
      case NATIVE -> pick(VALID.get(type.name()));
      case LIST -> "[" + several(1, 2, () -> valid(type.values())) + "]";
      case SET -> "{" + several(1, 2, () -> valid(type.values())) + "}";
      case MAP -> "{" + valid(type.keys()) + ": " + valid(type.values()) + "}";
      case TUPLE -> "(" + Wording.list(Lists.transform(type.arguments(), this::valid)) + ")";
      case VECTOR -> "[0.5, 1.5]";
      case USER, CUSTOM -> pick("{street: 'a'}", "{street: 'a', zip: 1}");
    };
  }
}
