package dev.colonnade.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import dev.colonnade.Store;
import dev.colonnade.cassandra.driver.Address;
import dev.colonnade.cql.mapping.CqlMapping;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.json.Json;
import dev.colonnade.node.CassandraNode;
import dev.colonnade.query.Session;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client sees that knows nothing of Colonnade. */
class PlainTablesTest {
  private static final String AUCTION =
      """
      INSERT INTO user VALUES (1, 'Émile'), (2, 'ann');
      INSERT INTO item VALUES (7, 1, 'A clock');
      INSERT INTO bid VALUES (7, 12.50, 2), (7, 15, 2);
      INSERT INTO comment VALUES ('00000000-0000-1000-8000-000000000000', 2, 1, 'Thanks');
      """;

  private final String place = LocalNode.shared().newPlace();

  private CqlSession plainSession() {
    CqlSession session = NodeSessions.open();
    session.execute("USE " + Address.parse(place).keyspace());
    return session;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "address-book/demo.ddl",
        "auction/schema.ddl",
        "catalog/demo.ddl",
        "game/leaderboard.ddl",
        "hotels/schema.ddl hotels/demo.ddl",
        "school/schema.ddl school/demo.ddl",
        "timeline/schema.ddl timeline/demo.ddl"
      })
  void theDriverReadsEveryFieldOfASample(String scripts) {
    try (Store store = Stores.open(place, "");
        CqlSession driver = plainSession()) {
      Session session = Session.on(store).allowingFiles();
      for (String script : Splitter.on(' ').split(scripts)) {
        session.run(Source.read(CassandraNode.ROOT.resolve("samples").resolve(script)));
      }
      if (scripts.startsWith("auction")) {
        session.run(Source.of("auction", AUCTION));
      }

      for (FamilySchema table : store.schema().tables()) {
        List<Field> fields =
            Layout.detached(table).fields().stream()
                .filter(field -> !field.equals(FamilySchema.EXTRAS))
                .toList();
        String select =
            fields.stream()
                .map(field -> '"' + field.name().toString() + '"')
                .collect(joining(", ", "SELECT ", " FROM "));
        List<Row> rows =
            driver
                .execute(
                    select.toLowerCase(Locale.ROOT) + CqlMapping.tableNameOf(table.name().name()))
                .all();

        assertThat(rows)
            .as(table.name().toString())
            .map(
                row ->
                    IntStream.range(0, fields.size())
                        .mapToObj(i -> textOf(row.getObject(i)))
                        .toList())
            .containsExactlyInAnyOrderElementsOf(
                Lists.transform(
                    session.query(select + table.name()).toList(),
                    record -> Lists.transform(record.toList(), PlainTablesTest::textOf)));
      }
    }
  }

  /** In a key, Cassandra has one spelling of a decimal. */
  private static String textOf(Object value) {
    return value == null
        ? null
        : value instanceof BigDecimal number
            ? number.stripTrailingZeros().toString()
            : Json.readable(Values.of(value));
  }

  @Test
  void eachTypeIsItsCqlType() {
    try (Store store = Stores.open(place, "");
        CqlSession driver = plainSession()) {
      Stores.run(
          store,
          """
          CREATE COLUMN FAMILY t (KEY (host inet), COLUMN (at time DESC, price decimal),
            VALUE (steps list<int>, tags set<text>, seen map<date, boolean>));
          INSERT INTO t VALUES ('::1', '08:30', 1.5, [3, 1], {'b', 'a'}, {'2024-01-01': true});
          """);

      Row row =
          driver
              .execute("SELECT * FROM t WHERE host = '::1' AND at = '08:30:00' AND price = 1.5")
              .one();

      assertEquals(InetAddresses.forString("::1"), row.getInetAddress("host"));
      assertEquals(LocalTime.of(8, 30), row.getLocalTime("at"));
      assertEquals(new BigDecimal("1.5"), row.getBigDecimal("price"));
      assertEquals(List.of(3, 1), row.getList("steps", Integer.class));
      assertEquals(Set.of("a", "b"), row.getSet("tags", String.class));
      assertEquals(
          Map.of(LocalDate.of(2024, 1, 1), true),
          row.getMap("seen", LocalDate.class, Boolean.class));
      assertEquals(0, row.getByteBuffer("\"Colonnade\"").remaining());
    }
  }

  @Test
  void writesWithOneGivenTimestampSettleColumnByColumn() {
    try (Store store =
        Stores.open(place, "CREATE COLUMN FAMILY t (KEY (k int), VALUE (a text, b text))")) {
      assertEquals(
          "a,b\nz,z\n",
          Stores.run(
              store,
              """
              INSERT INTO t VALUES (1, 'z', 'm') USING TIMESTAMP 5;
              INSERT INTO t VALUES (1, 'm', 'z') USING TIMESTAMP 5;
              SELECT a, b FROM t;
              """));
    }
  }
}
