package dev.colonnade.testkit.internal.sql;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Page;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Result;
import dev.colonnade.query.Rows;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.CellCounter;
import dev.colonnade.testkit.internal.sql.Tally.Outcome;
import dev.colonnade.values.Tuple;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives SQLite and some stores the same random schemas and writes, and asks them random SELECTs.
 * Each must be right or refused, and right with ALLOW FILTERING; with the views, and without them.
 * One that is served must read little, and must not be refused once there are views. The stores
 * must agree exactly, unless one gives results in token order.
 *
 * <p>It needs SQLite's JDBC driver on the class path.
 */
public final class SqlComparison {
  /**
   * A served SELECT reads at most this many cells for each record that it needs; twice that if it
   * has to look into each part of each row.
   */
  private static final int MULTIPLE = 4;

  /**
   * Each read may find each bucket, and may be of several parts, and end in a chunk that it has no
   * use for.
   */
  private static final int SLACK = 16;

  /** A failure shows the statements of the set-up that are no longer than this. */
  private static final int LONGEST_SHOWN = 600;

  private final long seed;
  private final Dice dice;
  private final Connection sqlite;
  private final CellCounter cells;
  private final List<Store> stores;
  private final List<Session> sessions;
  private final Tally tally = new Tally();
  private final List<AssertionError> failures = new ArrayList<>();

  private SqlComparison(long seed, Connection sqlite, CellCounter cells, List<Store> stores) {
    this.seed = seed;
    this.dice = new Dice(new Random(seed));
    this.sqlite = sqlite;
    this.cells = cells;
    this.stores = stores;
    this.sessions = stores.stream().map(Session::on).toList();
  }

