package dev.colonnade.benchmarks.tpch;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteErrorCode;

/**
 * SQLite, with statistics, and each table stored in the order of its primary key. It has no
 * decimals or dates, so money is a double and a date is text.
 */
final class SqliteDatabase extends JdbcDatabase {
  /** How long a query may run. */
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final int STEPS_A_CHECK = 100_000;

  SqliteDatabase(Path file) throws SQLException {
    super(DriverManager.getConnection("jdbc:sqlite:" + file + "?jdbc.get_generated_keys=false"));
    for (String setting :
        List.of(
            "journal_mode = WAL",
            "cache_size = -" + (256 << 10),
            "mmap_size = " + (1L << 31),
            "temp_store = MEMORY",
            "case_sensitive_like = true")) {
      statement.execute("PRAGMA " + setting);
    }
  }

  @Override
  public void load(Path files) throws IOException, SQLException {
    connection.setAutoCommit(false);
    for (Relation relation : Relation.values()) {
      // A key of one field becomes the rowid, if its type is spelt "integer".
      statement.execute(
          createTable(relation)
                  .replace(" bigint", " integer")
                  .replace(" decimal", " real")
                  .replace(" date", " text")
              + (relation.key().size() > 1 ? " WITHOUT ROWID" : ""));
      String marks = String.join(", ", Collections.nCopies(relation.fields().size(), "?"));
      try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO " + relation + " VALUES (" + marks + ")");
          CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(relation.fileIn(files))) {
        for (CsvRecord line : csv) {
          int position = 0;
          for (String value : line.getFields()) {
            insert.setString(++position, value);
          }
          insert.executeUpdate();
        }
      }
    }
    connection.setAutoCommit(true);
    statement.execute("ANALYZE");
    statement.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  /** Throws {@link SQLTimeoutException} once the query has run for {@link #PATIENCE}. */
  @Override
  public Answer answer(Query query) throws SQLException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    ProgressHandler.setHandler(
        connection,
        STEPS_A_CHECK,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return System.nanoTime() - deadline > 0 ? 1 : 0;
          }
        });
    try {
      return super.answer(query);
    } catch (SQLException e) {
      throw e.getErrorCode() == SQLiteErrorCode.SQLITE_INTERRUPT.code
          ? new SQLTimeoutException(e)
          : e;
    }
  }

  /** Arithmetic on constants is done here, where it is exact. */
  @Override
  String translate(String sql) {
    String text =
        sql.replace("CREATE OR REPLACE", "CREATE")
            .replace("DATE '", "'")
            .replaceAll("date\\(('.*?')\\)", "$1");
    text =
        replace(
            text,
            "'([\\d-]+)' ([+-]) interval '(\\d+)' ([dmy])\\w+",
            sum -> {
              Period period = Period.parse(sum.group(2) + "P" + sum.group(3) + sum.group(4));
              return "'" + LocalDate.parse(sum.group(1)).plus(period) + "'";
            });
    text =
        replace(
            text,
            "decimal '([\\d.]+)' ([+-]) decimal '([\\d.]+)'",
            sum ->
                new BigDecimal(sum.group(1))
                    .add(new BigDecimal(sum.group(2) + sum.group(3)))
                    .toString());
    return text.replaceAll("extract\\(YEAR FROM (\\w+)\\)", "CAST(substr($1, 1, 4) AS integer)")
        // Only WITH can name the columns of a subquery.
        .replaceAll(
            "(?s)FROM (\\(.*\\)) AS (\\w+) (\\(.*?\\))",
            "FROM (WITH $2 $3 AS $1 SELECT * FROM $2)");
  }

  private static String replace(String text, String pattern, Function<MatchResult, String> by) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(text).replaceAll(by);
  }
}
