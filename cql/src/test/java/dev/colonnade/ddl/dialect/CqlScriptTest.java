package dev.colonnade.ddl.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CqlScriptTest {
  private static CqlScript convert(String ddl) {
    return CqlScript.of(Ddl.schema(ddl));
  }

  @Test
  void writesFamiliesAndViewsAsTables() {
    assertEquals(
        """
        CREATE KEYSPACE IF NOT EXISTS farm
          WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3};

        -- 'at_day' is the bucket: write the start of the day of 'at', in UTC
        -- 'litres' loses its DEFAULT 0
        CREATE TABLE IF NOT EXISTS farm.milkings (
          cow text,
          at_day date,
          at timestamp,
          litres int,
          PRIMARY KEY ((cow, at_day), at)
        ) WITH CLUSTERING ORDER BY (at DESC)
          AND default_time_to_live = 60;

        -- this view is a table of its own: write to it in one batch with 'milkings'
        -- a change of litres moves a row: read the old value, and delete the row that has it
        -- 'shard' is there because CQL needs a partition key: always write 0
        CREATE TABLE IF NOT EXISTS farm.best (
          shard int,
          litres int,
          cow text,
          at timestamp,
          PRIMARY KEY ((shard), litres, cow, at)
        ) WITH default_time_to_live = 60;

        -- Query top, in Colonnade's language:
        --   SELECT cow FROM farm.best LIMIT 3
        """,
        convert(
                """
                CREATE KEYSPACE farm;
                CREATE COLUMN FAMILY milkings (
                  KEY (cow string, day(at)), COLUMN (at timestamp DESC), VALUE (litres int DEFAULT 0)) WITH ttl = 60;
                CREATE VIEW best FROM milkings (COLUMN (litres, cow, at));
                CREATE QUERY top AS SELECT cow FROM best LIMIT 3;
                """)
            .toString());
  }

  @Test
  void saysHowToKeepAnySelect() {
    assertThat(
            convert(
                    """
                    CREATE COLUMN FAMILY notes (KEY (id int), VALUE (topic text NULL, words list<text>));
                    CREATE COLUMN FAMILY bans (KEY (word text));
                    CREATE VIEW uses (KEY (topic), COLUMN (w, id)) AS SELECT topic, w, id
                      FROM notes, UNNEST(words) AS w WHERE w NOT IN (SELECT word FROM bans);
                    """)
                .toString())
        .contains(
            "after an insert or delete of 'notes', or a change of its topic, words, compute",
            "after an insert or delete of 'bans', compute",
            "'topic' can be null, which a primary key cannot hold",
            "'(key 2)' tells apart results");
  }

  @Test
  void notesWhatCqlCannotHold() {
    assertThat(
            convert(
                    "CREATE COLUMN FAMILY f (KEY (a int DESC), COLUMN (b text COLLATE unicode),"
                        + " VALUE (c any, d uuid, e unsigned, ...))")
                .notes())
        .satisfiesExactly(
            note -> assertThat(note).startsWith("main.f: 'a' loses its DESC"),
            note -> assertThat(note).contains("'b'", "without the collation"),
            note -> assertThat(note).contains("'c' is any, written as blob"),
            note -> assertThat(note).contains("'extras'"));
  }

  @Test
  void namesBecomeLegalAndStayDistinct() {
    String tooLong = "k".repeat(60);
    CqlScript script =
        convert(
            "CREATE KEYSPACE system_auth; CREATE KEYSPACE "
                + tooLong
                + "a; CREATE KEYSPACE "
                + tooLong
                + "b;"
                + Stream.of("élève", "eleve", "成绩", "学生", "\"table\"", "t".repeat(250))
                    .map(name -> "CREATE COLUMN FAMILY " + name + " (KEY (k int));")
                    .collect(joining()));
    String second = "k".repeat(46) + "_2";
    assertThat(script.statements())
        .map(
            statement ->
                Splitter.onPattern("\\s").splitToList(statement).get(5).replace(second + ".", ""))
        .containsExactly(
            "system_auth_2",
            "k".repeat(48),
            second,
            "eleve_2",
            "eleve",
            "\"__\"",
            "\"___2\"",
            "\"table\"",
            "t".repeat(222));
  }

  @Test
  void oddNamesAndValuesStayText() {
    CqlScript script =
        convert(
            """
            CREATE COLUMN FAMILY f (KEY ("a""b" text), COLUMN ("order" int, P1D int), VALUE ("<script>" text DEFAULT '
            DROP TABLE f; /*'));
            CREATE QUERY q AS SELECT * FROM f WHERE "a""b" = '*/\r
            DROP TABLE f;';
            """);
    assertThat(script.toString())
        .contains("\"order\" int", "\"P1D\" int")
        .doesNotContain("/*", "*/", "\r");
    Reading back = Reading.of(List.of(Source.of("back.cql", script.toString())), null);
    assertThat(Ddl.schemaOf(back.statements()).schemaOf(QualifiedName.of("main", "f")).fieldNames())
        .map(Name::toString)
        .containsExactly("a\"b", "order", "P1D", "<script>");
  }

  @Test
  void keepsFunctionsRolesAndGrantsUnlessWhatTheyAreAboutIsDropped() {
    String function =
        "CREATE FUNCTION same(n int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS $$ return n;"
            + " $$";
    String cql =
        """
        CREATE TABLE old.t (k int PRIMARY KEY);
        USE farm;
        CREATE TABLE cows (k int PRIMARY KEY);
        CREATE TABLE goats (k int PRIMARY KEY);
        CREATE ROLE vet;
        GRANT SELECT ON cows TO vet;
        GRANT SELECT ON TABLE farm.goats TO vet;
        GRANT SELECT ON KEYSPACE old TO vet;
        LIST ROLES;
        DROP TABLE goats;
        DROP KEYSPACE old;
        """;

    assertThat(
            CqlScript.of(Reading.of(List.of(Source.of("a.cql", cql + function)), null))
                .statements())
        .map(statement -> statement.lines().findFirst().orElseThrow())
        .containsExactly(
            "CREATE KEYSPACE IF NOT EXISTS farm",
            "USE farm",
            function,
            "CREATE TABLE IF NOT EXISTS farm.cows (",
            "CREATE ROLE vet",
            "USE farm",
            "GRANT SELECT ON cows TO vet");
  }
}
