package dev.colonnade.cql;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.cql.testing.RandomSchemaChanges;
import dev.colonnade.cql.testing.RandomStatements;
import dev.colonnade.cql.testing.RandomTerms;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.node.CassandraNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sends random statements to a real node and to a {@link CqlChecker}, and notes where they differ.
 */
final class VerdictComparison implements AutoCloseable {
  private static final int STATEMENTS_A_KEYSPACE = 125;
  private static final int OPENING_CHANGES = 10;

  /** These depend on the rows that there are, and not on the statement. */
  private static final Pattern ABOUT_DATA = Pattern.compile("(?i)list which is null|list index");

  final List<String> disagreements = new ArrayList<>();
  final Multiset<Verdict.Outcome> outcomes = HashMultiset.create();

  private final CqlSession node = NodeSessions.open();
  private final DriverExecutionProfile unpaged;

  VerdictComparison() {
    this.unpaged =
        node.getContext()
            .getConfig()
            .getDefaultProfile()
            .withInt(DefaultDriverOption.REQUEST_PAGE_SIZE, 0);
  }

  void run(long firstSeed, int statements) {
    for (long seed = firstSeed; outcomes.size() < statements; seed++) {
      runKeyspace(seed);
    }
  }

  private void runKeyspace(long seed) {
    String keyspace = CassandraNode.newKeyspace();
    CqlChecker checker = CqlChecker.strict(keyspace);
    for (String statement :
        List.of(
            "CREATE KEYSPACE "
                + keyspace
                + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
            "USE " + keyspace,
            "CREATE TYPE address (street text, zip int)")) {
      node.execute(statement);
      checker.run(Source.of("setup", statement));
    }
    RandomTerms dice = new RandomTerms(seed);
    RandomSchemaChanges changes = new RandomSchemaChanges(dice);
    // A table with a bad option lives on in the checker, so that one slip is one finding.
    Set<CqlName> onlyOurs = new HashSet<>();
    for (int i = 0; i < STATEMENTS_A_KEYSPACE; i++) {
      List<CqlTable> tables =
          checker.schema().tables().stream()
              .filter(table -> !onlyOurs.contains(table.name()))
              .toList();
      String statement =
          i < OPENING_CHANGES || tables.isEmpty() || dice.chance(12)
              ? changes.next(tables)
              : new RandomStatements(dice, dice.pick(tables)).next();
      String marked = statement.replaceAll("«[^»]*»", "?");
      List<Verdict> verdicts = checker.run(Source.of("statement", marked));
      Verdict ours =
          verdicts.stream().filter(Verdict::isRefused).findFirst().orElse(verdicts.get(0));
      Optional<String> refusal = refusalOf(marked, RandomStatements.unmarked(statement));
      outcomes.add(ours.outcome());
      if (ours.outcome() == Verdict.Outcome.NOT_JUDGED
          || ours.isRefused() != refusal.isPresent()
          || !isCuredAsWeSay(ours, statement)) {
        disagreements.add(
            "seed "
                + seed
                + ": "
                + marked
                + "\n  node: "
                + refusal.orElse("accepted")
                + "\n  ours: "
                + ours.outcome()
                + " "
                + (ours.reason() == null ? "" : ours.reason().problem())
                + "\n  "
                + describe(ours.table()));
      }
      if (refusal.isPresent() && ours.effect() instanceof Effect.Created created) {
        onlyOurs.add(created.table().name());
      }
    }
    node.execute("DROP KEYSPACE " + keyspace);
  }

  /**
   * Where we say that ALLOW FILTERING is all that a statement lacks, the node must take it with
   * that.
   */
  private boolean isCuredAsWeSay(Verdict ours, String statement) {
    String cured = RandomStatements.unmarked(statement) + " ALLOW FILTERING";
    return ours.outcome() != Verdict.Outcome.NEEDS_FILTERING || refusalOf(cured, cured).isEmpty();
  }

  /**
   * Some refusals come only when a statement runs, so it is prepared with markers and run with
   * values.
   */
  private Optional<String> refusalOf(String marked, String plain) {
    try {
      if (!marked.equals(plain)) {
        node.prepare(marked);
      }
      // One who gives a LIMIT can turn paging off, which an ORDER BY over several partitions needs.
      node.execute(
          SimpleStatement.newInstance(plain)
              .setExecutionProfile(
                  plain.matches("(?s).*(?<!PARTITION) LIMIT .*") ? unpaged : null));
      return Optional.empty();
    } catch (ReadFailureException e) {
      // The statement got as far as a replica, whose new index was not yet built.
      return Optional.empty();
    } catch (AllNodesFailedException e) {
      // The server crashes on some statements in place of refusing them, and the driver tries
      // again.
      Throwable cause = Iterables.getOnlyElement(e.getAllErrors().values()).get(0);
      if (!(cause instanceof ServerError)) {
        throw e;
      }
      return Optional.of(cause.toString());
    } catch (CoordinatorException e) {
      return Optional.of(e.getClass().getSimpleName() + ": " + e.getMessage())
          .filter(message -> !ABOUT_DATA.matcher(message).find());
    }
  }

  private static String describe(CqlTable table) {
    CqlPrinter printer = CqlPrinter.ofAdvice();
    return table == null
        ? ""
        : Stream.concat(
                Stream.of(printer.table(table)),
                table.indexes().stream().map(index -> printer.index(table, index)))
            .collect(joining("; "))
            .replaceAll("\\s+", " ");
  }

  @Override
  public void close() {
    node.close();
  }
}
