package dev.colonnade.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.cassandra.driver.Address;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Migration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/**
 * Releases of a program that run side by side, and a client that reads the tables with the driver.
 */
class ReleasesTest {
  private static final String FIRST =
      """
      CREATE COLUMN FAMILY users (KEY (id int), VALUE (usr text, visits int));
      CREATE VIEW keen FROM users (COLUMN (visits DESC, id));
      CREATE QUERY who AS SELECT usr AS login FROM users WHERE id = ?;
      """;
  private static final String SECOND =
      """
      CREATE COLUMN FAMILY people WAS users (
        KEY (id int), VALUE (verified boolean DEFAULT false, owner text WAS usr, visits int));
      CREATE VIEW keen FROM people (COLUMN (visits DESC, id));
      CREATE VIEW totals AS SELECT owner, sum(visits) AS visits FROM people GROUP BY owner;
      CREATE QUERY who AS SELECT upper(owner) AS name FROM people WHERE id = ?;
      """;

  private final String place = LocalNode.shared().newPlace();

  private Store open(String schema) {
    return Store.open(place, Ddl.schema(schema), StoreOptions.defaults());
  }

  private List<String> plainly(String select) {
    try (CqlSession driver = NodeSessions.open()) {
      driver.execute("USE " + Address.parse(place).keyspace());
      return driver.execute(select).all().stream()
          .map(row -> String.valueOf(row.getObject(0)))
          .toList();
    }
  }

  @Test
  void neitherLosesAWriteNorGetsTheOthersAnswers() throws InterruptedException, ExecutionException {
    AtomicBoolean isOver = new AtomicBoolean();
    try (Store first = open(FIRST)) {
      Session old = Session.on(first);
      old.execute("INSERT INTO users VALUES (1, 'ann', 0), (2, 'bo', 0), (3, 'cy', 0)");
      CompletableFuture<Integer> visits =
          CompletableFuture.supplyAsync(
              () -> {
                int made = 0;
                for (; !isOver.get(); made++) {
                  old.execute("UPDATE users SET visits = visits + 1 WHERE id = 1");
                  old.execute("INSERT INTO users VALUES (2, 'bo', ?)", made + 1);
                  assertEquals("login\nann\n", Stores.run(first, "EXECUTE who (1)"));
                  assertEquals(
                      "id,usr,visits\n3,cy,0\n",
                      Stores.run(first, "SELECT * FROM users WHERE id = 3"));
                }
                return made;
              });
      try (Store tool = Store.open(place, StoreOptions.defaults())) {
        assertThat(tool.plan(Ddl.schema(SECOND), Migration.Removal.REFUSE).notices())
            .contains(
                "other clients still read main.people in the table users",
                "other clients still read 'owner' of main.people in the column usr of the table"
                    + " users",
                "other clients still read 'owner' of main.keen in the column usr of the table keen",
                "other clients read 'verified' of main.people in the column verified of the table"
                    + " users, where records that are not written again have null for false");
      }
      try (Store second = open(SECOND)) {
        Session next = Session.on(second);
        next.execute("UPDATE people SET verified = true WHERE id = 2");
        for (int i = 0; i < 20; i++) {
          next.execute("UPDATE people SET visits = visits + 1000 WHERE id = 1");
          assertEquals("name\nANN\n", Stores.run(second, "EXECUTE who (1)"));
        }
        isOver.set(true);
        int made = visits.get();
        old.execute("INSERT INTO users VALUES (2, 'bo', 7)");

        assertEquals(List.of(), second.verify().problems());
        assertEquals(
            "id,verified,owner,visits\n1,false,ann,"
                + (20_000 + made)
                + "\n2,true,bo,7\n3,false,cy,0\n",
            Stores.run(second, "SELECT * FROM people ORDER BY visits DESC"));
        assertEquals(
            "visits\n7\n", Stores.run(second, "SELECT visits FROM totals WHERE owner = 'bo'"));
        assertEquals(List.of("ann", "bo", "cy"), plainly("SELECT usr FROM keen WHERE shard = 0"));
        assertEquals(
            List.of("false", "true", "null"),
            plainly("SELECT verified FROM users WHERE id IN (1, 2, 3)"));
      }
    } finally {
      isOver.set(true);
    }
  }

  @Test
  void aTypeGrowsOnlyWhereOtherClientsAreToldOfItsTable() {
    String wider = FIRST.replace("visits int", "visits bigint");
    try (Store first = open(FIRST)) {
      Stores.run(first, "INSERT INTO users VALUES (1, 'ann', 1) USING TTL 600");
      assertThatThrownBy(() -> open(wider))
          .hasMessageContaining("needs a column of type bigint")
          .hasMessageContaining("apply --offline");

      try (Store tool = Store.open(place, StoreOptions.defaults())) {
        assertThat(
                tool.apply(Ddl.schema(wider), Migration.Removal.REFUSE, Migration.Writers.STOPPED)
                    .notices())
            .containsExactly(
                "other clients must read main.users in the table users_3: the table users is"
                    + " dropped",
                "other clients must read main.keen in the table keen_4: the table keen is dropped");
        Stores.run(tool, "INSERT INTO users VALUES (2, 'bo', 3000000000)");
      }
      Stores.run(first, "INSERT INTO users VALUES (3, 'cy', 2)");
      assertEquals(
          List.of("1", "3000000000", "2"),
          plainly("SELECT visits FROM users_3 WHERE id IN (1, 2, 3)"));
      assertEquals(
          List.of("3000000000", "2", "1"), plainly("SELECT visits FROM keen_4 WHERE shard = 0"));
      assertEquals(
          "id\n1\n", Stores.run(first, "SELECT id FROM users WHERE ttl() <= 600 ALLOW FILTERING"));
    }
  }
}
