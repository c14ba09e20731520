package dev.colonnade.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.TestClock;
import dev.colonnade.testkit.WithStore;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@WithStore(schema = "school/schema.ddl", data = "grades=school/grades.csv")
class GradesTest {
  @Test
  void aProvisionalGradeExpires(Store store, TestClock clock) {
    Row biology = store.family("grades").row("Biologie", 2031);
    biology.withTtl(Duration.ofDays(7)).put(ColumnKey.of("Marie"), Tuple.of(20));
    assertEquals(1, biology.first(5).size());

    clock.advance(Duration.ofDays(7));
    assertEquals(0, biology.first(5).size());
  }

  @Test
  void theBestAreFirst(Session session) {
    assertEquals(
        "Jérôme Kaïdi",
        session.query("EXECUTE top_five ('Biologie', 2010)").next().getString("student"));
  }
}
