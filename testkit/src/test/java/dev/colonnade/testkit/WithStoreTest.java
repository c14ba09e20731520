package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.colonnade.Store;
import dev.colonnade.query.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@WithStore(schema = "pets/schema.ddl", data = "pets = pets/pets.csv")
class WithStoreTest {
  private static final List<Store> USED = new ArrayList<>();

  private Store prepared;

  @BeforeEach
  void remember(Store store) {
    prepared = store;
    USED.add(store);
  }

  @AfterAll
  static void everyStoreIsClosed() {
    assertThat(USED)
        .isNotEmpty()
        .allSatisfy(store -> assertThrows(IllegalStateException.class, store::schema));
  }

  private static long count(Session session, String family) {
    return session.query("SELECT count(*) AS n FROM " + family).toList().get(0).getLong("n");
  }

  @RepeatedTest(2)
  void eachTestStartsFromTheFiles(Session session) {
    assertEquals(2, count(session, "pets"));
    session.execute("DELETE FROM pets WHERE owner = 'Zoé'");
    assertEquals(1, count(session, "pets"));
  }

  @Test
  void aTestAndItsSetUpShareOneStore(Store store) {
    assertThat(store).isSameAs(prepared);
  }

  @Test
  void theClockIsTheStoresOwn(Session session, TestClock clock) {
    session.execute("INSERT INTO pets VALUES ('Ann', 'Moth') USING TTL 60");
    clock.advance(Duration.ofSeconds(59));
    assertEquals(3, count(session, "pets"));
    clock.advance(Duration.ofSeconds(1));
    assertEquals(2, count(session, "pets"));
  }

  @Test
  @WithStore(schema = "/pets/visits.cql")
  void theNearestAnnotationCountsAndMayNameCql(Store store, Session session) {
    assertEquals(0, count(session, "visits"));
    assertThat(store.schema().definitions()).hasSize(1);
  }

  @Nested
  class Inner {
    @Test
    void hasTheStoreOfTheOuterClass(Session session) {
      assertEquals(2, count(session, "pets"));
    }
  }
}
