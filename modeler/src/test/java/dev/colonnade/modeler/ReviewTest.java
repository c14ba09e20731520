package dev.colonnade.modeler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.QualifiedName;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewTest {
  private static final String SALES =
      """
      CREATE COLUMN FAMILY shops (KEY (shop int), VALUE (town text));
      CREATE COLUMN FAMILY sales (KEY (sale bigint), VALUE (shop int, amount decimal));
      EXPECT shops (RECORDS 50, town DISTINCT 5);
      EXPECT sales (RECORDS 1000000);
      """;

  @Test
  void aViewWithASelectIsSizedByItsSources() {
    Review review =
        Review.of(
            Model.parse(
                SALES
                    + "CREATE VIEW by_town (KEY (town), COLUMN (sale)) AS SELECT town, sale, amount"
                    + " FROM sales JOIN shops USING (shop)"));
    assertThat(review.findings())
        .map(finding -> finding.code() + " " + finding.message())
        .satisfiesExactly(
            size -> assertThat(size).startsWith("oversized-row a row comes to 200,000 cells"),
            fanOut ->
                assertThat(fanOut)
                    .startsWith(
                        "fan-out a write of 'shops' changes about 20,000 entries of by_town"));
  }

  private static final String POSTS =
      """
      CREATE COLUMN FAMILY follows (KEY (follower text), COLUMN (followee text));
      CREATE COLUMN FAMILY posts (KEY (post int), VALUE (author text, tags set<text>));
      EXPECT follows (RECORDS 6000, follower DISTINCT 300);
      EXPECT posts (RECORDS 500, author DISTINCT 100);
      """;

  private static List<String> fanOutsOf(String select) {
    return Review.of(Model.parse(POSTS + "CREATE VIEW v AS " + select))
        .analysis()
        .fanOuts()
        .stream()
        .map(each -> each.source().name() + ": " + each.describe())
        .toList();
  }

  @Test
  void aPostFansOutToTheFollowersOfItsAuthor() {
    assertThat(fanOutsOf("SELECT follower, post FROM follows JOIN posts ON author = followee"))
        .containsExactlyInAnyOrder(
            "follows: about 5 entries of v, one for each record of posts that it joins",
            "posts: about 60 entries of v, one for each record of follows that it joins");
  }

  @Test
  void aSubqueryOrAUnionAddsNoEntries() {
    assertThat(
            fanOutsOf(
                "SELECT post FROM posts WHERE NOT EXISTS"
                    + " (SELECT 1 FROM follows WHERE followee = author)"))
        .containsExactly(
            "posts: 1 entry of v",
            "follows: about 5 entries of v, one for each record of posts that it joins");
    assertThat(fanOutsOf("SELECT author FROM posts UNION SELECT follower FROM follows"))
        .containsExactly("posts: 1 entry of v", "follows: 1 entry of v");
  }

  @Test
  void theSizeOfACollectionIsUnknown() {
    assertThat(fanOutsOf("SELECT tag, post FROM posts, UNNEST(tags) AS tag"))
        .containsExactly("posts: an entry of v for each element of tags");
    assertThat(
            fanOutsOf(
                "SELECT follower, tag FROM follows JOIN posts ON author = followee,"
                    + " UNNEST(tags) AS tag"))
        .contains("posts: an unknown number of entries of v");
  }

  @Test
  void theFixOfAQueryByTagServesIt() {
    String query = "CREATE QUERY q AS SELECT post FROM posts, UNNEST(tags) AS tag WHERE tag = ?";
    Finding unserved = Iterables.getOnlyElement(review(POSTS + query).findings());
    Review fixed = review(POSTS + unserved.fix().replace("-- Read it so:", "CREATE QUERY q AS"));
    assertThat(fixed.findings()).isEmpty();
    assertThat(fixed.analysis().servedBy()).hasSize(1);
  }

  @Test
  void theFixOfAnOrderByAnAggregateServesIt() {
    Finding unserved =
        Iterables.getOnlyElement(
            Review.of(
                    Model.parse(
                        SALES
                            + "CREATE QUERY q AS SELECT shop, sum(amount) AS total FROM sales GROUP"
                            + " BY shop ORDER BY total"))
                .findings());
    String fixed = SALES + unserved.fix().replace("-- Read it so:", "CREATE QUERY q AS");
    assertThat(Review.of(Model.parse(fixed)).analysis().servedBy()).hasSize(1);
  }

  private static final String FAMILY = "CREATE COLUMN FAMILY t ";

  private static Review review(String text) {
    return Review.of(Model.parse(text));
  }

  private static Model cql(String definition) {
    return Model.of(
        Reading.of(List.of(Source.of("a.cql", "CREATE TABLE t " + definition)), Dialect.CQL));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lost-records    | lacks code           | (KEY (guest string), COLUMN (hotel int), VALUE (code string)); EXPECT t UNIQUE (code)
              lost-records    | at most 50 values    | (KEY (a int), COLUMN (b int)); EXPECT t (RECORDS 51, a DISTINCT 10, b DISTINCT 5)
              lost-records    | at most 100 values   | (KEY (a int), VALUE (b int)); EXPECT t (RECORDS 10 PER SECOND, a DISTINCT 100)
          unserved-query  | needs more than a slice         | (KEY (a int), COLUMN (b uuid), VALUE (c int)); CREATE QUERY q AS SELECT * FROM t WHERE c = ?
              unbounded-row   | on day 70            | (KEY (a int), COLUMN (at timestamp), VALUE (c int)); EXPECT t (a DISTINCT 9, at DISTINCT 1 PER MINUTE)
              oversized-row   | 200,000 cells        | (KEY (a int), COLUMN (b int), VALUE (c int)); EXPECT t (RECORDS 2000000, a DISTINCT 10)
              oversized-row   | 1,000 cells          | (KEY (a int), COLUMN (b int), VALUE (c blob)); EXPECT t (b DISTINCT 1000, c BYTES 500000)
              numbers-as-text | 10 comes before 2    | (KEY (game int), COLUMN (score string, player uuid))
              full-scan       | whole row key        | (KEY (a int, b int), COLUMN (c uuid)); CREATE QUERY q AS SELECT * FROM t WHERE a = ?
              churn           | tombstones           | (KEY (a int), COLUMN (id timeuuid)) WITH ttl = 60; CREATE QUERY q AS SELECT * FROM t WHERE a = ? LIMIT 1
              suspect-key     | the same score       | (KEY (game int), COLUMN (score int DESC), VALUE (player_id uuid))
              suspect-key     | at the same instant  | (KEY (room int), COLUMN (sent timestamp), VALUE (body string))
          """)
  void findsAFaultAndSaysWhy(String code, String why, String definition) {
    assertThat(review(FAMILY + definition).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertEquals(code, finding.code().toString());
              assertThat(finding.message()).contains(why);
              assertThat(Ddl.parse(Source.of("fix", finding.fix()))).isNotEmpty();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(KEY (id uuid), VALUE (name string, score int))",
        "(KEY (a int, day date), COLUMN (at timestamp)); EXPECT t (a DISTINCT 9, day DISTINCT 1 PER"
            + " DAY, at DISTINCT 1 PER MINUTE)",
        "(KEY (game int), COLUMN (score int DESC, player uuid))",
        "(KEY (room int), COLUMN (id timeuuid DESC), VALUE (body string)) WITH ttl = 86400",
        "(KEY (meter int, day(at)), COLUMN (at timestamp), VALUE (watts float))",
        "(KEY (room int), COLUMN (sent timestamp), VALUE (body string)); EXPECT t UNIQUE (room,"
            + " sent)",
        "(KEY (a int), COLUMN (at timestamp), VALUE (c int)); EXPECT t (a DISTINCT 9, at DISTINCT 1"
            + " PER DAY) FOR 900 DAYS",
        "(KEY (a int), COLUMN (b uuid), VALUE (c int)); CREATE VIEW v FROM t (KEY (c), COLUMN (a,"
            + " b)); CREATE QUERY q AS SELECT * FROM t WHERE c = ?"
      })
  void aSoundSchemaHasNoFinding(String definition) {
    assertEquals(List.of(), review(FAMILY + definition).findings());
  }

  @Test
  void aKeyIsSuspectIfASiblingNeedsMoreToTellTheSameRecordsApart() {
    Review review =
        review(
            """
            CREATE COLUMN FAMILY orders (KEY (order_no string), VALUE (surname string, shop_id int, placed date));
            CREATE COLUMN FAMILY orders_by_surname (KEY (surname string), COLUMN (shop_id int), VALUE (order_no string, placed date));
            """);
    assertThat(review.findings())
        .singleElement()
        .asString()
        .contains("[suspect-key] orders_by_surname", "needs order_no");
    assertEquals(
        List.of(), review.allowing(Finding.Code.SUSPECT_KEY, "orders_by_surname").findings());
    assertThat(review.allowing(Finding.Code.SUSPECT_KEY, "orders").findings()).hasSize(1);
  }

  @Test
  void anUnservedQueryIsShownWhereItIsWritten() {
    Review review = review(FAMILY + "(KEY (a int), VALUE (b int));\n\nSELECT a FROM t WHERE b = 1");
    assertThat(review.findings().get(0).placeIn(review.model())).get().hasToString("model:3:1");
  }

  @Test
  void suggestsNoBucketThatLeavesARowAsLarge() {
    Review review =
        review(
            FAMILY
                + "(KEY (a int), COLUMN (at timestamp)) WITH ttl = 3600; EXPECT t (a DISTINCT 9, at"
                + " DISTINCT 50 PER SECOND)");
    assertThat(review.findings())
        .filteredOn(finding -> finding.code() == Finding.Code.OVERSIZED_ROW)
        .singleElement()
        .extracting(Finding::fix)
        .asString()
        .contains("shard")
        .doesNotContain("hour(at)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          full-scan      | (k int PRIMARY KEY, v int); CREATE INDEX ON t (v); SELECT * FROM t WHERE v = 1
          unserved-query | (k int PRIMARY KEY, v int); CREATE INDEX ON t (v); SELECT * FROM t WHERE v > 1
          full-scan      | (k int PRIMARY KEY, v int); CREATE INDEX ON t (v) USING 'sai'; SELECT * FROM t WHERE v > 1
          unserved-query | (k int PRIMARY KEY, v int, u timeuuid); SELECT toDate(u) AS d, v + 1 FROM t WHERE v = 1
          unserved-query | (a int, b int, v int, PRIMARY KEY ((a, b))); SELECT * FROM t WHERE a = 1
          churn          | (k int, id timeuuid, PRIMARY KEY (k, id)) WITH default_time_to_live = 60; SELECT * FROM t WHERE k = 1
                         | (k int, id timeuuid, PRIMARY KEY (k, id)) WITH default_time_to_live = 60 AND gc_grace_seconds = 0; SELECT * FROM t WHERE k = 1
                         | (page text, hour timestamp, n counter, PRIMARY KEY (page, hour))
                         | (k int, c int, v int, PRIMARY KEY (k, c)); SELECT k, v FROM t GROUP BY k
          """)
  void holdsACqlTableToCassandrasRules(String code, String definition) {
    Model model = cql(definition);
    assertEquals(
        Stream.ofNullable(code).toList(),
        Lists.transform(Review.of(model).findings(), finding -> finding.code().toString()));
  }

  @Test
  void theFixOfAGrowingViewIsASchema() {
    Finding growing =
        review(
                FAMILY
                    + "(KEY (id int), VALUE (coupon string)); CREATE VIEW v FROM t (KEY (coupon),"
                    + " COLUMN (id)); EXPECT t (RECORDS 1000 PER DAY, coupon DISTINCT 10)")
            .findings()
            .get(0);
    assertThat(Ddl.schema(growing.fix()).schemaOf(QualifiedName.of("main", "v")).key())
        .map(field -> field.name().toString())
        .containsExactly("coupon", "shard");
  }

  @Test
  void theFixesOfSeveralQueriesRunTogetherAndServeThem() {
    String family = FAMILY + "(KEY (id int), VALUE (email string, age int));";
    String queries =
        "SELECT id FROM t WHERE email = ?; SELECT id FROM t WHERE email = ? AND age = ?; SELECT age"
            + " FROM t WHERE email = ?;";
    String fixes =
        review(family + queries).findings().stream()
            .map(Finding::fix)
            .collect(joining("\n", "", "\n"));
    Review mended = review(family + fixes + queries);
    assertEquals(List.of(), mended.findings());
    assertThat(mended.analysis().subjects()).filteredOn(Subject::isView).hasSize(2);
  }

  @Test
  void theFixOfAQueryHasABucketOrSaysThatItsRowsAreTooLarge() {
    String readings =
        FAMILY
            + "(KEY (id timeuuid), VALUE (sensor int, at timestamp, level int)); EXPECT t (RECORDS"
            + " 10 PER SECOND, sensor DISTINCT 10);";
    String query = "SELECT level FROM t WHERE sensor = ? AND at > ?;";
    String fix = review(readings + query).findings().get(0).fix();
    assertEquals(List.of(), review(readings + fix + "\n" + query).findings());
    assertThat(review(readings + "SELECT id FROM t WHERE level > ?").findings().get(0).fix())
        .contains("too large");
  }

  @Test
  void aQueryThatCassandraWouldNotTakeToItsViewIsSentThere() {
    assertThat(
            Review.of(
                    cql(
                        """
                        (id int PRIMARY KEY, a int);
                        CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND id IS NOT NULL PRIMARY KEY (a, id);
                        SELECT * FROM t WHERE a = ?\
                        """))
                .findings())
        .map(Finding::advice)
        .containsExactly(Advice.ofHelp("read it from 'v', which has that key"));
  }

  @Test
  void aSelectOfNothingIsAnErrorUnlessThatIsDroppedLater() {
    assertThatThrownBy(() -> review(FAMILY + "(KEY (id int)); SELECT * FROM tt"))
        .hasMessageContaining("is named 'tt'");
    assertThat(Review.of(cql("(id int PRIMARY KEY); SELECT * FROM shop.t")).findings())
        .singleElement()
        .asString()
        .contains("error[invalid-cql] no table is named 't' in the keyspace 'shop'");
    assertEquals(
        List.of(),
        Model.parse(
                FAMILY
                    + "(KEY (id int)); SELECT * FROM t; SELECT * FROM system.fields; DROP COLUMN"
                    + " FAMILY t")
            .bound()
            .queries());
  }

  @Test
  void theFixOfALostKeyPassesTheCheck() {
    String expectation = " EXPECT t UNIQUE (code)";
    Finding lost =
        review(
                FAMILY
                    + "(KEY (guest string), COLUMN (hotel int), VALUE (code string));"
                    + expectation)
            .findings()
            .get(0);
    assertEquals(List.of(), review(lost.fix() + "\n" + expectation).findings());
  }

  /** The figures are those that Cassandra's documentation works out for its hotel example. */
  @Test
  void sizesARowByThePublishedFormula() {
    Subject rooms =
        review(
                FAMILY
                    + """
                    (KEY (hotel string), COLUMN (night date, room smallint), VALUE (free boolean));
                    EXPECT t (hotel BYTES 5, night DISTINCT 1 PER DAY, room DISTINCT 100) FOR 730 DAYS\
                    """)
            .analysis()
            .subjects()
            .get(0);
    assertEquals(OptionalLong.of(73_000), rooms.cellsPerRow());
    assertEquals(OptionalLong.of(1_095_005), rooms.bytesPerRow());
  }
}
