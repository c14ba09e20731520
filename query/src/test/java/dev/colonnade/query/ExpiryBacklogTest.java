package dev.colonnade.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.ColumnKey;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.threeten.extra.MutableClock;

/** Many records under a grouped view have expired while nothing used the store. */
class ExpiryBacklogTest {
  private static final int EXPIRED = 20_000;
  private static final int READERS = 8;
  private static final String TOTAL = "SELECT n FROM totals WHERE k = 1";

  private final MutableClock clock = MutableClock.epochUTC();
  private final Watched watched = new Watched(StoreOptions.defaults().withClock(clock));
  private final Session session = Session.on(watched.store);

  @BeforeEach
  void letThemExpire() {
    session.run(
        Source.of(
            "schema",
            """
            CREATE COLUMN FAMILY events (KEY (k int), COLUMN (id int));
            CREATE VIEW totals (KEY (k)) AS SELECT k, count(*) AS n FROM events GROUP BY k;
            CREATE VIEW latest FROM events (KEY (k), COLUMN (id DESC));
            CREATE COLUMN FAMILY other (KEY (k int), VALUE (v int));
            CREATE VIEW sums (KEY (k)) AS SELECT k, sum(v) AS v FROM other GROUP BY k;
            INSERT INTO other VALUES (1, 7);
            INSERT INTO events VALUES (1, 0);
            """));
    session.execute(
        IntStream.rangeClosed(1, EXPIRED)
            .mapToObj(id -> "(1, " + id + ")")
            .collect(joining(", ", "INSERT INTO events VALUES ", " USING TTL 60")));
    clock.add(Duration.ofMinutes(2));
    watched.cellsRead.set(0);
    watched.cellsWritten.set(0);
  }

  private List<List<Tuple>> readTogether(String select) throws Exception {
    Callable<List<Tuple>> read = () -> session.query(select).toList();
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    try {
      List<List<Tuple>> answers = new ArrayList<>();
      for (Future<List<Tuple>> answer : readers.invokeAll(Collections.nCopies(READERS, read))) {
        answers.add(answer.get());
      }
      return answers;
    } finally {
      readers.shutdown();
    }
  }

  @Test
  void aReadOfAnythingElseDoesNotPay() throws Exception {
    assertThat(readTogether("SELECT v FROM other WHERE k = 1")).containsOnly(List.of(Tuple.of(7)));
    assertThat(readTogether("SELECT v FROM sums")).containsOnly(List.of(Tuple.of(7)));
    assertThat(watched.store.family("events").row(1).get(ColumnKey.of(5))).isEmpty();
    assertThat(watched.store.family("latest").row(1).last(1)).hasSize(1);
    assertThat(watched.cellsWritten).hasValue(0);
    assertThat(watched.cellsRead).hasValueLessThan(100);
  }

  @Test
  void aWriteToAnythingElsePaysLittle() {
    session.execute("INSERT INTO other VALUES (2, 7)");
    assertThat(watched.cellsRead).hasValueLessThan(EXPIRED / 10);
    assertThat(session.query(TOTAL).toList()).containsExactly(Tuple.of(1));
  }

  @Test
  void aWriteToTheFamilySeesThemGone() {
    watched.store.transaction(
        tx -> {
          Session.on(tx).execute("INSERT INTO events VALUES (1, 5)");
          assertThat(Session.on(tx).query(TOTAL).toList()).containsExactly(Tuple.of(2));
        });
    assertThat(watched.store.verify().problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theReadersOfTheViewShareTheWork(boolean besideAWriter) throws Exception {
    if (besideAWriter) {
      session.execute("BEGIN");
    }
    assertThat(readTogether(TOTAL)).containsOnly(List.of(Tuple.of(1)));
    assertThat(watched.cellsRead).hasValueBetween(EXPIRED, 4 * EXPIRED);
  }
}
