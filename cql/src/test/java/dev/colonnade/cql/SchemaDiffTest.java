package dev.colonnade.cql;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.cql.testing.RandomSchemaChanges;
import dev.colonnade.cql.testing.RandomTerms;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.node.CassandraNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A node takes what {@code diff} and {@code convert} print, and then has the schema that was meant.
 */
class SchemaDiffTest {
  private static final int CHANGES = 10;

  private final String keyspace = CassandraNode.newKeyspace();

  static LongStream seeds() {
    return LongStream.range(0, Boolean.getBoolean("colonnade.slow") ? 60 : 3);
  }

  /** Two branches of one history differ in both directions. */
  @ParameterizedTest
  @MethodSource("seeds")
  void afterItsStepsNothingDiffers(long seed) {
    RandomTerms dice = new RandomTerms(seed);
    RandomSchemaChanges changes = new RandomSchemaChanges(dice);
    try (CqlSession node = NodeSessions.open()) {
      List<String> trunk =
          extended(
              List.of(createKeyspace(keyspace), "CREATE TYPE address (street text, zip int)"),
              changes);
      assertThat(migrate(node, schemaOf(extended(trunk, changes)))).isTrue();
      // A branch that needs a new table is refused, so some are passed over.
      assertThat(
              Stream.generate(() -> schemaOf(extended(trunk, changes)))
                      .limit(20)
                      .anyMatch(branch -> migrate(node, branch))
                  || migrate(node, schemaOf(trunk.subList(0, 1))))
          .isTrue();
      node.execute("DROP KEYSPACE " + keyspace);
    }
  }

  /** Returns false if the change is refused. */
  private boolean migrate(CqlSession node, CqlSchema wanted) {
    SchemaDiff diff = SchemaDiff.between(described(node), wanted);
    if (!diff.obstacles().isEmpty()) {
      return false;
    }
    diff.steps().forEach(step -> node.execute(step.statement()));
    SchemaDiff none = new SchemaDiff(List.of(), List.of());
    CqlSchema reached = described(node);
    assertThat(SchemaDiff.between(reached, wanted)).as("after %s", diff.steps()).isEqualTo(none);
    assertThat(SchemaDiff.between(wanted, reached)).as("after %s", diff.steps()).isEqualTo(none);
    return true;
  }

  @Test
  void theServerDescribesWhatConvertPrintsAsItDoesTheOriginal() {
    try (CqlSession node = NodeSessions.open()) {
      List<String> original =
          Stream.of(
                  createKeyspace(keyspace),
                  "CREATE TYPE §.\"Place\" (\"Name\" text, at tuple<double, double>)",
                  "CREATE TABLE §.\"UserStats\" (\"userId\" uuid, at time, addr inet, tags"
                      + " set<text>, plan text STATIC, home frozen<\"Place\">, \"order\""
                      + " vector<float, 2>, PRIMARY KEY (\"userId\", at)) WITH CLUSTERING ORDER BY"
                      + " (at DESC) AND comment = 'it''s' AND compaction = {'class':"
                      + " 'LeveledCompactionStrategy'}",
                  "CREATE INDEX by_tag ON §.\"UserStats\" (tags) USING 'sai' WITH OPTIONS ="
                      + " {'case_sensitive': 'false'}",
                  "CREATE TABLE §.hits (page text PRIMARY KEY, n counter)")
              .map(statement -> statement.replace("§", keyspace))
              .toList();
      List<String> converted =
          CqlScript.of(Reading.of(List.of(Source.of("a.cql", String.join(";\n", original))), null))
              .statements();

      assertThat(descriptionAfter(converted, node))
          .isEqualTo(descriptionAfter(original, node))
          .contains("\"userId\" uuid");
    }
  }

  private String descriptionAfter(List<String> statements, CqlSession node) {
    statements.forEach(statement -> node.execute(statement));
    String description = NodeSessions.describe(node, keyspace).replaceAll("ID = \\S+", "");
    node.execute("DROP KEYSPACE " + keyspace);
    return description;
  }

  private static String createKeyspace(String name) {
    return "CREATE KEYSPACE "
        + name
        + " WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}";
  }

  private CqlSchema described(CqlSession node) {
    CqlChecker checker = CqlChecker.strict("main");
    String description = NodeSessions.describe(node, keyspace);
    assertThat(checker.run(Source.of("description", description)))
        .allMatch(verdict -> verdict.outcome() == Verdict.Outcome.ACCEPTED);
    return checker.schema();
  }

  /** Returns a history with some more changes, all of which are valid. */
  private static List<String> extended(List<String> history, RandomSchemaChanges changes) {
    List<String> longer = new ArrayList<>(history);
    while (longer.size() < history.size() + CHANGES) {
      CqlSchema schema = schemaOf(longer);
      String change = changes.next(schema.tables());
      if (CqlChecker.on(schema).run(Source.of("change", change)).get(0).outcome()
          == Verdict.Outcome.ACCEPTED) {
        longer.add(change);
      }
    }
    return longer;
  }

  private static CqlSchema schemaOf(List<String> history) {
    CqlChecker checker = CqlChecker.strict("main");
    checker.run(Source.of("history", String.join(";\n", history)));
    return checker.schema();
  }
}
