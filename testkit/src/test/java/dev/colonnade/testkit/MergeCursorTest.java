package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.MergeCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A merge finds what reads by key find, and scans only where that pays. */
class MergeCursorTest {
  private static final int ROWS = 5000;

  private final Random random = new Random(1);
  private final TestClock clock = new TestClock(Instant.parse("2020-01-01T00:00:00Z"));
  private final Store store =
      Store.inMemory(
          Ddl.schema("CREATE COLUMN FAMILY t (KEY (k int), COLUMN (c int), VALUE (v text NULL))"),
          StoreOptions.defaults().withClock(clock));
  private final Session session = Session.on(store);

  /** A row has up to four records, of which some have expired. */
  @BeforeEach
  void fill() {
    for (int k = 0; k < ROWS; k++) {
      for (int c = random.nextInt(5); c > 0; c--) {
        session.execute(
            "INSERT INTO t (k, c) VALUES (?, ?) USING TTL ?", k, c, random.nextInt(4) == 0 ? 1 : 0);
      }
    }
    clock.advance(Duration.ofSeconds(2));
  }

  @AfterEach
  void close() {
    store.close();
  }

  /** Checks each answer, and returns the keys that were left to the caller. */
  private List<Integer> declinedOf(IntStream keys) {
    Layout layout = Handles.records(store).catalog().layout(store.family("t").schema().name());
    try (RecordReader reader = Handles.records(store).read()) {
      MergeCursor cursor = new MergeCursor(reader, layout, 1);
      List<Integer> declined = Lists.newArrayList();
      for (int k : keys.toArray()) {
        List<Object> key = List.of((long) k);
        List<StoredRecord> found = cursor.under(layout.bytesOf(0, key));
        if (found == null) {
          declined.add(k);
        } else {
          List<StoredRecord> expected =
              Lists.newArrayList(reader.select(layout, Selection.startingWith(key), 5));
          assertThat(Lists.transform(found, StoredRecord::identity))
              .as("row %s", k)
              .isEqualTo(Lists.transform(expected, StoredRecord::identity));
        }
      }
      return declined;
    }
  }

  @Test
  void keysThatRiseCloselyAreMergedWithTheirRepeatsAndPastTheEnd() {
    assertThat(declinedOf(random.ints(ROWS, 0, ROWS + 100).sorted())).hasSizeLessThan(100);
  }

  @Test
  void keysInNoOrderAreNeverMerged() {
    assertThat(declinedOf(random.ints(ROWS, 0, ROWS))).hasSize(ROWS);
  }

  @Test
  void keysFarApartAreSeldomMerged() {
    assertThat(declinedOf(IntStream.range(0, ROWS / 50).map(i -> 50 * i))).hasSizeGreaterThan(60);
  }

  @Test
  void itTakesUpAgainAfterAStepBack() {
    assertThat(declinedOf(IntStream.range(0, 3000).map(i -> i % 1000))).hasSizeBetween(3, 100);
  }

  @Test
  void aLargeSliceIsLeftToTheCaller() {
    session.execute("INSERT INTO t VALUES (500, 9, ?)", "x".repeat(2 << 20));
    assertThat(declinedOf(IntStream.range(0, 1000))).contains(500).doesNotContain(499, 999);
  }
}
