package dev.colonnade.cassandra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.colonnade.Store;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdbcTest {
  private static final String FAMILY = "CREATE COLUMN FAMILY counts (KEY (id int), VALUE (n int))";

  private static int countIn(Connection connection) throws SQLException {
    ResultSet results =
        connection.createStatement().executeQuery("SELECT n FROM counts WHERE id = 1");
    assertTrue(results.next());
    return results.getInt(1);
  }

  @Test
  void connectionsShareADirectoryUntilTheLastIsClosed(@TempDir Path directory) throws SQLException {
    try (Connection second =
        DriverManager.getConnection("jdbc:colonnade:" + directory + "/./store")) {
      try (Connection first =
          DriverManager.getConnection("jdbc:colonnade:" + directory + "/store")) {
        first.createStatement().execute(FAMILY);
        first.createStatement().execute("INSERT INTO counts VALUES (1, 7)");
      }
      assertEquals(7, countIn(second));
    }
    try (Store store = Store.open(directory.resolve("store"))) {
      assertEquals("n\n7\n", Stores.run(store, "SELECT n FROM counts"));
    }
  }

  @Test
  void eachSnapshotShowsTheStoreAsItWasWhenItConnected(@TempDir Path directory)
      throws SQLException {
    String url = "jdbc:colonnade:" + directory + "?snapshot=true";
    try (Store store =
            Stores.open(directory.toString(), FAMILY + "; INSERT INTO counts VALUES (1, 7)");
        Connection first = DriverManager.getConnection(url)) {
      Stores.run(store, "UPDATE counts SET n = 8 WHERE id = 1");
      try (Connection second = DriverManager.getConnection(url)) {
        assertEquals(8, countIn(second));
      }
      first.setAutoCommit(false);
      assertEquals(7, countIn(first));
      assertEquals(
          "25006",
          assertThrows(
                  SQLException.class,
                  () -> first.createStatement().execute("DELETE FROM counts WHERE id = 1"))
              .getSQLState());
    }
  }

  @Test
  void aTransactionThatLosesOnAClusterSaysThatItMayRunAgain() throws SQLException {
    String place = LocalNode.shared().newPlace();
    try (Store other = Stores.open(place, FAMILY + "; INSERT INTO counts VALUES (1, 0)");
        Connection connection =
            DriverManager.getConnection("jdbc:colonnade:" + place + "?files=true")) {
      connection.setAutoCommit(false);
      connection.createStatement().execute("UPDATE counts SET n = n + 1 WHERE id = 1");
      Stores.run(other, "UPDATE counts SET n = n + 10 WHERE id = 1");

      assertEquals(
          "40001",
          assertThrows(SQLTransactionRollbackException.class, connection::commit).getSQLState());
      assertEquals(10, countIn(connection));
    }
  }
}
