package dev.colonnade.benchmarks.tpch;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;

/** DuckDB, in a file, with exact decimals and a thread for each core. */
final class DuckDatabase extends JdbcDatabase {
  DuckDatabase(Path file) throws SQLException {
    super(DriverManager.getConnection("jdbc:duckdb:" + file));
    // It would otherwise download an extension that a statement asks for.
    statement.execute("SET autoinstall_known_extensions = false");
  }

  @Override
  public void load(Path files) throws SQLException {
    for (Relation relation : Relation.values()) {
      statement.execute(createTable(relation).replace(" decimal", " decimal(15, 2)"));
      statement.execute(
          "COPY %s FROM '%s' (HEADER false)"
              .formatted(relation, relation.fileIn(files).toString().replace("'", "''")));
    }
    statement.execute("CHECKPOINT");
  }

  @Override
  String translate(String sql) {
    return sql;
  }
}
