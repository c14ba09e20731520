package dev.colonnade.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.testing.GcFinalization;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.values.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResourceUseTest {
  private final Watched watched = new Watched();
  private final Session session = Session.on(watched.store);

  private void fill() {
    session.execute("CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n int))");
    session.execute(
        IntStream.range(0, 5000)
            .mapToObj(n -> "(1, " + n + ")")
            .collect(joining(", ", "INSERT INTO t VALUES ", "")));
  }

  @Test
  void takingTheLastResultReleasesTheSnapshot() {
    fill();
    Rows count = session.query("SELECT count(*) FROM t");
    assertThat(watched.openSnapshots).hasValue(1);
    assertThat(count.next()).isEqualTo(Tuple.of(5000));
    assertThat(watched.openSnapshots).hasValue(0);
    assertThat(count.hasNext()).isFalse();
  }

  @Test
  void resultsThatAreDroppedHalfReadReleaseItToo() {
    fill();
    assertThat(session.query("SELECT n FROM t").next()).isEqualTo(Tuple.of(0));
    GcFinalization.awaitDone(() -> watched.openSnapshots.get() == 0);
  }

  @Test
  void streamsOfAMapReadWhatTheyTake() {
    fill();
    Map<ColumnKey, Column> tail = watched.store.family("t").row(1).asMap().tailMap(ColumnKey.of(7));
    for (Collection<?> view : List.of(tail.keySet(), tail.values(), tail.entrySet())) {
      watched.cellsRead.set(0);
      assertThat(view.stream().findFirst()).isPresent();
      assertThat(watched.cellsRead).hasValueBetween(1, 256);
    }
  }

  @Test
  void aRunOfCreatesIsOneChangeUnlessOneIsRefused() {
    watched.catalogsStored.set(0);
    String creates =
        IntStream.range(0, 50)
            .mapToObj(n -> "CREATE COLUMN FAMILY t" + n + " (KEY (k int));")
            .collect(joining());
    session.run(Source.of("s", creates));
    assertThat(watched.catalogsStored).hasValue(1);

    assertThatThrownBy(
            () ->
                session.run(
                    Source.of(
                        "s",
                        "CREATE COLUMN FAMILY made (KEY (k int)); CREATE COLUMN FAMILY t0 (KEY (k"
                            + " text)); CREATE COLUMN FAMILY not_made (KEY (k int))")))
        .hasMessageContaining("a different column family named 't0' exists");
    assertThat(Iterables.getLast(watched.store.schema().definitions()).name())
        .hasToString("main.made");
  }
}
