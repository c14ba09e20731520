package dev.colonnade.benchmarks.tpch;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A peer that is used through JDBC. */
abstract class JdbcDatabase implements Database {
  final Connection connection;
  final Statement statement;

  /** Takes ownership of {@code connection}. */
  JdbcDatabase(Connection connection) throws SQLException {
    this.connection = connection;
    this.statement = connection.createStatement();
  }

  /** Returns a statement of a query in this database's dialect. */
  abstract String translate(String sql);

  static String createTable(Relation relation) {
    return "CREATE TABLE %s (%s, PRIMARY KEY (%s))"
        .formatted(
            relation, relation.declare(relation.fields()), String.join(", ", relation.key()));
  }

  @Override
  public Answer answer(Query query) throws SQLException {
    List<List<String>> results = new ArrayList<>();
    for (String sql : query.statements()) {
      if (statement.execute(translate(sql))) {
        try (ResultSet rows = statement.getResultSet()) {
          int width = rows.getMetaData().getColumnCount();
          while (rows.next()) {
            List<String> result = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
              result.add(String.valueOf(rows.getObject(i)));
            }
            results.add(result);
          }
        }
      }
    }
    if (query.view().isPresent()) {
      statement.execute("DROP VIEW " + query.view().get());
    }
    return new Answer(results);
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      statement.close();
    }
  }
}
