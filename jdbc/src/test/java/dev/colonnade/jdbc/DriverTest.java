package dev.colonnade.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Defaults;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.query.Session;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DriverTest {
  private final String url = "jdbc:colonnade:mem:" + UUID.randomUUID();
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void open() throws SQLException {
    connection = DriverManager.getConnection(url);
    statement = connection.createStatement();
    statement.execute("CREATE COLUMN FAMILY users (KEY (id int), VALUE (name text, age int NULL))");
    statement.execute("CREATE UNIQUE VIEW names FROM users (KEY (name))");
    assertEquals(
        2, statement.executeUpdate("INSERT INTO users VALUES (1, 'ann', 30), (2, 'bo', NULL)"));
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private static List<String> column(ResultSet results, String label) throws SQLException {
    List<String> values = new ArrayList<>();
    while (results.next()) {
      values.add(results.getString(label));
    }
    return values;
  }

  private List<String> namesSeenByAnother() throws SQLException {
    try (Connection other = DriverManager.getConnection(url)) {
      return column(other.createStatement().executeQuery("SELECT name FROM users"), "NAME");
    }
  }

  private static String stateOf(Executable work) {
    return assertThrows(SQLException.class, work).getSQLState();
  }

  static Stream<Arguments> values() {
    return Stream.of(
        arguments("int", 7, Types.INTEGER),
        arguments("bigint", Long.MIN_VALUE, Types.BIGINT),
        arguments("varint", BigInteger.TEN.pow(30), Types.NUMERIC),
        arguments("decimal", new BigDecimal("1.50"), Types.DECIMAL),
        arguments("double", 0.1, Types.DOUBLE),
        arguments("float", 0.1f, Types.REAL),
        arguments("boolean", true, Types.BOOLEAN),
        arguments("text", "'); DROP VIEW names; --", Types.VARCHAR),
        arguments("blob", new byte[] {0, -1}, Types.VARBINARY),
        arguments("uuid", new UUID(0x4000, Long.MIN_VALUE), Types.OTHER),
        arguments("date", Date.valueOf("1500-03-04"), Types.DATE),
        arguments(
            "timestamp",
            Timestamp.from(Instant.parse("2024-03-31T01:30:00.123Z")),
            Types.TIMESTAMP),
        arguments(
            "datetime",
            OffsetDateTime.parse("2024-03-31T01:30+05:45"),
            Types.TIMESTAMP_WITH_TIMEZONE),
        arguments("list<text>", List.of("b", "a"), Types.OTHER));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueComesBackAsItWasGiven(String type, Object value, int code) throws Exception {
    statement.execute("CREATE COLUMN FAMILY t (COLUMN (k int), VALUE (v " + type + " NULL))");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
    insert.setInt(1, 1);
    insert.setObject(2, value);
    insert.addBatch();
    insert.setLong(1, 2);
    insert.setNull(2, code);
    insert.addBatch();
    assertThat(insert.executeBatch()).containsExactly(1, 1);

    ResultSet results = statement.executeQuery("SELECT v FROM t");
    assertEquals(code, results.getMetaData().getColumnType(1));
    assertTrue(results.next());
    assertThat(results.getObject(1))
        .isEqualTo(value)
        .isInstanceOf(Class.forName(results.getMetaData().getColumnClassName(1)));
    assertTrue(results.next());
    assertNull(results.getObject("v"));
    assertTrue(results.wasNull());
    assertFalse(results.next());
  }

  @Test
  void aGetterConvertsButLosesNothing() throws SQLException {
    ResultSet results =
        statement.executeQuery(
            "SELECT '12' AS t, 5000000000 AS big, 2.5 AS half, CAST('2024-05-06' AS date) AS day,"
                + " age FROM users WHERE id = 2");
    assertEquals("24000", stateOf(() -> results.getInt(1)));
    assertTrue(results.next());
    assertEquals(12, results.getInt("t"));
    assertEquals("5000000000", results.getString(2));
    assertEquals(0, results.getInt("age"));
    assertEquals(LocalDate.of(2024, 5, 6), results.getObject("day", LocalDate.class));
    assertEquals(
        Instant.parse("2024-05-05T15:00:00Z").toEpochMilli(),
        results.getDate(4, Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"))).getTime());
    assertThatThrownBy(() -> results.getInt("big"))
        .isInstanceOf(SQLDataException.class)
        .hasMessageContaining("big: 5000000000 does not fit");
    assertEquals("22000", stateOf(() -> results.getLong("half")));
    assertEquals("42S22", stateOf(() -> results.getInt("nothing")));
    assertEquals("07009", stateOf(() -> results.getInt(6)));
    assertEquals("HYC00", stateOf(results::previous));
    statement.close();
    assertEquals("HY010", stateOf(results::next));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO users VALUES (3, 'ann', 1)           | 23505
          INSERT INTO users VALUES (3, 'cy', 'old')        | 22000
          SELECT 1 / (id - 1) FROM users WHERE id = 1      | 22000
          SELEC 1                                          | 42000
          SELECT nam FROM users                            | 42000
          SELECT * FROM '/etc/hostname'                    | 42000
          """)
  void aFailureHasItsState(String text, String state) {
    assertEquals(
        state,
        stateOf(
            () -> {
              if (statement.execute(text)) {
                statement.getResultSet().next();
              }
            }));
  }

  @Test
  void aStatementOfTheWrongKindIsNotRun() throws SQLException {
    assertEquals("02000", stateOf(() -> statement.executeQuery("DELETE FROM users WHERE id = 1")));
    assertEquals(
        "07001",
        stateOf(() -> connection.prepareStatement("DELETE FROM users WHERE id = ?").execute()));
    connection.setReadOnly(true);
    assertEquals("25006", stateOf(() -> statement.execute("DELETE FROM users WHERE id = 1")));
    assertThat(column(statement.executeQuery("DESCRIBE users"), "line"))
        .first()
        .asString()
        .startsWith("CREATE COLUMN FAMILY");
    assertThat(namesSeenByAnother()).containsExactly("ann", "bo");
  }

  @Test
  void filesAreReachedOnlyIfTheAddressSaysSo(@TempDir Path directory) throws Exception {
    String copy = "COPY users TO '" + directory.resolve("users.csv") + "'";
    assertThrows(SQLException.class, () -> statement.execute(copy));
    assertThat(directory).isEmptyDirectory();
    try (Connection trusted = DriverManager.getConnection(url + "?files=true")) {
      assertEquals(2, trusted.createStatement().executeUpdate(copy));
    }
    assertEquals("08001", stateOf(() -> DriverManager.getConnection(url + "?file=true")));
  }

  @Test
  void theUnwrappedSessionFollowsTheConnection() throws SQLException {
    Session session = connection.unwrap(Session.class);
    connection.setAutoCommit(false);
    session.execute("DELETE FROM users WHERE id = 1");
    connection.commit();
    session.execute("DELETE FROM users WHERE id = 2");
    assertThat(namesSeenByAnother()).containsExactly("bo");
    connection.rollback();
    session.run(
        Source.of(
            "script",
            "CREATE COLUMN FAMILY a (KEY (k int)); CREATE COLUMN FAMILY b (KEY (k int))"));
    connection.rollback();
    assertEquals("42000", stateOf(() -> statement.execute("SELECT * FROM a")));

    connection.setReadOnly(true);
    assertThatThrownBy(() -> session.execute("DELETE FROM users WHERE id = 2"))
        .hasMessageContaining("read-only");
    connection.close();
    assertThatThrownBy(() -> session.query("SELECT * FROM users")).hasMessageContaining("closed");
    assertThat(namesSeenByAnother()).containsExactly("bo");
  }

  @Test
  void aReadOnlyTransactionSeesOneMomentAndHoldsUpNobody() throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    connection.setSchema("main");
    assertTrue(statement.executeQuery("SELECT * FROM users WHERE id = 2").next());
    try (Connection other = DriverManager.getConnection(url)) {
      other.createStatement().execute("DELETE FROM users WHERE id = 1");
    }
    assertTrue(statement.executeQuery("SELECT * FROM users WHERE id = 1").next());
    connection.commit();
    assertFalse(statement.executeQuery("SELECT * FROM users WHERE id = 1").next());
  }

  @Test
  void aDataSourceLeavesTheProgramsStoreOpen() throws SQLException {
    try (Store store = Store.inMemory(Ddl.schema("CREATE COLUMN FAMILY a (KEY (k int))"))) {
      try (Connection own = new ColonnadeDataSource(store).getConnection()) {
        own.createStatement().execute("INSERT INTO a VALUES (1)");
      }
      assertEquals(1, store.family("a").scan().count());
    }
  }

  @Test
  void aTransactionIsSeenOnceItIsCommitted() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("DELETE FROM users WHERE id = 1");
    assertThat(namesSeenByAnother()).containsExactly("ann", "bo");
    connection.commit();
    statement.execute("DELETE FROM users WHERE id = 2");
    connection.rollback();
    statement.execute("DELETE FROM users WHERE id = 2");
    connection.close();
    assertThat(namesSeenByAnother()).containsExactly("bo");
    assertEquals("08003", stateOf(connection::createStatement));
  }

  @Test
  void nothingOfAFailedTransactionIsCommitted() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("INSERT INTO users VALUES (3, 'cy', 1)");
    assertEquals(
        "23505", stateOf(() -> statement.execute("INSERT INTO users VALUES (4, 'cy', 1)")));
    assertEquals(
        "25000", stateOf(() -> statement.execute("INSERT INTO users VALUES (5, 'di', 1)")));
    assertEquals("25000", stateOf(connection::commit));
    statement.execute("INSERT INTO users VALUES (6, 'ed', 1)");
    connection.setAutoCommit(true);
    assertThat(namesSeenByAnother()).containsExactly("ann", "bo", "ed");
  }

  @Test
  void anotherThreadCannotSlipOutOfATransaction() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("DELETE FROM users WHERE id = 1");
    for (Executable work :
        List.<Executable>of(
            () -> statement.execute("DELETE FROM users WHERE id = 2"),
            connection::commit,
            () -> connection.setAutoCommit(true))) {
      assertEquals("25000", CompletableFuture.supplyAsync(() -> stateOf(work)).join());
    }
    assertFalse(connection.getAutoCommit());
    connection.rollback();
    assertThat(namesSeenByAnother()).containsExactly("ann", "bo");
  }

  @Test
  void readCommittedHoldsUpNoWriterUntilItWrites() throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    connection.setAutoCommit(false);
    statement.executeQuery("SELECT * FROM users");
    Session.on(connection.unwrap(Store.class)).execute("DELETE FROM users WHERE id = 1");
    assertThat(column(statement.executeQuery("SELECT name FROM users"), "name"))
        .containsExactly("bo");
  }

  @Test
  void aBatchSaysHowFarItCame() throws SQLException {
    statement.addBatch("INSERT INTO users VALUES (3, 'cy', 1)");
    statement.addBatch("INSERT INTO users VALUES (4, 'cy', 1)");
    BatchUpdateException failure =
        assertThrows(BatchUpdateException.class, statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(1);
    assertEquals("23505", failure.getSQLState());
  }

  @Test
  void theCatalogHasTablesColumnsKeysAndIndexes() throws SQLException {
    statement.execute("CREATE VIEW by_age AS SELECT age, count(*) AS n FROM users GROUP BY age");
    DatabaseMetaData catalog = connection.getMetaData();
    assertThat(column(catalog.getTables(null, "MAIN", "%", null), "TABLE_NAME"))
        .containsExactly("users", "by_age", "names");
    assertThat(
            column(catalog.getTables(null, null, "by\\_a_e", new String[] {"VIEW"}), "TABLE_NAME"))
        .containsExactly("by_age");
    assertThat(column(catalog.getColumns(null, null, "by_age", null), "COLUMN_NAME"))
        .containsExactly("age", "n");
    assertThat(column(catalog.getColumns(null, null, "users", null), "IS_NULLABLE"))
        .containsExactly("NO", "NO", "YES");
    assertThat(column(catalog.getPrimaryKeys(null, null, "users"), "COLUMN_NAME"))
        .containsExactly("id");
    assertThat(column(catalog.getIndexInfo(null, null, "users", true, true), "INDEX_NAME"))
        .containsExactly("names");
    assertThat(column(catalog.getTypeInfo(), "TYPE_NAME")).contains("text");
  }

  @Test
  void everyQuestionAboutTheStoreHasAnAnswer() throws Exception {
    ResultSetMetaData columns = statement.executeQuery("SELECT id FROM users").getMetaData();
    for (Map.Entry<Class<?>, Object> each :
        Map.<Class<?>, Object>of(
                DatabaseMetaData.class, connection.getMetaData(), ResultSetMetaData.class, columns)
            .entrySet()) {
      for (Method method : each.getKey().getDeclaredMethods()) {
        Object[] arguments =
            Stream.of(method.getParameterTypes())
                .map(type -> type == int.class ? (Object) 1 : Defaults.defaultValue(type))
                .toArray();
        assertNotNull(method.invoke(each.getValue(), arguments), method.getName());
      }
    }
  }
}
