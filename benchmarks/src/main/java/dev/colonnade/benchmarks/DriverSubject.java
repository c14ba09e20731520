package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/** Hand-written code for the driver, on the table that Colonnade made. */
final class DriverSubject implements AutoCloseable {
  private static final int UNDER_WAY = 128;

  private final CqlSession session;
  private final String keyspace;
  private final PreparedStatement select;
  private final PreparedStatement update;

  DriverSubject(InetSocketAddress node, String keyspace, String table) {
    this.keyspace = keyspace;
    this.session =
        CqlSession.builder()
            .addContactPoint(node)
            .withConfigLoader(
                DriverConfigLoader.programmaticBuilder()
                    .withString(
                        DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS,
                        "DcInferringLoadBalancingPolicy")
                    .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
                    .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(30))
                    .build())
            .build();
    String name = keyspace + "." + table;
    this.select =
        session.prepare("SELECT points, player, nick FROM " + name + " WHERE game = ? LIMIT 10");
    this.update =
        session.prepare(
            "UPDATE " + name + " SET nick = ? WHERE game = ? AND points = ? AND player = ?");
  }

  /** Returns the checksum of a row's first ten columns. */
  long topTen(long game) {
    long sum = 0;
    for (Row row : session.execute(select.bind(game))) {
      sum = Score.fold(sum, row.getLong(0), row.getLong(1), requireNonNull(row.getString(2)));
    }
    return sum;
  }

  /** Loads a file with a request for each line; or gathers it in memory, and sends one a row. */
  void load(Path file, boolean byRow) throws IOException {
    Semaphore room = new Semaphore(UNDER_WAY);
    Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    ListMultimap<Long, BatchableStatement<?>> rows = ArrayListMultimap.create();
    try (CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(file)) {
      csv.skipLines(1);
      for (CsvRecord line : csv) {
        long game = Long.parseLong(line.getField(0));
        BatchableStatement<?> write =
            update.bind(
                line.getField(3),
                game,
                Long.parseLong(line.getField(1)),
                Long.parseLong(line.getField(2)));
        if (byRow) {
          rows.put(game, write);
        } else {
          send(write, room, failures);
        }
      }
    }
    rows.asMap()
        .values()
        .forEach(row -> send(BatchStatement.newInstance(BatchType.UNLOGGED, row), room, failures));
    room.acquireUninterruptibly(UNDER_WAY);
    checkState(failures.isEmpty(), "a write failed: %s", failures.peek());
  }

  CqlSession session() {
    return session;
  }

  private void send(Statement<?> statement, Semaphore room, Queue<Throwable> failures) {
    room.acquireUninterruptibly();
    session
        .executeAsync(statement)
        .whenComplete(
            (result, failure) -> {
              if (failure != null) {
                failures.add(failure);
              }
              room.release();
            });
  }

  /** Drops the keyspace, which the benchmark made. */
  @Override
  public void close() {
    try (session) {
      session.execute("DROP KEYSPACE " + keyspace);
    }
  }
}
