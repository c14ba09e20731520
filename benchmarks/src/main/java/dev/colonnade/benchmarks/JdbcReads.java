package dev.colonnade.benchmarks;

import static java.util.Objects.requireNonNull;

import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** {@link Reads#topTen} through our own driver, by the code that reads SQLite's results. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
public class JdbcReads {
  @Param("COLONNADE")
  String store = "";

  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable PreparedStatement top;

  @Setup
  public void open() throws SQLException {
    top =
        DriverManager.getConnection("jdbc:colonnade:" + Data.of(Subject.Kind.valueOf(store)))
            .prepareStatement(ColonnadeSubject.TOP_TEN);
  }

  @TearDown
  public void close() throws SQLException {
    requireNonNull(top).getConnection().close();
  }

  @Benchmark
  public long topTen() throws SQLException {
    return SqliteSubject.fold(
        SqliteSubject.given(requireNonNull(top), random.nextInt(Score.GAMES)));
  }
}
