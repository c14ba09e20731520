package dev.colonnade.modeler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.cql.CqlChecker;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.SchemaDiff;
import dev.colonnade.cql.Verdict;
import dev.colonnade.cql.testing.RandomSchemaChanges;
import dev.colonnade.cql.testing.RandomStatements;
import dev.colonnade.cql.testing.RandomTerms;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.model.Model;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever CQL says can be reviewed and converted, though our own model holds less than it does.
 */
class RandomReviewTest {
  static LongStream seeds() {
    return LongStream.range(0, Boolean.getBoolean("colonnade.slow") ? 500 : 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachRefusalIsOneErrorWhoseFixIsCql(long seed) {
    Reading files =
        Reading.forReview(List.of(Source.of("a.cql", script(seed))), unused -> Dialect.CQL);
    List<Finding> findings = Review.of(Model.of(files)).findings();

    assertThat(findings)
        .filteredOn(Finding::isError)
        .hasSize((int) files.cql().verdicts().stream().filter(Verdict::isRefused).count());
    for (Finding finding : findings) {
      if (finding.code() != Finding.Code.INVALID_CQL && finding.fix().startsWith("CREATE TABLE")) {
        CqlChecker checker = CqlChecker.strict("main");
        checker.run(Source.of("types", "CREATE TYPE address (street text)"));
        assertThat(checker.run(Source.of("fix", finding.fix())))
            .as("%s", finding)
            .noneMatch(verdict -> verdict.effect() instanceof Effect.Failure);
      }
    }
    CqlChecker converted = CqlChecker.strict("main");
    converted.run(Source.of("converted", CqlScript.of(files).toString()));
    assertThat(SchemaDiff.between(files.cql().schema(), converted.schema()))
        .isEqualTo(new SchemaDiff(List.of(), List.of()));
  }

  private static String script(long seed) {
    RandomTerms dice = new RandomTerms(seed);
    RandomSchemaChanges changes = new RandomSchemaChanges(dice);
    CqlChecker checker = CqlChecker.strict("main");
    StringJoiner script = new StringJoiner(";\n");
    String statement = "CREATE TYPE address (street text, zip int)";
    for (int i = 0; i < 100; i++) {
      checker.run(Source.of("statement", statement));
      script.add(statement);
      List<CqlTable> tables = checker.schema().tables();
      statement =
          tables.size() < 3 || dice.chance(25)
              ? changes.next(tables)
              : RandomStatements.unmarked(new RandomStatements(dice, dice.pick(tables)).next());
    }
    return script.toString();
  }
}
