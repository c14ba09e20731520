package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.query.Session;
import dev.colonnade.schema.KeyField;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesignerTest {
  private static final String LIBRARY =
      """
      CREATE ENTITY author (KEY (author_id int), VALUE (name string));
      CREATE ENTITY book (KEY (isbn string), VALUE (title string, year int, author_id int)) REFERENCES author;
      CREATE ENTITY loan (KEY (isbn string, lent timestamp), VALUE (branch string)) REFERENCES book;
      """;

  /** Designs, and holds the result to what every design promises. */
  static Review design(String text) {
    String designed = Designer.design(Model.parse(text));
    Model model = Model.parse(designed);
    assertEquals(designed, Designer.design(model), "a second design");
    Review review = Review.of(model);
    assertThat(review.findings()).as(designed).noneMatch(Finding::isError);
    return review;
  }

  @Test
  void keepsAnEmptyTotalAndGroupsByATestedNullableField() {
    Review review =
        design(
            """
            CREATE ENTITY note (KEY (id int), VALUE (topic text NULL, n int NULL, k int));
            CREATE QUERY a AS SELECT count(*) AS c, max(n) AS m FROM note;
            CREATE QUERY b AS SELECT k, sum(n) AS c FROM note WHERE topic = ? GROUP BY k ORDER BY c;
            CREATE QUERY c AS SELECT count(*) AS c FROM note WHERE topic = ?;
            CREATE QUERY d AS SELECT count(*) AS c FROM note WHERE k > 3 HAVING count(*) > 1;
            """);
    assertThat(review.analysis().servedBy()).hasSize(4);
  }

  /** Returns the keys of what serves the queries. */
  private static List<String> keysOf(Review review) {
    return review.analysis().servedBy().values().stream()
        .distinct()
        .map(review.model().schema()::schemaOf)
        .map(
            layout ->
                (print(layout.key())
                        + (layout.bucket() == null ? "" : " " + layout.bucket().unit())
                        + " / "
                        + print(layout.columnName()))
                    .strip())
        .toList();
  }

  private static String print(List<KeyField> fields) {
    return fields.stream()
        .map(field -> (field.direction() == Direction.DESC ? "-" : "") + field.name())
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT title FROM book WHERE isbn = ?                                | isbn /
          SELECT title FROM book WHERE name = ?                                | name / isbn
          SELECT title FROM book WHERE author_id = ? ORDER BY year DESC        | author_id / -year isbn
          SELECT title FROM book WHERE author_id = ? AND year > ?              | author_id / year isbn
          SELECT name FROM author ORDER BY name                                | / name author_id
          SELECT title, name FROM loan WHERE branch = ? ORDER BY lent DESC     | branch / -lent isbn
          """)
  void equalitiesMakeTheKeyAndTheOrderTheNameAndTheIdentityEndsIt(String select, String key) {
    assertEquals(List.of(key), keysOf(design(LIBRARY + "CREATE QUERY q AS " + select + ";")));
  }

  @Test
  void queriesShareAFamilyWhereOneOrderServesThem() {
    Review review =
        design(
            LIBRARY
                + """
                CREATE QUERY q1 AS SELECT title FROM book WHERE author_id = ? AND year = ?;
                CREATE QUERY q2 AS SELECT title FROM book WHERE author_id = ? ORDER BY year DESC;
                CREATE QUERY q3 AS SELECT title FROM book WHERE author_id = ? ORDER BY year;
                """);
    assertThat(keysOf(review)).hasSize(1);
    assertThat(review.analysis().servedBy()).hasSize(3);
  }

  @Test
  void aSecondOrderIsAView() {
    Review review =
        design(
            LIBRARY
                + """
                CREATE QUERY q1 AS SELECT title FROM book WHERE isbn = ?;
                CREATE QUERY q2 AS SELECT title FROM book WHERE year = ?;
                """);
    assertThat(review.analysis().servedBy().values())
        .map(name -> name.name().toString())
        .containsExactly("book", "book_by_year");
  }

  @ParameterizedTest
  @CsvSource({
    "10 PER SECOND, hour",
    "1 PER SECOND, day",
    "1 PER MINUTE, month",
    "1 PER HOUR, year"
  })
  void takesTheWidestBucketThatKeepsARowSmall(String rate, String unit) {
    Review review =
        design(
            """
            CREATE ENTITY reading (KEY (meter int, at timestamp), VALUE (watts float));
            CREATE QUERY q AS SELECT watts FROM reading WHERE meter = ? AND at >= ? AND at < ?;
            EXPECT reading (meter DISTINCT 50, at DISTINCT %s);
            """
                .formatted(rate));
    assertEquals(List.of("meter " + unit + " / at"), keysOf(review));
    assertEquals(List.of(), review.findings());
  }

  @Test
  void addsAViewToAFamilyAndKeepsWhatWasWritten() {
    String family =
        """
        -- Grades, as the school sends them.
        CREATE COLUMN FAMILY grades (KEY (subject string), COLUMN (student string), VALUE (grade decimal));
        """;
    String text =
        family
            + "-- The best first.\n"
            + "CREATE QUERY top AS SELECT student FROM grades WHERE subject = ? ORDER BY grade DESC"
            + " LIMIT 3;";
    assertEquals(List.of("subject / -grade student"), keysOf(design(text)));
    assertThat(Designer.design(Model.parse(text)))
        .startsWith(family)
        .contains("-- The best first.\n-- Designed from");
  }

  @Test
  void aStarKeepsItsFieldsInOrderOnAView() {
    assertThat(
            Designer.design(
                Model.parse(
                    "CREATE COLUMN FAMILY t (KEY (a int), VALUE (b int, c int)); SELECT * FROM t"
                        + " WHERE c = ?")))
        .contains("SELECT a, b, c FROM t_by_c");
  }

  @Test
  void aQueryThatCanHaveRowsOfItsOwnSharesNoneThatIsTooLarge() {
    String games =
        """
        CREATE ENTITY game (KEY (id int), VALUE (player text, score int));
        CREATE QUERY best AS SELECT id FROM game WHERE player = ? ORDER BY score DESC LIMIT 2;
        CREATE QUERY middles AS SELECT player, median(score) FROM game GROUP BY player;
        """;
    assertEquals(
        List.of("/ player -score id"),
        keysOf(design(games + "EXPECT game (RECORDS 1000, player DISTINCT 100)")));
    assertThat(keysOf(design(games + "EXPECT game (RECORDS 1000000, player DISTINCT 100)")))
        .hasSize(2)
        .first()
        .isEqualTo("player / -score id");
  }

  /** Returns a session on a store that has the design of a model. */
  private static Session sessionFor(String model, String writes) {
    Session session = Session.on(Store.inMemory(design(model).model().schema()));
    session.run(Source.of("writes", writes));
    return session;
  }

  private static String answerOf(String statement, Session session) {
    return session.query(statement).toList().toString();
  }

  @Test
  void aQueryOnEntitiesMayBeWrittenAsSql() {
    Session session =
        sessionFor(
            LIBRARY
                + """
                CREATE QUERY titles AS SELECT a.name, count(*) AS n FROM book b
                  JOIN author a ON a.author_id = b.author_id GROUP BY a.name ORDER BY n DESC;
                CREATE QUERY of_year AS SELECT b.* FROM book AS b WHERE b.year = ?;
                """,
            """
            INSERT INTO book VALUES ('x', 'Tides', 1990, 7), ('y', 'Reefs', 1991, 8), ('z', 'Bays', 1992, 8);
            INSERT INTO author VALUES (7, 'Ann'), (8, 'Bo');
            """);
    assertEquals("[['Bo', 2], ['Ann', 1]]", answerOf("EXECUTE titles", session));
    assertEquals("[['x', 'Tides', 1990, 7]]", answerOf("EXECUTE of_year (1990)", session));
  }

  @Test
  void aCopiedFieldFollowsItsEntity() {
    Session session =
        sessionFor(
            LIBRARY + "CREATE QUERY q AS SELECT title, name FROM loan WHERE branch = ?;",
            """
            INSERT INTO loan VALUES ('x', 0, 'north'); INSERT INTO book VALUES ('x', 'Tides', 1990, 7);
            INSERT INTO author VALUES (7, 'Ann'); UPDATE author SET name = 'Bo' WHERE author_id = 7;
            """);
    assertEquals("[['Tides', 'Bo']]", answerOf("EXECUTE q ('north')", session));
  }

  @Test
  void anOrderKeepsTheRecordsThatReferToNothing() {
    Session session =
        sessionFor(
            """
            CREATE ENTITY team (KEY (team int), VALUE (name text));
            CREATE ENTITY task (KEY (id int), VALUE (owner text, team int NULL)) REFERENCES team;
            CREATE QUERY q AS SELECT id, name FROM task WHERE owner = ? ORDER BY name;
            """,
            "INSERT INTO team VALUES (1, 'b'), (2, 'a'); INSERT INTO task VALUES (1, 'x', NULL),"
                + " (2, 'x', 1), (3, 'x', 2)");
    assertEquals("[[3, 'a'], [2, 'b'], [1, NULL]]", answerOf("EXECUTE q ('x')", session));
  }

  @Test
  void totalsAreKeptAndCanBeTheOrder() {
    Session session =
        sessionFor(
            LIBRARY
                + """
                CREATE QUERY lent AS SELECT count(*), max(lent) IS NULL AS never FROM loan WHERE branch = ?;
                CREATE QUERY read AS SELECT name, count(*) AS n FROM loan WHERE branch = ? GROUP BY author_id ORDER BY n DESC;
                CREATE QUERY shelf AS SELECT isbn, count(loan.lent) AS n FROM book WHERE year = ? ORDER BY n DESC;
                """,
            """
            INSERT INTO author VALUES (1, 'Ann'), (2, 'Bo');
            INSERT INTO book VALUES ('x', '', 1990, 1), ('y', '', 1990, 2), ('z', '', 1990, 2);
            INSERT INTO loan VALUES ('x', 0, 'north'), ('y', 0, 'north'), ('y', 1, 'north');
            """);
    assertEquals("[[3, false]]", answerOf("EXECUTE lent ('north')", session));
    assertEquals("[[0, true]]", answerOf("EXECUTE lent ('south')", session));
    assertEquals("[['Bo', 2], ['Ann', 1]]", answerOf("EXECUTE read ('north')", session));
    assertEquals("[['y', 2], ['x', 1], ['z', 0]]", answerOf("EXECUTE shelf (1990)", session));
  }

  @Test
  void aFieldThatIsOnlyShownIsLookedUpWhereCopiesWouldBeMany() {
    String model =
        LIBRARY
            + "EXPECT book (RECORDS 100); EXPECT loan (RECORDS %d); CREATE QUERY q AS SELECT %s";
    String shown = "title FROM loan WHERE branch = ?";
    assertThat(Designer.design(Model.parse(model.formatted(5000, shown))))
        .contains("about 50 entries of loan_by_branch", "SELECT title FROM loan_by_branch");
    Review lookedUp = design(model.formatted(5_000_000, shown));
    assertThat(lookedUp.model().bound().queries().get(0).select().joins()).hasSize(1);
    assertThat(lookedUp.findings()).noneMatch(finding -> finding.code() == Finding.Code.FAN_OUT);
    assertThat(
            design(model.formatted(5_000_000, "lent FROM loan WHERE branch = ? ORDER BY title"))
                .findings())
        .anyMatch(
            finding ->
                finding.code() == Finding.Code.FAN_OUT
                    && finding.message().contains("about 50,000 entries"));
  }

  private static List<String> tablesOf(String model) {
    return design(model).model().schema().tables().stream()
        .map(table -> table.name().name().toString())
        .toList();
  }

  @Test
  void aStreamThatNothingReadsByIdIsStoredOnce() {
    String model =
        """
        CREATE ENTITY message (KEY (id uuid), VALUE (room int, at timestamp, body text));
        EXPECT message (RECORDS 1 PER MINUTE, room DISTINCT 1000);
        CREATE QUERY latest AS SELECT body FROM message WHERE room = ? ORDER BY at DESC LIMIT 9;
        """;
    assertEquals(List.of("message"), tablesOf(model));
    assertEquals(List.of("room / -at id"), keysOf(design(model)));
    assertThat(tablesOf(model + "CREATE QUERY one AS SELECT body FROM message WHERE id = ?"))
        .hasSize(2);
    assertThat(tablesOf(model + "CREATE QUERY fix AS UPDATE message SET body = ? WHERE id = ?"))
        .hasSize(2);
  }

  @Test
  void twoCountsOverOneFamilyShareAView() {
    String model =
        """
        CREATE ENTITY mail (KEY (id int), VALUE (owner int, seen boolean));
        CREATE QUERY all_mail AS SELECT count(*) FROM mail WHERE owner = ?;
        CREATE QUERY unseen AS SELECT count(*) FROM mail WHERE owner = ? AND NOT seen;
        """;
    assertThat(tablesOf(model)).hasSize(2);
    Session session =
        sessionFor(model, "INSERT INTO mail VALUES (1, 7, true), (2, 7, false), (3, 8, true)");
    assertEquals(
        "[[2]][[1]][[0]]",
        answerOf("EXECUTE all_mail (7)", session)
            + answerOf("EXECUTE unseen (7)", session)
            + answerOf("EXECUTE unseen (8)", session));
  }

  @Test
  void aPartOfAKeyGetsAViewThatIsNamedAfterIt() {
    String model =
        """
        CREATE COLUMN FAMILY seat (KEY (hall int, guest int), VALUE (since date));
        CREATE QUERY guests AS SELECT guest FROM seat WHERE hall = ?;
        """;
    assertEquals(List.of("seat", "seat_by_hall"), tablesOf(model));
    assertThat(Review.of(Model.parse(model)).findings().get(0).fix())
        .contains("CREATE VIEW seat_by_hall");
  }

  @Test
  void aRollUpGetsABucketAndCheckWarnsOfOneWithNone() {
    String model =
        """
        CREATE ENTITY sample (KEY (probe text, at timestamp), VALUE (site text, level double));
        EXPECT sample (RECORDS 5000 PER SECOND, probe DISTINCT 5000, site DISTINCT 10);
        CREATE QUERY q AS SELECT hour(at) AS h, probe, max(level) AS top FROM sample WHERE site = ? GROUP BY h, probe ORDER BY h DESC LIMIT 50;
        """;
    assertThat(keysOf(design(model)))
        .singleElement()
        .asString()
        .matches("site (hour|day|week) / -h probe");
    String unbucketed =
        Designer.design(Model.parse(model)).replaceFirst("site, .*\n *\\w+\\(h\\)", "site");
    assertThat(Review.of(Model.parse(unbucketed)).findings())
        .map(Finding::code)
        .containsExactly(Finding.Code.UNBOUNDED_ROW);
  }

  @Test
  void aRowThatStaysSmallGetsNoBucket() {
    assertEquals(
        List.of("buyer / at"),
        keysOf(
            design(
                """
                CREATE ENTITY sale (KEY (buyer int, at timestamp), VALUE (sum decimal));
                EXPECT sale (RECORDS 2000 PER DAY, buyer DISTINCT 1000000);
                CREATE QUERY q AS SELECT sum FROM sale WHERE buyer = ? ORDER BY at;
                """)));
  }

  @Test
  void aBusyStreamWithNoViewsHasBlindWritesAndItsTtl() {
    String model =
        """
        CREATE ENTITY tick (KEY (feed int, at timestamp), VALUE (price double)) WITH ttl = 3600;
        EXPECT tick (RECORDS 9000 PER SECOND, feed DISTINCT 9000);
        CREATE QUERY q AS SELECT price FROM tick WHERE feed = ? ORDER BY at DESC LIMIT 1;
        EXPECT q (CALLS 100 PER SECOND);
        """;
    assertThat(Designer.design(Model.parse(model)))
        .contains("WITH ttl = 3600 AND blind_writes = true;");
    assertThat(
            Designer.design(
                Model.parse(
                    model
                        + "CREATE QUERY fix AS UPDATE tick SET price = price + 1 WHERE feed = ? AND"
                        + " at = ?")))
        .contains("WITH ttl = 3600;");
  }

  @Test
  void aKeyIsSplitForADeleteOfPartOfIt() {
    Session session =
        sessionFor(
            LIBRARY + "CREATE QUERY forget AS DELETE FROM loan WHERE isbn = ?;",
            "INSERT INTO loan VALUES ('x', 0, 'n'), ('x', 1, 'n'), ('y', 0, 's'); EXECUTE forget"
                + " ('x')");
    assertEquals("[['s']]", answerOf("SELECT branch FROM loan", session));
  }

  @Test
  void aRowThatAllWritesMeetAtIsHot() {
    Review review =
        design(
            """
            CREATE COLUMN FAMILY likes (KEY (post int), COLUMN (fan int));
            EXPECT likes (RECORDS 100000, post DISTINCT 1000, post LARGEST 50000);
            CREATE QUERY add_like AS INSERT INTO likes VALUES (?, ?);
            EXPECT add_like (CALLS 4000 PER SECOND);
            """);
    assertThat(review.findings())
        .singleElement()
        .asString()
        .contains("warning[hot-row] likes", "2,000 commits a second", "add_like");
  }

  @Test
  void allThatIsWrittenNowFallsOnTheTotalOfThisHour() {
    Review review =
        design(
            """
            CREATE COLUMN FAMILY hit (KEY (id uuid), VALUE (at timestamp));
            CREATE VIEW per_hour AS SELECT hour(at) AS h, count(*) AS n FROM hit GROUP BY h;
            EXPECT hit (RECORDS 3000 PER SECOND);
            """);
    assertThat(review.findings())
        .singleElement()
        .asString()
        .contains("warning[hot-row] per_hour", "3,000 commits a second");
  }

  @Test
  void aKeyFieldThatAnotherSettlesDoesNotPartTheRows() {
    String model =
        """
        CREATE ENTITY pump (KEY (pump text), VALUE (plant text));
        CREATE ENTITY sample (KEY (pump text, gauge text, at timestamp), VALUE (level double)) REFERENCES pump;
        EXPECT pump (RECORDS 40, plant DISTINCT 8);
        EXPECT sample (gauge DISTINCT 4, at DISTINCT 1 PER MINUTE) FOR 20 DAYS;
        CREATE QUERY q AS SELECT at, gauge, level FROM sample WHERE plant = ? AND pump = ? AND at >= ? ORDER BY at DESC;
        """;
    assertEquals(List.of("plant pump week / -at gauge"), keysOf(design(model)));
  }

  @Test
  void aListOfRowsStandsInTheWayOfNoOrderAndNoBucket() {
    String model =
        """
        CREATE ENTITY tick (KEY (feed text, at timestamp), VALUE (price decimal));
        CREATE QUERY q AS SELECT * FROM tick WHERE feed IN (?, ?) AND at BETWEEN ? AND ? ORDER BY at DESC;
        """;
    assertEquals(List.of("feed / -at"), keysOf(design(model)));
    assertEquals(
        List.of("feed day / -at"),
        keysOf(design(model + "EXPECT tick (feed DISTINCT 9, at DISTINCT 1 PER SECOND)")));
  }

  @Test
  void aQueryCanBeAddedToADesign() {
    String first =
        Designer.design(
            Model.parse(LIBRARY + "CREATE QUERY q AS SELECT title FROM book WHERE year = ?;"));
    assertEquals(
        List.of("year / isbn", "name / isbn"),
        keysOf(design(first + "CREATE QUERY r AS SELECT title FROM book WHERE name = ?;")));
  }

  @Test
  void aQueryThatNothingServesIsLeftToFilterIfItMay() {
    assertThat(
            Designer.design(
                Model.parse(
                    LIBRARY
                        + "CREATE QUERY q AS SELECT name FROM book WHERE year > ? AND title > ?"
                        + " ALLOW FILTERING")))
        .contains("JOIN author USING (author_id)", "ALLOW FILTERING");
  }

  @Test
  void aRenamedReferenceHasFieldsOfItsOwn() {
    Review review =
        design(
            """
            CREATE ENTITY member (KEY (member_id int), VALUE (name string));
            CREATE ENTITY sale (KEY (sale_id int), VALUE (seller_id int, buyer_id int))
              REFERENCES member AS seller (seller_id), member AS buyer (buyer_id);
            CREATE QUERY q AS SELECT buyer.name FROM sale WHERE seller.name = ?;
            """);
    assertEquals(List.of("name / sale_id"), keysOf(review));
    assertThat(Iterables.getLast(review.analysis().subjects()).layout().format().fields())
        .hasSize(1);
  }

  @Test
  void theNearestOfTwoWaysToAnEntityHasItsName() {
    String model =
        """
        CREATE ENTITY town (KEY (town_id int), VALUE (name text));
        CREATE ENTITY shop (KEY (shop_id int), VALUE (town_id int)) REFERENCES town;
        CREATE ENTITY clerk (KEY (id int), VALUE (shop_id int, town_id int)) REFERENCES shop, town;
        CREATE QUERY q AS SELECT %s FROM clerk WHERE id = ?;
        """;
    assertThatThrownBy(() -> design(model.formatted("name")))
        .hasMessageContaining("write one of: shop.name, town.name");
    Session session =
        sessionFor(
            model.formatted("town.name, shop.name"),
            "INSERT INTO town VALUES (1, 'a'), (2, 'b'); INSERT INTO shop VALUES (5, 1); INSERT"
                + " INTO clerk VALUES (9, 5, 2)");
    assertEquals("[['b', 'a']]", answerOf("EXECUTE q (9)", session));
  }

  @Test
  void oddNamesStayNames() {
    Review review =
        design(
            """
            CREATE ENTITY "<script>" (KEY ("a""b" int), VALUE ("*/ --" string, "select" int));
            CREATE QUERY "x;y" AS SELECT "*/ --" FROM "<script>" WHERE "select" = ?;
            """);
    assertEquals(List.of("select / a\"b"), keysOf(review));
  }

  @Test
  void noViewIsProposedForAFamilyWithBlindWrites() {
    String hits =
        """
        CREATE COLUMN FAMILY hits (KEY (page text), COLUMN (n int), VALUE (who text)) WITH blind_writes = true;
        CREATE COLUMN FAMILY marks (KEY (id int), VALUE (page text, n int));
        CREATE QUERY q AS
        """;
    assertEquals(List.of("page / n"), keysOf(design(hits + "SELECT who FROM hits WHERE page = ?")));
    assertEquals(
        List.of("page / id"),
        keysOf(design(hits + "SELECT who FROM marks JOIN hits USING (page, n) WHERE page = ?")));
    String advice = "keep the records of 'hits' in a family without blind_writes";
    for (String select :
        List.of(
            "SELECT n FROM hits WHERE who = ?",
            "SELECT who, count(*) FROM hits GROUP BY who ORDER BY count(*)",
            "SELECT id FROM marks JOIN hits USING (page, n) WHERE who = ?")) {
      Model model = Model.parse(hits + select);
      assertThatThrownBy(() -> Designer.design(model)).hasMessageContaining(advice);
      assertThat(Review.of(model).findings())
          .filteredOn(Finding::isError)
          .singleElement()
          .satisfies(finding -> assertThat(finding.advice().help()).startsWith(advice));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              CREATE QUERY q AS SELECT titel FROM book WHERE isbn = ?                       | did you mean 'title'
              CREATE QUERY q AS SELECT title FROM book WHERE year > ? AND title > ?         | range
              CREATE QUERY q AS SELECT title FROM book WHERE year > ? ORDER BY title        | title
              CREATE ENTITY e (KEY (id int)) REFERENCES author                              | author_id
              CREATE ENTITY e (KEY (id int)) REFERENCES autor                               | did you mean 'author'
              CREATE ENTITY e (KEY (id int), VALUE (author_id uuid)) REFERENCES author      | uuid
              CREATE QUERY q AS SELECT id FROM e; CREATE ENTITY e (KEY (id int))            | further on
          EXPECT book (yaer DISTINCT 5)                                                 | did you mean 'year'
              EXPECT bok (RECORDS 5)                                                        | did you mean 'book'
          """)
  void refusesWhatCannotBeDesignedAtItsLine(String statement, String cause) {
    assertThatThrownBy(() -> Designer.design(Model.parse(LIBRARY + statement)))
        .isInstanceOf(ScriptException.class)
        .hasMessageContainingAll("model:4:", cause);
  }
}
