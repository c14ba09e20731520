package dev.colonnade.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tarantool's numbers for time zones. Only these may be written: another one crashes it. */
final class Zones {
  private static final Map<String, Integer> NUMBERS = new HashMap<>();
  private static final Map<Integer, String> NAMES = new HashMap<>();

  static {
    try {
      for (String line :
          Resources.readLines(requireNonNull(Zones.class.getResource("zones.txt")), UTF_8)) {
        if (!line.startsWith("#")) {
          List<String> words = Splitter.on(' ').splitToList(line);
          int number = Integer.parseInt(words.get(0));
          NAMES.put(number, words.get(1));
          words.subList(1, words.size()).forEach(name -> NUMBERS.put(name, number));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Zones() {}

  /** Returns 0, which means no zone, for a name that has no number. */
  static int numberOf(String name) {
    return NUMBERS.getOrDefault(name, 0);
  }

  static @Nullable String nameOf(int number) {
    return NAMES.get(number);
  }
}
