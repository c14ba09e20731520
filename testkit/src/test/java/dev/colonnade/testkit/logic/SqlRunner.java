package dev.colonnade.testkit.logic;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs SQL text on one database. */
interface SqlRunner {
  /**
   * Returns the results, which are none unless the statement is a query.
   *
   * @throws SQLException if the statement is refused; any other exception is a fault
   */
  List<List<Object>> run(String sql) throws SQLException;

  static SqlRunner on(Connection connection) {
    return sql -> {
      List<List<Object>> rows = new ArrayList<>();
      try (Statement statement = connection.createStatement();
          ResultSet results = statement.execute(sql) ? statement.getResultSet() : null) {
        while (results != null && results.next()) {
          List<Object> row = new ArrayList<>();
          for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
            row.add(results.getObject(i));
          }
          rows.add(row);
        }
      }
      return rows;
    };
  }
}
