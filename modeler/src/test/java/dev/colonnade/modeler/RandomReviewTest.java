package dev.colonnade.modeler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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

  /** Whatever a placeholder hides, it gives no statement that was accepted an error. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aPlaceholderInOneStatementMakesNoError(long seed) {
    // Names inside JSON are not followed, nor is an index that is excused only by its taken name.
    List<String> statements =
        withoutRefusals(
            Splitter.on(";\n")
                .splitToStream(script(seed))
                .filter(each -> !each.contains("JSON '") && !each.contains("INDEX IF NOT EXISTS"))
                .toList());
    Random random = new Random(seed);
    for (int round = 0; round < 5; round++) {
      List<String> template = new ArrayList<>(statements);
      int index = random.nextInt(Math.min(15, template.size()));
      String statement = template.get(index);
      List<MatchResult> names =
          Pattern.compile("(?<=[ (])[a-z]\\w*").matcher(statement).results().toList();
      if (!names.isEmpty()) {
        MatchResult name = names.get(random.nextInt(names.size()));
        template.set(
            index, statement.substring(0, name.start()) + "${x}" + statement.substring(name.end()));
      }
      assertThat(errorsIn(template)).as(template.get(index)).isEmpty();
    }
  }

  /** A table with a bad option is still created, so taking it out may make more refusals. */
  private static List<String> withoutRefusals(List<String> statements) {
    CqlChecker checker = CqlChecker.strict("main");
    List<String> accepted = new ArrayList<>(statements);
    accepted.removeIf(
        each -> checker.run(Source.of("statement", each)).stream().anyMatch(Verdict::isRefused));
    return accepted.equals(statements) ? accepted : withoutRefusals(accepted);
  }

  private static List<Finding> errorsIn(List<String> statements) {
    Source file = Source.of("a.cql", String.join(";\n", statements));
    return Review.of(Model.of(Reading.forReview(List.of(file), unused -> Dialect.CQL)))
        .findings()
        .stream()
        .filter(Finding::isError)
        .toList();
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
