package dev.colonnade.values;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.errors.InvalidInputException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TarantoolVectorsTest {
  private static final HexFormat HEX = HexFormat.of();

  private static Object valueOf(String type, Object json) {
    return switch (type) {
      case "int" -> FieldType.named("integer").parse(json.toString());
      case "float32" -> Float.valueOf((String) json);
      case "varbinary" -> Bytes.fromHex((String) json);
      case "interval" -> intervalOf((Map<?, ?>) json);
      case "array", "tuple" -> ((List<?>) json).stream().map(TarantoolVectorsTest::tagged).toList();
      case "map" -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        ((List<?>) json)
            .forEach(
                pair -> map.put(tagged(((List<?>) pair).get(0)), tagged(((List<?>) pair).get(1))));
        yield map;
      }
      case "number", "scalar", "any" -> tagged(json);
      default -> FieldType.named(type).parse(json.toString());
    };
  }

  private static Object tagged(Object json) {
    if (json == null) {
      return null;
    }
    Map.Entry<?, ?> only = Iterables.getOnlyElement(((Map<?, ?>) json).entrySet());
    return valueOf((String) only.getKey(), only.getValue());
  }

  private static Interval intervalOf(Map<?, ?> parts) {
    long[] p =
        Stream.of("year", "month", "week", "day", "hour", "min", "sec", "nsec")
            .mapToLong(part -> parts.get(part) == null ? 0 : (Long) parts.get(part))
            .toArray();
    return new Interval(
        p[0],
        p[1],
        p[2],
        p[3],
        p[4],
        p[5],
        p[6],
        p[7],
        Interval.Adjust.valueOf(Ascii.toUpperCase((String) parts.get("adjust"))));
  }

  @Test
  void valuesHaveTarantoolsBytesBothWays() {
    List<Map<?, ?>> lines = Vectors.read("tarantool", "tuples.jsonl");
    assertEquals(214, lines.size());
    for (Map<?, ?> line : lines) {
      String type = (String) line.get("type");
      Object value = valueOf(type, line.get("value"));
      Tuple tuple = type.equals("tuple") ? Tuple.copyOf((List<?>) value) : Tuple.of(value);
      String hex = (type.equals("tuple") ? "" : "91") + line.get("hex");
      // A decimal's negative zero reads as zero, on purpose.
      boolean negativeZero = value instanceof BigDecimal decimal && decimal.signum() == 0;
      assertEquals(
          negativeZero ? hex.replaceFirst("d$", "c") : hex,
          HEX.formatHex(tuple.toBytes()),
          line.toString());
      assertEquals(tuple, Tuple.fromBytes(HEX.parseHex(hex)), line.toString());
    }
  }

  @Test
  void longValuesHaveTarantoolsHeaders() {
    for (Map<?, ?> line : Vectors.read("tarantool", "lengths-large.jsonl")) {
      int length = ((Long) line.get("length")).intValue();
      Object value =
          switch ((String) line.get("type")) {
            case "string" -> "a".repeat(length);
            case "varbinary" -> new byte[length];
            case "array" -> Collections.nCopies(length, 0);
            default -> Maps.toMap(IntStream.range(0, length).iterator(), unused -> 0);
          };
      byte[] bytes = Tuple.of(value).toBytes();
      assertThat(HEX.formatHex(bytes, 1, 8)).startsWith((String) line.get("header_hex"));
      assertEquals(Tuple.of(value), Tuple.fromBytes(bytes));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "datetime, datetime,",
    "decimal, decimal,",
    "integer, integer,",
    "unsigned, unsigned,",
    "string-binary, string,",
    "string-unicode, string, unicode",
    "string-unicode_ci, string, unicode_ci"
  })
  void keysSortAsInTarantool(String file, String typeName, String collation) {
    FieldType type =
        collation == null
            ? FieldType.named(typeName)
            : FieldType.named(typeName).collate(collation);
    Vectors.assertRanked(
        Vectors.read("tarantool", "ordering-" + file + ".jsonl"),
        json -> {
          KeyWriter out = new KeyWriter();
          type.order().encode(type.parse(json.toString()), Direction.ASC, out);
          return out.toByteArray();
        });
  }

  @Test
  void zonesHaveTarantoolsNumbersOrNone() {
    for (Map<?, ?> line : Vectors.read("tarantool", "tzindex.jsonl")) {
      DateTime time =
          new DateTime(Instant.ofEpochSecond(0, 1), ZoneOffset.UTC, (String) line.get("name"));
      byte[] bytes = Tuple.of(time).toBytes();
      long number =
          ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getShort(bytes.length - 2);
      assertEquals(line.containsKey("refused") ? 0L : line.get("tzindex"), number, line.toString());
      assertEquals(time, Tuple.fromBytes(bytes).get(0));
    }
    assertNull(DateTime.of(ZonedDateTime.parse("2024-01-01T00:00+02:00[Europe/Kyiv]")).zone());
  }

  @Test
  void formatsAcceptWhatTarantoolsDoButForTheKnownDifferences() {
    List<String> differences = new ArrayList<>();
    for (Map<?, ?> line :
        Iterables.concat(
            Vectors.read("tarantool", "formats.jsonl"),
            Vectors.read("tarantool", "formats-matrix.jsonl"))) {
      String given = (String) line.get("tuple_hex");
      Object expected =
          (Boolean) line.get("accepted")
              ? requireNonNullElse(line.get("stored_hex"), given)
              : "refused";
      TupleFormat format = formatOf(line);
      String actual;
      try {
        actual = HEX.formatHex(format.conform(Tuple.fromBytes(HEX.parseHex(given))).toBytes());
      } catch (InvalidInputException e) {
        actual = "refused";
      }
      if (!actual.equals(expected)) {
        Field second = format.fields().get(1);
        differences.add(second.type() + (second.nullable() ? "? " : " ") + given + " " + actual);
      }
    }
    assertThat(differences)
        .containsOnly(
            // A double is always 64 bits.
            "double 920101 9201cb3ff0000000000000",
            "double 9201ff 9201cbbff0000000000000",
            "double 9201cfffffffffffffffff 9201cb43f0000000000000",
            "double 9201ca3fc00000 9201cb3ff8000000000000",
            // An explicit null stays null, and a required any refuses it.
            "string 9201c0 refused",
            "string? 9201c0 9201c0",
            "string 9401c0c0a56578747261 refused",
            "any 9201c0 refused",
            // A scalar takes an interval.
            "scalar 9201c705060203010801 9201c705060203010801",
            // Text is UTF-8.
            "string 9201a2fffe refused");
  }

  private static TupleFormat formatOf(Map<?, ?> line) {
    List<Field> fields = new ArrayList<>();
    for (Object each : (List<?>) line.get("format")) {
      Map<?, ?> field = (Map<?, ?>) each;
      fields.add(
          new Field(
              Name.of((String) field.get("name")),
              FieldType.named((String) field.get("type")),
              field.get("is_nullable") != null,
              tagged(field.get("default"))));
    }
    return new TupleFormat(
        fields,
        /* open= */ true,
        line.get("field_count") instanceof Long count ? count.intValue() : 0);
  }
}