  /**
   * Asks {@code selects} different SELECTs of a store in memory, and of the {@code others}, which
   * are empty. Three in ten are of {@link OneFamily}, one of a {@link Feed}, and six of {@link
   * SmallFamilies}.
   *
   * @throws AssertionError for the shortest SELECT that fails, with the others as suppressed
   */
  public static Tally run(long seed, int selects, List<Store> others) {
    CellCounter cells = new CellCounter();
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
        Store memory =
            Store.on(
                cells.around(EmbeddedEngine.inMemory()),
                StoreOptions.defaults().withCacheBytes(0))) {
      List<Store> stores = Stream.concat(Stream.of(memory), others.stream()).toList();
      return new SqlComparison(seed, sqlite, cells, stores).run(selects);
    } catch (SQLException e) {
      throw new AssertionError("seed " + seed, e);
    }
  }

  private Tally run(int selects) throws SQLException {
    execute(new Text("", "PRAGMA case_sensitive_like = ON"));
    ask(new OneFamily(dice), selects * 3 / 10);
    // With dice of their own, what they draw does not depend on what was served before.
    ask(new Feed(new Dice(new Random(-seed))), selects / 10);
    ask(new SmallFamilies(new Dice(new Random(seed << 20))), selects * 6 / 10);
    if (!failures.isEmpty()) {
      failures.sort(comparingInt(failure -> String.valueOf(failure.getMessage()).length()));
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
    return tally;
  }

  private void execute(Text statement) throws SQLException {
    sessions.forEach(session -> session.run(Source.of("script", statement.ours())));
    try (Statement each = sqlite.createStatement()) {
      each.execute(statement.sqlite());
    }
  }

  private void ask(Scenario scenario, int count) throws SQLException {
    for (Text statement : scenario.setUp()) {
      execute(statement);
    }
    stores.forEach(store -> assertEquals(List.of(), store.verify().problems()));
    Map<Question, Boolean> served = new LinkedHashMap<>();
    for (Question question : dice.several(count, count, scenario::draw)) {
      try {
        served.put(question, askWithViews(question));
      } catch (AssertionError | RuntimeException | SQLException e) {
        failures.add(failure("", scenario, question, e));
      }
    }
    for (String view : scenario.views()) {
      execute(Text.of("DROP VIEW " + view));
    }
    served.forEach(
        (question, wasServed) -> {
          try {
            if (!question.namesView()) {
              askWithoutViews(question, wasServed);
            }
          } catch (AssertionError | RuntimeException | SQLException e) {
            failures.add(failure(", with the views dropped", scenario, question, e));
          }
        });
  }

  private AssertionError failure(String when, Scenario scenario, Question question, Throwable e) {
    String setUp =
        scenario.setUp().stream()
            .map(each -> Ascii.truncate(each.ours(), LONGEST_SHOWN, "…") + ";\n")
            .collect(joining());
    return new AssertionError(
        String.format(
            "seed %d%s: %s\n%sours: %s\nSQLite: %s",
            seed, when, e.getMessage(), setUp, question.text().ours(), question.text().sqlite()),
        e);
  }

  /** Returns whether it is served. */
  private boolean askWithViews(Question question) throws SQLException {
    Answer answer = askFiltering(question, question.text().ours() + " ALLOW FILTERING");
    boolean isServed = askPlainly(question, answer);
    tally.drawn().addAll(question.forms());
    tally.answered().addAll(answer.rows().isEmpty() ? Set.of() : question.forms());
    tally.served().addAll(isServed ? question.forms() : Set.of());
    return isServed;
  }

  /** This time it is asked as the printer writes it, which must mean the same. */
  private void askWithoutViews(Question question, boolean wasServed) throws SQLException {
    Source source = Source.of("select", question.text().ours() + " ALLOW FILTERING");
    Answer answer =
        askFiltering(question, Printer.print((Select) ScriptParser.parseOne(source).statement()));
    assertTrue(!askPlainly(question, answer) || wasServed, "it is refused only with the views");
  }

  /** Returns SQLite's answer, having checked that of each store. */
  private Answer askFiltering(Question question, String filtering) throws SQLException {
    Session first = sessions.get(0);
    List<Boolean> collated;
    try (Rows rows = first.query(filtering)) {
      collated = rows.types().stream().map(type -> type.collation().isPresent()).toList();
    }
    Answer answer =
        new Answer(question.limit(), collated, query(question.text().sqlite(), collated));
    List<Tuple> results = check(first, filtering, question, answer);
    for (Session other : Iterables.skip(sessions, 1)) {
      String plan = ((Result.Text) other.execute("EXPLAIN " + filtering)).text();
      boolean goesByToken = plan.contains("in token order");
      boolean isJoined = !question.forms().contains(Form.ONE_FAMILY);
      if (goesByToken || isJoined) {
        check(other, filtering, question, answer);
      }
      if (!isJoined && (!goesByToken || plan.contains("  sort:") || plan.contains("gathered"))) {
        assertEquals(results, other.query(filtering).toList(), "another engine");
      }
    }
    return answer;
  }

  /** Asks without ALLOW FILTERING, follows the advice of a refusal, and returns if it is served. */
  private boolean askPlainly(Question question, Answer answer) throws SQLException {
    Session first = sessions.get(0);
    String help;
    try {
      first.prepare(question.text().ours());
      help = null;
    } catch (ScriptException refusal) {
      help = String.valueOf(refusal.help());
      assertTrue(help.startsWith("add ALLOW FILTERING"), refusal.getMessage());
    }
    tally.outcomes().add(help == null ? Outcome.SERVED : Outcome.FILTERED);
    if (help == null) {
      checkServed(question, answer);
    } else if (help.contains("CREATE VIEW")) {
      follow(help, question, answer);
    }
    return help == null;
  }

  /** The advice is one or more views, and perhaps another SELECT that reads them. */
  private void follow(String help, Question question, Answer answer) throws SQLException {
    Session session = sessions.get(0);
    Deque<String> made = new ArrayDeque<>();
    List<String> statements =
        Splitter.on(";\n").splitToList(help.substring(help.indexOf("CREATE VIEW")));
    boolean isRewritten = !Iterables.getLast(statements).startsWith("CREATE VIEW");
    try {
      for (String create : statements.subList(0, statements.size() - (isRewritten ? 1 : 0))) {
        session.execute(create);
        made.push(Splitter.on(' ').splitToList(create).get(2));
      }
      if (isRewritten) {
        check(session, Iterables.getLast(statements), question, answer);
      } else {
        checkServed(question, answer);
      }
      tally.outcomes().add(isRewritten ? Outcome.COMPUTED : Outcome.ADVISED);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("after the advice: " + e.getMessage() + "\n" + help, e);
    } finally {
      made.forEach(view -> session.execute("DROP VIEW " + view));
    }
  }

  private void checkServed(Question question, Answer answer) throws SQLException {
    String select = question.text().ours();
    cells.take();
    long returned = sessions.get(0).query(select).toList().size();
    long read = cells.take();
    check(sessions.get(0), select, question, answer);
    if (question.cost().isPresent()) {
      List<String> cost = query(question.cost().orElseThrow(), List.of()).get(0);
      long needed = Math.max(returned + question.limit().offset(), Long.parseLong(cost.get(0)));
      long multiple = question.limit().row().isPresent() ? 2 * MULTIPLE : MULTIPLE;
      assertTrue(
          read <= multiple * needed + SLACK * Long.parseLong(cost.get(1)),
          "it read " + read + " cells for " + needed + " records");
    }
  }

  /** Checks the results, whole and in pages. Those of one family come in the same order. */
  @CanIgnoreReturnValue
  private List<Tuple> check(Session session, String select, Question question, Answer answer) {
    List<Tuple> results = session.query(select).toList();
    answer.check(normal(results, answer));
    int size = 1 + results.size() / dice.between(2, 5);
    List<Tuple> paged = new ArrayList<>();
    String token = null;
    do {
      Page<Tuple> page = session.query(select).page(size, token);
      paged.addAll(page.items());
      token = page.nextToken().orElse(null);
    } while (token != null && paged.size() <= results.size());
    if (question.forms().contains(Form.ONE_FAMILY)) {
      assertEquals(results, paged, "in pages of " + size);
    } else {
      assertAll("in pages of " + size, () -> answer.check(normal(paged, answer)));
    }
    return results;
  }

  private static List<List<String>> normal(List<Tuple> results, Answer answer) {
    return results.stream().map(each -> normal(each.toList(), answer.collated())).toList();
  }

  private List<List<String>> query(String sql, List<Boolean> collated) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = sqlite.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          values.add(results.getObject(i));
        }
        rows.add(normal(values, collated));
      }
    }
    return rows;
  }

  private static List<String> normal(List<@Nullable Object> values, List<Boolean> collated) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> Answer.normal(values.get(i), i < collated.size() && collated.get(i)))
        .toList();
  }
}
