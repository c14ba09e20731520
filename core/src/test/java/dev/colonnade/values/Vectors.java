package dev.colonnade.values;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the behaviour that was recorded from real servers. */
final class Vectors {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);

  private Vectors() {}

  static Path folder(String server) {
    return Path.of("src/test/resources/vectors", server);
  }

  static List<Map<?, ?>> read(String server, String file) {
    try (Stream<String> lines = Files.lines(folder(server).resolve(file))) {
      return lines.<Map<?, ?>>map(line -> parse(line)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<?, ?> parse(String line) {
    try {
      return JSON.readValue(line, Map.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] hex(Object digits) {
    return HexFormat.of().parseHex((String) digits);
  }

  /** Checks that keys compare as the ranks of their lines do, over every pair. */
  static void assertRanked(List<Map<?, ?>> lines, Function<Object, byte[]> keyOf) {
    List<byte[]> keys = lines.stream().map(line -> keyOf.apply(line.get("value"))).toList();
    for (int i = 0; i < lines.size(); i++) {
      for (int j = 0; j < lines.size(); j++) {
        Map<?, ?> left = lines.get(i);
        Map<?, ?> right = lines.get(j);
        assertEquals(
            Long.compare((Long) left.get("rank"), (Long) right.get("rank")),
            Integer.signum(Arrays.compareUnsigned(keys.get(i), keys.get(j))),
            () -> left + " against " + right);
      }
    }
  }
}
