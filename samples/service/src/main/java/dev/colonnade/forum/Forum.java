package dev.colonnade.forum;

import dev.colonnade.errors.TransactionConflictException;
import dev.colonnade.query.Session;
import java.sql.Connection;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What the forum does. The store keeps the names unique, and the counts of posts up to date. */
@Service
class Forum {
  private final JdbcTemplate jdbc;

  Forum(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  /**
   * Makes an account and its first post, or neither. On a cluster, of two who want one name at
   * once, one loses its commit; it is run again, and is then told that the name is taken.
   */
  @Retryable(
      includes = TransactionConflictException.class,
      delay = 20,
      jitter = 20,
      maxRetries = 10)
  @Transactional
  void join(String name, String greeting) {
    UUID id = UUID.randomUUID();
    run(queries -> queries.addPost(id, greeting));
    run(queries -> queries.addAccount(id, name));
  }

  void post(String name, String body) {
    run(queries -> queries.addPost(idOf(name, queries), body));
  }

  List<Queries.LatestPostsRow> latestPosts(String name) {
    return run(queries -> queries.latestPosts(idOf(name, queries)));
  }

  List<Queries.MostActiveRow> mostActive() {
    return run(Queries::mostActive);
  }

  private static UUID idOf(String name, Queries queries) {
    return queries.accountNamed(name).stream()
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException("there is no such account"))
        .id();
  }

  /** Runs queries on the connection of the present transaction, or else on one from the pool. */
  private <T> T run(Function<Queries, T> work) {
    return jdbc.execute(
        (Connection connection) -> work.apply(new Queries(connection.unwrap(Session.class))));
  }
}
