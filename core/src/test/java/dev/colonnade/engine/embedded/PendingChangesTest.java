package dev.colonnade.engine.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PendingChangesTest {
  private static final int MAP = 1;

  private final Random random = new Random(1);
  private final NavigableMap<Integer, Integer> stored = new TreeMap<>();
  private long visited;

  /**
   * Counts what it shows, and now and then starts a scan again, as RocksDB does among dead keys.
   */
  private final StorageReader below =
      new StorageReader() {
        @Override
        public byte[] get(int map, byte[] key) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
          NavigableMap<Integer, Integer> range =
              stored.subMap(ceiling(from), true, ceiling(to), false);
          int restartAt = random.nextInt(20);
          if (!show(reversed ? range.descendingMap() : range, restartAt, visitor)) {
            return;
          }
          visitor.restart();
          show(reversed ? range.descendingMap() : range, Integer.MAX_VALUE, visitor);
        }

        @CanIgnoreReturnValue
        private boolean show(Map<Integer, Integer> entries, int most, Visitor visitor) {
          return entries.entrySet().stream()
              .limit(most)
              .allMatch(
                  entry -> {
                    visited++;
                    return visitor.visit(
                        Map.entry(
                            Ints.toByteArray(entry.getKey()), Ints.toByteArray(entry.getValue())));
                  });
        }
      };

  private final PendingChanges pending = new PendingChanges(below);

  private static int ceiling(byte[] bound) {
    return Ints.fromByteArray(bound) + (bound.length > Integer.BYTES ? 1 : 0);
  }

  private List<Map.Entry<Integer, Integer>> scan(int from, int to, boolean reversed, int limit) {
    List<Map.Entry<Integer, Integer>> entries = new ArrayList<>();
    pending.scan(
        MAP,
        Ints.toByteArray(from),
        Ints.toByteArray(to),
        reversed,
        new StorageReader.Visitor() {
          @Override
          public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
            entries.add(Map.entry(Ints.fromByteArray(key), Ints.fromByteArray(value)));
            return entries.size() < limit;
          }

          @Override
          public void restart() {
            entries.clear();
          }
        });
    return entries;
  }

  /** {@code kept} entries stay at the head of the queue. */
  @ParameterizedTest
  @CsvSource({"false, 0", "true, 0", "false, 3"})
  void emptyingAQueueIsLinear(boolean reversed, int kept) {
    int size = 6000;
    IntStream.range(0, size).forEach(n -> stored.put(n, n));
    for (int taken = kept; taken < size; taken++) {
      int head = scan(0, size, reversed, kept + 1).get(kept).getKey();
      assertThat(head).isEqualTo(reversed ? size - 1 - taken : taken);
      pending.remove(MAP, Ints.toByteArray(head));
    }
    assertThat(visited).isLessThan(30L * size);
  }

  @Test
  void scansShowAllChangesWhateverTheyLeapOver() {
    IntStream.range(0, 2000).forEach(n -> stored.put(n, n));
    NavigableMap<Integer, Integer> model = new TreeMap<>(stored);
    for (int step = 0; step < 3000; step++) {
      int from = random.nextInt(2000);
      int to = from + 1 + random.nextInt(step % 10 == 0 ? 60 : 600);
      if (step % 10 == 0) {
        IntStream.range(from, to).forEach(n -> pending.remove(MAP, Ints.toByteArray(n)));
        model.subMap(from, to).clear();
      } else if (random.nextInt(3) == 0) {
        pending.put(MAP, Ints.toByteArray(from), Ints.toByteArray(step));
        model.put(from, step);
      } else {
        boolean reversed = random.nextBoolean();
        int limit = 1 + random.nextInt(100);
        NavigableMap<Integer, Integer> range = model.subMap(from, true, to, false);
        assertThat(scan(from, to, reversed, limit))
            .as("step %s", step)
            .isEqualTo(
                (reversed ? range.descendingMap() : range)
                    .entrySet().stream().limit(limit).toList());
      }
    }
  }
}
