package dev.colonnade.benchmarks.tpch;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** Something that holds the eight tables, with their primary keys and no other index. */
interface Database extends AutoCloseable {
  /** Fills a new database from the files that {@link Relation#generate} wrote. */
  void load(Path files) throws IOException, SQLException;

  /** Runs a query's statements, reads all its results, and drops any view that it made. */
  Answer answer(Query query) throws SQLException;

  @Override
  void close() throws SQLException;
}
