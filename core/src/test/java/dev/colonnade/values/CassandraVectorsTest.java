package dev.colonnade.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.KeyField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CassandraVectorsTest {
  static Stream<String> orders() throws IOException {
    try (Stream<Path> files = Files.list(Vectors.folder("cassandra"))) {
      List<String> names =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.contains("Type"))
              .sorted()
              .toList();
      assertThat(names).hasSize(21);
      return names.stream();
    }
  }

  private static List<KeyField> componentsOf(String type) {
    String parts =
        type.replaceAll("CompositeType[-(]|\\)|\\.jsonl", "").replaceAll("ReversedType[-(]", "!");
    return Splitter.onPattern("[_,]")
        .splitToStream(parts)
        .map(
            part ->
                new KeyField(
                    Name.of("c"),
                    FieldType.named(part.replace("!", "")),
                    part.startsWith("!") ? Direction.DESC : Direction.ASC))
        .toList();
  }

  private static List<Object> valuesOf(Object json, List<KeyField> components) {
    List<?> parts = json instanceof List<?> list ? list : List.of(json);
    return Streams.zip(
            parts.stream(),
            components.stream().map(KeyField::type),
            (part, type) -> type.parse((type.kind() == Kind.BYTES ? "0x" : "") + part))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("orders")
  void everyPairSortsAsInCassandraAndReadsBack(String file) {
    List<KeyField> components = componentsOf(file);
    List<Map<?, ?>> lines = Vectors.read("cassandra", file);
    Vectors.assertRanked(
        lines,
        json -> {
          List<Object> values = valuesOf(json, components);
          KeyWriter out = new KeyWriter();
          Streams.forEachPair(
              values.stream(),
              components.stream(),
              (value, field) -> field.type().order().encode(value, field.direction(), out));
          KeyReader in = new KeyReader(out.toByteArray());
          Streams.forEachPair(
              values.stream(),
              components.stream(),
              (value, field) ->
                  assertEquals(
                      field.type().order().isDecodable() ? value : null,
                      field.type().order().decode(field.direction(), in)));
          return out.toByteArray();
        });
    if (components.size() == 1 && components.get(0).direction() == Direction.ASC) {
      Order order = components.get(0).type().order();
      List<Object> values =
          lines.stream().map(line -> valuesOf(line.get("value"), components).get(0)).toList();
      for (int i = 0; i < values.size(); i++) {
        for (int j = 0; j < values.size(); j++) {
          assertEquals(
              Long.compare((Long) lines.get(i).get("rank"), (Long) lines.get(j).get("rank")),
              Integer.signum(order.compare(values.get(i), values.get(j))));
        }
      }
    }
  }

  /**
   * Colonnade takes values, not Cassandra's bytes, so a long of three bytes cannot even be written.
   * Text and UUIDs can be wrong in the same ways, and are offered as MessagePack.
   */
  @Test
  void refusesTheTextAndUuidsThatCassandraRefuses() {
    int offered = 0;
    for (Map<?, ?> line : Vectors.read("cassandra", "invalid.jsonl")) {
      List<KeyField> components = componentsOf((String) line.get("type"));
      FieldType type = components.get(0).type();
      byte[] bytes = Vectors.hex(line.get("hex"));
      if (components.size() == 1 && (type.kind() == Kind.TEXT || type.kind() == Kind.UUID)) {
        byte[] header =
            Vectors.hex(
                String.format(type.kind() == Kind.TEXT ? "91d9%02x" : "91c7%02x02", bytes.length));
        TupleFormat format = TupleFormat.of(List.of(components.get(0).toField()));
        assertThrows(
            InvalidInputException.class,
            () -> format.conform(Tuple.fromBytes(Cut.join(header, bytes))),
            line.toString());
        offered++;
      }
    }
    assertEquals(28, offered);
  }
}
