package dev.colonnade.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.io.Resources;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CqlCheckerTest {
  private static final Pattern EXPECTATION = Pattern.compile("-- ([A-Z_]{7,}) (.*)");

  private static String cases() throws IOException {
    return Resources.toString(Resources.getResource(CqlCheckerTest.class, "verdicts.cql"), UTF_8);
  }

  @TestFactory
  Stream<DynamicTest> verdicts() throws IOException {
    Source source = Source.of("verdicts.cql", cases());
    List<String> lines = source.text().lines().toList();
    return CqlChecker.strict("main").run(source).stream()
        .map(
            verdict ->
                dynamicTest(
                    verdict.place().toString(),
                    () -> {
                      int end = verdict.place().end();
                      Matcher expected =
                          EXPECTATION.matcher(lines.get(new Place(source, end, end).line() - 1));
                      String actual =
                          verdict.outcome()
                              + (verdict.reason() == null ? "" : " " + verdict.reason().problem());
                      if (expected.find()) {
                        assertThat(actual)
                            .as("%s", verdict.place())
                            .startsWith(expected.group(1))
                            .contains(expected.group(2));
                      } else {
                        assertEquals("ACCEPTED", actual, verdict.place().toString());
                      }
                    }));
  }

  @Test
  void aStatementWithAWordMissingOrMisplacedStillGetsAVerdict() throws IOException {
    Random random = new Random(1);
    List<String> lines =
        cases()
            .lines()
            .filter(line -> !line.contains("$$"))
            .map(line -> line.replaceFirst("-- .*", ""))
            .toList();
    for (int round = 0; round < 40; round++) {
      CqlChecker checker = CqlChecker.strict("main");
      for (String line : lines) {
        List<String> words =
            Pattern.compile("'[^']*'|\"[^\"]*\"|\\w+|\\S")
                .matcher(line)
                .results()
                .map(MatchResult::group)
                .collect(toCollection(ArrayList::new));
        if (words.size() > 1 && random.nextInt(line.startsWith("CREATE") ? 10 : 1) == 0) {
          String word = words.remove(random.nextInt(words.size() - 1));
          words.add(random.nextInt(words.size()), random.nextBoolean() ? word : "");
        }
        String statement = String.join(" ", words);
        assertThat(checker.run(Source.of("a.cql", statement)))
            .as(statement)
            .allMatch(
                verdict ->
                    (verdict.outcome() == Verdict.Outcome.ACCEPTED) == (verdict.reason() == null));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "[", "{", "f(", "(frozen<", "a<a<"})
  void nestingIsLimited(String opening) {
    Verdict verdict =
        CqlChecker.strict("main")
            .run(Source.of("a.cql", "SELECT " + opening.repeat(100_000)))
            .get(0);

    assertThat(verdict.reason().problem()).contains("more than 64 deep");
  }

  @Test
  void whatIsNestedWithinTheLimitIsJudged() {
    CqlChecker checker = CqlChecker.strict("main");
    checker.run(Source.of("a.cql", "CREATE TABLE t (day date PRIMARY KEY)"));
    String day = "toDate(toTimestamp(".repeat(30) + "now()" + "))".repeat(30);

    assertThat(checker.run(Source.of("a.cql", "SELECT * FROM t WHERE day = " + day)))
        .noneMatch(Verdict::isRefused);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT nickName, emial FORM user                    | SELECT "nickName", email FROM users;
          SELECT * FROM users WHERE id = '7' AND at = "2024"  | SELECT * FROM users WHERE id = 7 AND at = '2024';
          DELETE FROM users WHERE id = ? AND at BETWEEN ? AND :z | DELETE FROM users WHERE id = ? AND at >= ? AND at <= :z;
          UPDATE users SET email = '🦒' WHERE id = ? IF EXISTS | UPDATE users SET email = '🦒' WHERE id = ? AND at = ? IF EXISTS;
          INSERT INTO users (email) VALUES (?) USING TTL 5    | INSERT INTO users (email, id, at) VALUES (?, ?, ?) USING TTL 5;
          CREATE TABLE t (order integer PRIMARY KEY, l list<set<int>>) | CREATE TABLE t ("order" int PRIMARY KEY, l list<frozen<set<int>>>);
          ALTER TABLE users DROP email                        | DROP INDEX by_email; ALTER TABLE users DROP email;
          UPDATE users SET email = ? WHERE id = ? AND at > ?  |
          SELECT * FROM users WHERE id = '1; DROP TABLE users' |
          SELECT DISTINCT email FROM users                    |
          """)
  void aFixIsAWholeStatementThatIsAcceptedOrThereIsNone(String refused, String fix) {
    CqlChecker checker = CqlChecker.strict("main");
    checker.run(
        Source.of(
            "a.cql",
            "CREATE TABLE users (id int, at text, email text, \"nickName\" text, PRIMARY KEY (id,"
                + " at)); CREATE INDEX by_email ON users (email)"));
    List<CqlTable> before = checker.schema().tables();

    Verdict verdict = checker.run(Source.of("b.cql", refused)).get(0);

    assertEquals(Verdict.Outcome.INVALID, verdict.outcome());
    assertEquals(fix == null ? null : fix.replace("; ", ";\n"), verdict.fix());
    assertEquals(before, checker.schema().tables());
  }

  @Test
  void aTableThatIsMissingPointsToItsRefusedCreation() {
    List<Verdict> verdicts =
        CqlChecker.strict("main")
            .run(
                Source.of(
                    "a.cql", "CREATE TABLE t (k int PRIMARY KEY DEFAULT 1); SELECT * FROM t"));

    assertThat(verdicts.get(0).reason().help()).contains("has no DEFAULT");
    assertThat(verdicts.get(1).reason().help()).endsWith("CREATE TABLE, at a.cql:1:14");
  }
}
