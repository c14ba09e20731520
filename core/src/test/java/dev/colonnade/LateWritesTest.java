package dev.colonnade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Cloning;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.threeten.extra.MutableClock;

/** An expired record hides older writes. Reclaiming it must never let one of those through. */
class LateWritesTest {
  private final MutableClock clock =
      MutableClock.of(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
  private final Store store =
      Store.inMemory(
          Families.schemaOf(Families.family("t", "", "n int", 0, "v text", /* ttl= */ 60)),
          StoreOptions.defaults().withClock(clock));
  private final Row row = store.family("t").row();

  private long bytes() {
    return store.stats().get(0).size().memtableBytes();
  }

  private void expireAndRead(int records) {
    IntStream.range(0, records).forEach(n -> row.put(ColumnKey.of(n), Tuple.of("x".repeat(200))));
    clock.add(Duration.ofMinutes(2));
    assertThat(row.first(1)).isEmpty();
  }

  private void writeLate() {
    row.withTimestamp(5).put(ColumnKey.of(1), Tuple.of("late"));
  }

  @Test
  void aFewExpiredRecordsStayAndHideThem() {
    expireAndRead(10);
    writeLate();
    assertThat(row.first(1)).isEmpty();
  }

  @Test
  void aFamilyThatTakesTimestampsKeepsTombstonesForTenDays() {
    row.withTimestamp(1).put(ColumnKey.of(0), Tuple.of("first"));
    expireAndRead(1000);
    assertThat(bytes()).isBetween(1000L, 60_000L);
    writeLate();
    assertThat(row.first(1)).isEmpty();

    clock.add(Tombstone.GRACE);
    row.put(ColumnKey.of(0), Tuple.of("any write, of any family"));
    assertThat(bytes()).isLessThan(1000);
  }

  @Test
  void anotherKeepsNothingAndRefusesWhatItCannotJudge() {
    expireAndRead(1000);
    assertThat(bytes()).isLessThan(100);
    assertThatThrownBy(this::writeLate)
        .hasMessageContaining("could bring back")
        .hasMessageContaining("wait until 2030-01-11T00:01:01Z");

    Engine target = EmbeddedEngine.inMemory();
    assertThat(Cloning.copy(Handles.database(store), target)).isZero();
    Row cloned = Store.on(target, StoreOptions.defaults().withClock(clock)).family("t").row();
    assertThatThrownBy(() -> cloned.withTimestamp(5).put(ColumnKey.of(1), Tuple.of("late")))
        .hasMessageContaining("could bring back");

    clock.add(Tombstone.GRACE);
    writeLate();
    assertThat(row.first(1)).hasSize(1);
  }
}
