package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.values.Tuple;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The Java types that drivers take. */
class JavaValuesTest {
  private static final Instant NOW = Instant.parse("2030-01-01T08:00:00.123456789Z");
  private static final Instant STORED = Instant.parse("2030-01-01T08:00:00.123Z");

  record Visit(Instant at, Optional<String> page, OptionalInt seconds, Optional<ByteBuffer> mark) {}

  private final Store store =
      Store.inMemory(
          Ddl.schema(
              """
              CREATE COLUMN FAMILY visits (
                COLUMN (at timestamp), VALUE (page text NULL, seconds int NULL, mark blob NULL));
              CREATE COLUMN FAMILY exact (KEY (k int), VALUE (at datetime));
              """));
  private final Session session = Session.on(store);
  private final Row visits = store.family("visits").row();

  @Test
  void aTimestampTakesAnyInstantAndFindsItAgain() {
    visits.put(ColumnKey.of(NOW));
    session.execute("UPDATE visits SET page = 'home' WHERE at = ?", NOW);
    assertThat(visits.get(ColumnKey.of(NOW))).isPresent();
    assertThat(
            session
                .query("SELECT at, page FROM visits WHERE at IN ?", List.of(NOW))
                .next()
                .toList())
        .containsExactly(STORED, "home");
    session.execute("INSERT INTO visits (at) VALUES (?)", Instant.EPOCH.minusNanos(1));
    assertThat(visits.get(ColumnKey.of(Instant.ofEpochMilli(-1)))).isPresent();
  }

  @Test
  void aBoundAndAJoinStillCompareExactly() {
    visits.put(ColumnKey.of(NOW));
    session.execute("INSERT INTO exact VALUES (1, ?), (2, ?)", NOW, STORED);
    assertThat(session.query("SELECT at FROM visits WHERE at < ?", NOW).toList()).hasSize(1);
    assertThat(
            session
                .query("SELECT k FROM exact JOIN visits ON visits.at = exact.at ALLOW FILTERING")
                .toList())
        .containsExactly(Tuple.of(2));
  }

  @Test
  void anEmptyOptionalIsNull() {
    Visit full =
        new Visit(
            STORED,
            Optional.of("home"),
            OptionalInt.of(3),
            Optional.of(ByteBuffer.wrap(new byte[] {1})));
    Visit bare = new Visit(Instant.EPOCH, Optional.empty(), OptionalInt.empty(), Optional.empty());
    visits.put(full);
    visits.put(bare);
    assertThat(visits.read(Slice.all()).as(Visit.class).toList()).containsExactly(bare, full);
    assertThat(session.query("SELECT * FROM visits").as(Visit.class).toList())
        .containsExactly(bare, full);

    session.execute(
        "UPDATE visits SET page = ?, seconds = ? WHERE at = ?",
        Optional.empty(),
        OptionalLong.of(4),
        STORED);
    assertThat(
            session
                .query("SELECT page, seconds FROM visits WHERE at = ?", Optional.of(STORED))
                .toList())
        .containsExactly(Tuple.of(Optional.empty(), 4));
  }
}
