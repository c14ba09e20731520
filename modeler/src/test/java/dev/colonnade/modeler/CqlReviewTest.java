package dev.colonnade.modeler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CqlReviewTest {
  private static final String JOBS =
      "CREATE TABLE jobs (queue text, id timeuuid, body text, PRIMARY KEY (queue, id));";
  private static final String USERS =
      """
      CREATE TABLE users (user_id uuid PRIMARY KEY, email text, name text, logins list<timestamp>);
      CREATE TABLE users_by_email (email text PRIMARY KEY, user_id uuid, name text);
      """;
  private static final String CLIPS =
      """
      CREATE TABLE clips (owner int, added int, clip int, part int, PRIMARY KEY (owner, added, clip, part))
        WITH CLUSTERING ORDER BY (added DESC, clip ASC, part ASC);
      """;
  private static final String WRITE_USER =
      "INSERT INTO users (user_id, email) VALUES (?, ?); INSERT INTO users_by_email (email,"
          + " user_id) VALUES (?, ?);";

  private static Review review(String cql) {
    return Review.of(
        Model.of(Reading.forReview(List.of(Source.of("a.cql", cql)), unused -> Dialect.CQL)));
  }

  private static String expand(String text) {
    return text.replace("JOBS", JOBS).replace("CLIPS", CLIPS).replace("USERS", USERS + WRITE_USER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          queue                | one by one          | JOBS SELECT * FROM jobs WHERE queue = ? LIMIT 1; DELETE FROM jobs WHERE queue = ? AND id = ?
          unbounded-collection | nothing takes       | USERS UPDATE users SET logins = logins + ? WHERE user_id = ?
          unbounded-collection | rows of 'students'  | CREATE TABLE students (student_id int PRIMARY KEY); CREATE TABLE classes (id int PRIMARY KEY, student_ids set<int>)
          stale-copy           | 'name' of 'users'   | USERS UPDATE users SET name = ? WHERE user_id = ?
          few-partitions       | only 2 values       | CREATE TABLE peers (up boolean, peer_id text, PRIMARY KEY (up, peer_id))
          few-partitions       | a handful           | CREATE TABLE orders (status text, id timeuuid, PRIMARY KEY (status, id))
          suspect-key          | second 'course_id'  | CREATE TABLE courses (course_id int PRIMARY KEY); CREATE TABLE students (student_id int PRIMARY KEY); CREATE TABLE grades (student_id int PRIMARY KEY, course_id int, grade int)
          suspect-key          | the same instant    | CREATE TABLE "Chat" ("Room" int, sent timestamp, body set<text>, topic text STATIC, PRIMARY KEY ("Room", sent))
          suspect-key          | the same instant    | CREATE TABLE spans (service text, start_time bigint, trace_id blob, PRIMARY KEY (service, start_time))
          suspect-key          | the same instant    | CREATE TABLE logins (who text, "seenAt" text, ip inet, PRIMARY KEY (who, "seenAt"))
          numbers-as-text      | before 2            | CREATE TABLE board (game int, score text, player uuid, PRIMARY KEY (game, score, player))
          full-scan            | every partition     | JOBS SELECT * FROM jobs WHERE body = ? ALLOW FILTERING
          unpaged-sort         | paged               | JOBS SELECT * FROM jobs WHERE queue IN ? ORDER BY id LIMIT 10
          unserved-query       | has no index        | USERS SELECT * FROM users WHERE logins CONTAINS ?
          """)
  void findsWhatUsersRegretAndMendsItInCql(String code, String why, String cql) {
    Finding finding = Iterables.getOnlyElement(review(expand(cql)).findings());

    assertThat(finding.toString()).contains("[" + code + "]", why);
    String replacing =
        finding.fix().startsWith("CREATE TABLE") || finding.fix().contains("shard")
            ? "DROP TABLE "
                + (cql.contains("\"Chat\"") ? "\"Chat\"" : finding.family().name())
                + ";"
            : "";
    assertThat(
            review(expand(cql) + ";" + replacing + finding.fix())
                .model()
                .bound()
                .parsed()
                .cql()
                .verdicts())
        .noneMatch(verdict -> verdict.outcome() == Verdict.Outcome.INVALID);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "JOBS SELECT * FROM jobs WHERE queue = ? AND id > ? LIMIT 1; DELETE FROM jobs WHERE queue ="
            + " ? AND id = ?",
        "JOBS SELECT * FROM jobs WHERE queue = ? LIMIT 1; DELETE FROM jobs WHERE queue = ? AND id"
            + " <= ?",
        "JOBS SELECT * FROM jobs WHERE queue = ? AND body = ? ALLOW FILTERING; SELECT * FROM jobs",
        "USERS UPDATE users SET logins = logins + ? WHERE user_id = ?; UPDATE users SET logins ="
            + " logins - ? WHERE user_id = ?",
        "USERS UPDATE users USING TTL 60 SET logins = logins + ? WHERE user_id = ?",
        "CREATE TABLE readings (sensor uuid, at timestamp, celsius float, PRIMARY KEY (sensor,"
            + " at))",
        "CREATE TABLE readings (sensor uuid, ts bigint, celsius float, PRIMARY KEY (sensor, ts))",
        "CLIPS SELECT * FROM clips WHERE owner = ? AND (added, clip) IN ?",
        "CLIPS SELECT * FROM clips WHERE owner = ? AND added = ? AND (clip, part) > (?, ?)",
        "CREATE TABLE prekeys (owner uuid, device text, key int, data text, PRIMARY KEY (owner,"
            + " device, key)); CREATE TABLE signing_keys (owner uuid, device text, scheme text, key"
            + " blob, PRIMARY KEY (owner, device, scheme))",
        "CREATE TABLE t (k int PRIMARY KEY, v int, \"V\" int) WITH default_time_to_live = 5; CREATE"
            + " TABLE \"T\" (k int PRIMARY KEY); SELECT \"V\" FROM t WHERE k = 1 + 1"
      })
  void raisesNoFalseAlarm(String cql) {
    assertEquals(List.of(), review(expand(cql)).findings());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * | (added, clip) <= (?, ?)         | added = ? AND clip >= ?, then added < ?;
          DELETE   | (added, clip, part) > (1, 2, 3) | added = 1 AND clip = 2 AND part < 3, then added = 1 AND clip < 2, then added > 1;
          SELECT * | (added, clip) < :start          | added = ? AND clip > ?, then added < ?;
          SELECT * | (added, clip) < (?, ?) AND (added, clip) > (?, ?) | bound only 'added'
          """)
  void aRangeOfATupleDoesNotFollowMixedDirections(String verb, String range, String advice) {
    assertThat(review(CLIPS + verb + " FROM clips WHERE owner = ? AND " + range).findings())
        .singleElement()
        .asString()
        .contains("warning[tuple-range] clips", "(added DESC, clip ASC", advice);
  }

  @Test
  void aTableIsReviewedThoughItsKeyspaceIsAPlaceholder() {
    Review review =
        review(
            "CREATE TABLE ${keyspaceId}.peers (up boolean, id text, PRIMARY KEY (up, id)); SELECT"
                + " name FROM peers");

    assertThat(review.unjudged())
        .singleElement()
        .asString()
        .contains("'${keyspaceId}' is a placeholder");
    assertThat(review.findings())
        .map(Finding::code)
        .containsExactly(Finding.Code.INVALID_CQL, Finding.Code.FEW_PARTITIONS);
  }

  @Test
  void aCopyThatNothingWritesIsStale() {
    assertThat(review(USERS + "INSERT INTO users (user_id) VALUES (?)").findings())
        .singleElement()
        .asString()
        .contains("[stale-copy] users_by_email");
  }

  @Test
  void aBatchIsWideOnlyIfItsPartitionsSurelyDiffer() {
    IntFunction<String> insert = n -> "INSERT INTO jobs (queue, id) VALUES ('" + n + "', now());";
    Function<IntFunction<String>, List<Finding>> batchOf =
        each ->
            review(
                    JOBS
                        + IntStream.range(0, 11)
                            .mapToObj(each)
                            .collect(joining("\n", "BEGIN BATCH ", "APPLY BATCH")))
                .findings();

    assertThat(batchOf.apply(insert))
        .singleElement()
        .asString()
        .contains("[wide-batch]", "11 partitions");
    assertThat(batchOf.apply(n -> insert.apply(n % 10))).isEmpty();
    assertThat(batchOf.apply(n -> "INSERT INTO jobs (queue, id) VALUES (?, ?);")).isEmpty();
  }

  @Test
  void aRangeOfTimeIsServedByBucketsAndNotByOneRow() {
    String clips = "CREATE TABLE clips (id uuid PRIMARY KEY, added timestamp);";

    assertThat(review(clips + "SELECT * FROM clips WHERE added > ?").findings().get(0).fix())
        .contains("PRIMARY KEY ((added_day), added, id)");
  }

  @Test
  void aQueryIsSentToACopyThatHasItsKeyAndANewTableTakesAFreeName() {
    assertThat(
            review(
                    USERS
                        + "SELECT name FROM users WHERE email = ?; SELECT logins FROM users WHERE"
                        + " email = ?")
                .findings())
        .map(Finding::advice)
        .containsExactly(
            Advice.ofHelp("read it from 'users_by_email', which has that key"),
            Advice.ofHelp("look the key up in 'users_by_email', and then read 'users'"));
    assertThat(
            review(USERS + "SELECT * FROM users WHERE email = ? AND user_id > ?")
                .findings()
                .get(0)
                .fix())
        .startsWith("CREATE TABLE users_by_email_v2 (");
  }

  @Test
  void cqlOnAFamilyOfOursIsJudgedAgainstItsConvertedTable() {
    List<Source> files =
        List.of(
            Source.of(
                "a.ddl",
                "CREATE KEYSPACE farm; CREATE COLUMN FAMILY Pens (KEY (pen int), VALUE (beast"
                    + " text));"),
            Source.of(
                "b.cql",
                "SELECT beast FROM pens WHERE pen = ?;\nDELETE FROM farm.pens WHERE beast = ?;"));

    Review review =
        Review.of(Model.of(Reading.forReview(files, source -> Dialect.ofFile(source.name()))));

    assertThat(review.unjudged()).isEmpty();
    assertThat(review.findings())
        .singleElement()
        .asString()
        .startsWith("error[invalid-cql] Pens: a DELETE");
  }

  @Test
  void aCommentWaivesAFindingOfItsOwnStatementOrTable() {
    Review review =
        review(
            """
            -- colonnade:\u00A0allow few-partitions,\u00A0full-scan (it holds 🦒 rows at most)
            CREATE TABLE a (up boolean, id int, v int, PRIMARY KEY (up, id));
            CREATE TABLE b (up boolean, id int, PRIMARY KEY (up, id)); // colonnade: allow few-partitions
            CREATE TABLE c (up boolean, id int, PRIMARY KEY (up, id)) WITH comment = '-- colonnade: allow few-partitions';
            SELECT * FROM a WHERE v = 1 ALLOW FILTERING;
            GRANT SELECT ON a TO ann; /* colonnade: allow not-judged */
            GRANT SELECT ON b TO ann;
            """);

    assertThat(review.findings()).singleElement().asString().contains("[few-partitions] c:");
    assertThat(review.unjudged())
        .singleElement()
        .extracting(Finding::place)
        .hasToString("a.cql:7:1");
    assertThatThrownBy(() -> review("-- colonnade: allow queu\n" + JOBS))
        .hasMessageContainingAll("a.cql:1:1", "did you mean 'queue'?");
  }

  @Test
  void aQueryInOurLanguageIsHeldToCassandrasRules() {
    Review review =
        Review.of(
            Model.of(
                Reading.of(
                    List.of(
                        Source.of("a.cql", JOBS),
                        Source.of(
                            "b.ddl",
                            "CREATE QUERY latest AS SELECT * FROM jobs WHERE queue = ? ORDER BY id"
                                + " DESC; CREATE QUERY paged AS SELECT * FROM jobs WHERE queue = ?"
                                + " OFFSET 5; CREATE QUERY search AS SELECT * FROM jobs WHERE body"
                                + " = ?")),
                    null)));

    assertThat(review.analysis().servedBy().keySet()).map(Query::label).containsExactly("latest");
    assertThat(review.findings())
        .map(Finding::code)
        .containsExactly(Finding.Code.UNSERVED_QUERY, Finding.Code.UNSERVED_QUERY);
  }

  @Test
  void theAssertionShowsEachStatementThatFails(@TempDir Path migrations) throws IOException {
    Files.writeString(migrations.resolve("2_jobs.cql"), JOBS);
    Files.writeString(migrations.resolve("10_tries.cql"), "ALTER TABLE jobs ADD tries int;");

    CqlAssertions.assertAccepted(migrations, "SELECT tries FROM jobs WHERE queue = ?");
    assertThatThrownBy(
            () ->
                CqlAssertions.assertAccepted(
                    migrations,
                    "SELECT body FROM jobs",
                    "DELETE FROM jobs WHERE id = ?",
                    "LIST ROLES"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "2 faults",
            "DELETE FROM jobs WHERE id = ?\nstatement 2:1:1: error[invalid-cql]",
            "note[not-judged]");
  }

  @Test
  void aReportShowsAStatementThatNamesNoTable() {
    assertThat(Report.html(review(JOBS + "SELECT * FROM \"<i>x\"")))
        .contains("invalid-cql", "a.cql:1")
        .doesNotContain("<i>x");
  }
}
