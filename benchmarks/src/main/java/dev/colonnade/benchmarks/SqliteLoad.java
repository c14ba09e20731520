package dev.colonnade.benchmarks;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** The peer of COPY: a program that loads a CSV file into SQLite in one transaction. */
public final class SqliteLoad {
  private SqliteLoad() {}

  /** Takes the file, and the directory of the database. */
  public static void main(String[] args) throws IOException, SQLException {
    try (Connection connection =
            SqliteSubject.connect(Path.of(args[1]), /* durable= */ true, SqliteSubject.TABLE);
        PreparedStatement insert =
            connection.prepareStatement(SqliteSubject.INSERT.replace(" OR REPLACE", ""));
        CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(Path.of(args[0]))) {
      connection.setAutoCommit(false);
      csv.skipLines(1);
      long count = 0;
      for (CsvRecord line : csv) {
        SqliteSubject.bind(
            insert,
            new Score(
                Long.parseLong(line.getField(0)),
                Long.parseLong(line.getField(1)),
                Long.parseLong(line.getField(2)),
                line.getField(3)));
        insert.addBatch();
        if (++count % 1000 == 0) {
          insert.executeBatch();
        }
      }
      insert.executeBatch();
      connection.commit();
    }
  }
}
