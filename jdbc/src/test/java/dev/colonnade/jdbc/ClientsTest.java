package dev.colonnade.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.zaxxer.hikari.HikariDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import sqlline.SqlLine;

/** Drives the driver as other people's libraries do. */
class ClientsTest {
  record Account(int id, String owner, long balance, Instant opened) {}

  private final HikariDataSource pool = new HikariDataSource();
  private final JdbcTemplate jdbc = new JdbcTemplate(pool);
  private final TransactionTemplate transactions =
      new TransactionTemplate(new JdbcTransactionManager(pool));

  @BeforeEach
  void open() {
    pool.setJdbcUrl("jdbc:colonnade:mem:" + UUID.randomUUID());
    pool.setMaximumPoolSize(4);
    jdbc.execute(
        "CREATE COLUMN FAMILY accounts (KEY (id int), VALUE (owner text, balance bigint, opened"
            + " timestamp NULL))");
    jdbc.execute("CREATE UNIQUE VIEW owners FROM accounts (KEY (owner))");
    jdbc.batchUpdate(
        "INSERT INTO accounts VALUES (?, ?, ?, ?)",
        List.of(new Object[] {1, "ann", 100, Instant.EPOCH}, new Object[] {2, "bo", 100, null}));
  }

  @AfterEach
  void close() {
    pool.close();
  }

  private long balanceOf(int id) {
    return jdbc.queryForObject("SELECT balance FROM accounts WHERE id = ?", Long.class, id);
  }

  @Test
  void springMapsResultsToRecords() {
    assertEquals(
        List.of(new Account(1, "ann", 100, Instant.EPOCH), new Account(2, "bo", 100, null)),
        JdbcClient.create(pool)
            .sql("SELECT * FROM accounts WHERE id IN (:ids)")
            .param("ids", List.of(1, 2))
            .query(Account.class)
            .list());
  }

  @Test
  void springKnowsATakenNameAndRollsBack() {
    assertThrows(
        DuplicateKeyException.class,
        () ->
            transactions.executeWithoutResult(
                status -> {
                  jdbc.update("UPDATE accounts SET balance = 0 WHERE id = 1");
                  jdbc.update("INSERT INTO accounts VALUES (3, 'ann', 0, NULL)");
                }));
    assertEquals(100, balanceOf(1));
    assertThrows(
        BadSqlGrammarException.class, () -> jdbc.queryForList("SELECT nothing FROM accounts"));
  }

  @Test
  void transactionsOfSeveralThreadsLoseNoUpdate() {
    List<CompletableFuture<Void>> threads =
        Stream.generate(
                () ->
                    CompletableFuture.runAsync(
                        () ->
                            IntStream.range(0, 50)
                                .forEach(
                                    i ->
                                        transactions.executeWithoutResult(
                                            status ->
                                                jdbc.update(
                                                    "UPDATE accounts SET balance = ? WHERE id = 2",
                                                    balanceOf(2) + 1))),
                        task -> new Thread(task).start()))
            .limit(6)
            .toList();
    threads.forEach(CompletableFuture::join);
    assertEquals(400, balanceOf(2));
  }

  @Test
  void sqllineListsDescribesAndQueries(@TempDir Path directory) throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("script.sql"),
            """
            !tables
            !describe accounts
            !primarykeys accounts
            SELECT owner FROM accounts WHERE id = 2;
            """);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    System.setProperty(SqlLine.SQLLINE_BASE_DIR, directory.toString());
    SqlLine client = new SqlLine();
    client.setOutputStream(out);
    client.setErrorStream(out);
    String[] arguments = {
      "-u",
      pool.getJdbcUrl(),
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + directory.resolve("history"),
      "--run=" + script
    };

    assertEquals(
        SqlLine.Status.OK,
        client.begin(arguments, InputStream.nullInputStream(), false),
        () -> out.toString(UTF_8));
    assertThat(out.toString(UTF_8))
        .contains(
            "'main','accounts','TABLE'",
            "'main','owners','VIEW'",
            "'accounts','balance','-5','bigint'",
            "'accounts','id','1'",
            "'bo'")
        .doesNotContain("Error");
  }
}
