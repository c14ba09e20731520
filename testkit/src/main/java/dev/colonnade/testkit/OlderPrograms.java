package dev.colonnade.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.colonnade.ColumnKey;
import dev.colonnade.Family;
import dev.colonnade.Row;
import dev.colonnade.RowKey;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.function.Executable;

/** Two versions of a program, with two schemas, use one store. */
final class OlderPrograms {
  private static final Schema FIRST =
      Ddl.schema(
          """
          CREATE COLUMN FAMILY scores (COLUMN (player text), VALUE (score int)) WITH ttl = 3600;
          CREATE VIEW board FROM scores (COLUMN (score, player));
          CREATE COLUMN FAMILY users (KEY (name text), VALUE (town text));
          """);
  private static final Schema SECOND =
      Ddl.schema(
          """
          CREATE COLUMN FAMILY scores (COLUMN (player text), VALUE (score int));
          CREATE VIEW board FROM scores (COLUMN (score DESC, player));
          CREATE COLUMN FAMILY users (KEY (name text), VALUE (town text, phone text NULL DEFAULT '?'));
          """);

  private record User(String name, String town) {}

  private OlderPrograms() {}

  /** {@code order} is the numbers of the schemas, of which one is 2. */
  static void openInTurn(Bench bench, String order) {
    for (char number : Lists.charactersOf(order)) {
      if (number == '1') {
        bench.reopen(FIRST);
      } else {
        release(bench, SECOND);
      }
    }
    assertEquals(SECOND, bench.store().schema());

    bench.reopen(SECOND);
    bench.run(
        "INSERT INTO users VALUES ('a', '', 'A'), ('b', '', 'B'), ('c', '', 'C'), ('d', '', 'D'),"
            + " ('e', '', 'E'), ('f', '', 'F')");
    bench.reopen(FIRST);
    Family users = bench.store().family("users");
    users.put(new User(users.row("a").get().orElseThrow().as(User.class).name(), "Lyon"));
    users.row("b").put(Tuple.of("Lyon"));
    users.row("c").update(ColumnKey.of(), old -> Tuple.of("Lyon"));
    bench.run("INSERT INTO users VALUES ('d', 'Lyon'), ('f', 'Lyon', NULL), ('g', 'Lyon')");
    Session.on(
            bench.store(),
            new ByteArrayInputStream("name,town\ne,Lyon".getBytes(UTF_8)),
            System.out)
        .execute("COPY users FROM STDIN");
    assertEquals("A B C D E null ?", phones(bench));

    bench.reopen(SECOND);
    bench.run("INSERT INTO users VALUES ('a', 'Lyon')");
    assertEquals("? B C D E null ?", phones(bench), "a program that knows a field replaces it");
  }

  /** On a cluster, opening does not rebuild a view. */
  private static void release(Bench bench, Schema schema) {
    bench.reopen(schema);
    if (bench.isShared()) {
      bench.store().apply(schema, Migration.Removal.KEEP);
    }
  }

  private static String phones(Bench bench) {
    List<Tuple> all = bench.session().query("SELECT town, phone FROM users ORDER BY name").toList();
    all.forEach(user -> assertEquals("Lyon", user.get(0)));
    return all.stream().map(user -> String.valueOf(user.get(1))).collect(joining(" "));
  }

  private static String answer(Bench bench, String statement) {
    return Wording.list(Lists.transform(bench.session().query(statement).toList(), Tuple::toList));
  }

  private static void assertNamesApply(Executable use) {
    String message = assertThrows(InvalidInputException.class, use).toString();
    assertTrue(
        message.contains("is not as this program declares it") && message.contains("apply"),
        message);
  }

  /** The third release is the first again. */
  static void aRevertedReleaseHasItsOwnAnswersOrAnError(Bench bench) {
    String schema =
        """
        CREATE COLUMN FAMILY scores (COLUMN (player text), VALUE (score int));
        CREATE VIEW board FROM scores (COLUMN (score %1$s, player));
        CREATE VIEW totals AS SELECT %2$s(score) AS best FROM scores;
        CREATE QUERY top AS SELECT player FROM scores ORDER BY player %1$s LIMIT 1;
        """;
    Schema first = Ddl.schema(schema.formatted("DESC", "max"));
    Schema second = Ddl.schema(schema.formatted("ASC", "min"));
    bench.reopen(first);
    bench.run("INSERT INTO scores VALUES ('ann', 1), ('bo', 2)");
    bench.reopen(second);
    assertEquals("[ann]", answer(bench, "EXECUTE top"));
    if (bench.isShared()) {
      assertNamesApply(() -> answer(bench, "SELECT best FROM totals"));
      bench.store().apply(second, Migration.Removal.KEEP);
    }
    assertEquals("[1]", answer(bench, "SELECT best FROM totals"));

    bench.reopen(first);
    assertEquals("[bo]", answer(bench, "EXECUTE top"));
    assertNamesApply(() -> answer(bench, "SELECT best FROM totals"));
    assertNamesApply(() -> bench.store().family("board").row().first(1));
    bench.run("INSERT INTO scores VALUES ('cy', 3)");
    bench.store().apply(first, Migration.Removal.KEEP);
    assertEquals("[3]", answer(bench, "SELECT best FROM totals"));
    assertEquals("[cy, 3]", answer(bench, "SELECT player, score FROM board LIMIT 1"));
  }

  /** The older one keeps its names and its order, whichever made the store. */
  static void aRenameLeavesTheOlderItsNames(Bench bench, boolean isFirstFirst) {
    Schema first =
        Ddl.schema(
            """
            CREATE COLUMN FAMILY users (KEY (id int), VALUE (usr text, age int NULL));
            CREATE VIEW by_age FROM users (COLUMN (age DESC, id));
            CREATE VIEW namesakes AS SELECT usr, count(*) AS n FROM users GROUP BY usr;
            """);
    Schema second =
        Ddl.schema(
            """
            CREATE COLUMN FAMILY people WAS users (
              KEY (person int WAS id), VALUE (verified boolean DEFAULT false, years int NULL WAS age, owner text WAS usr));
            CREATE VIEW by_age FROM people (COLUMN (years DESC, person));
            CREATE VIEW namesakes AS SELECT owner, count(*) AS n FROM people GROUP BY owner;
            """);
    bench.reopen(isFirstFirst ? first : second);
    bench.reopen(first);
    bench.run("INSERT INTO users VALUES (1, 'ann', 30), (2, 'bo', NULL)");
    bench.reopen(second);
    bench.run("UPDATE people SET verified = true WHERE person IN (1, 2)");

    bench.reopen(first);
    assertEquals(second, bench.store().schema());
    assertEquals(
        "[1, ann, 30], [2, bo, null]", answer(bench, "SELECT * FROM users ORDER BY age DESC"));
    Row oldest = bench.store().family("by_age").row();
    assertEquals("ann", oldest.first(1).get(0).value().getString("usr"));
    bench.run("INSERT INTO users VALUES (1, 'cy', 31), (3, 'cy', 20)");
    bench.store().family("users").row(2).put(Tuple.of("di", 40));
    assertEquals("di", oldest.first(1).get(0).value().getString("usr"));
    assertEquals(
        OptionalLong.of(2), bench.store().family("by_age").rankOf(RowKey.of(1), ColumnKey.of()));
    assertEquals("[cy, 2]", answer(bench, "SELECT usr, n FROM namesakes WHERE usr = 'cy'"));

    bench.reopen(second);
    assertEquals(
        "[2, true, 40, di], [1, true, 31, cy], [3, false, 20, cy]",
        answer(bench, "SELECT * FROM people ORDER BY years DESC"));
    assertEquals(List.of(), bench.store().verify().problems());
  }

  /** Its INSERTs would put values into the wrong fields. */
  static void aFamilyThatHasMovedOnIsRefused(Bench bench, String alterations) {
    Schema first = Ddl.schema("CREATE COLUMN FAMILY t (KEY (k int), VALUE (a int, b int))");
    bench.reopen(first);
    bench.reopen();
    bench.run(alterations);
    bench.reopen(first);
    assertNamesApply(() -> bench.run("INSERT INTO t VALUES (1, 2, 3)"));
    assertNamesApply(() -> answer(bench, "SELECT * FROM t"));
  }

  /**
   * Opening does not turn blind writes off, and they do not read to keep the fields that they lack.
   */
  static void blindWritesStay(Bench bench) {
    Schema first = Ddl.schema("CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int))");
    Schema second =
        Ddl.schema(
            "CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int, w int NULL)) WITH blind_writes ="
                + " true");
    bench.reopen(first);
    bench.reopen(second);
    bench.run("INSERT INTO t VALUES (1, 2, 3)");
    bench.reopen(first);
    assertEquals(second, bench.store().schema());
    bench.run("INSERT INTO t VALUES (1, 4)");
    assertEquals(
        "[4, null]",
        bench.session().query("SELECT v, w FROM t").toList().get(0).toList().toString());
  }

  /** Here nothing but the store's memory tells which schema is the older. */
  static void onlyApplyGoesBack(Bench bench) {
    String family = "CREATE COLUMN FAMILY t (COLUMN (n int), VALUE (v int));";
    Schema first =
        Ddl.schema(
            family
                + "CREATE VIEW a FROM t (COLUMN (v, n)); CREATE VIEW b FROM t (KEY (v), COLUMN"
                + " (n))");
    Schema second = Ddl.schema(family + "CREATE VIEW a FROM t (COLUMN (v DESC, n))");
    bench.reopen(first);
    release(bench, second);
    bench.run("DROP VIEW b");
    bench.reopen(first);
    assertEquals(second, bench.store().schema());
    bench.store().apply(first, Migration.Removal.KEEP);
    bench.reopen(second);
    assertEquals(first, bench.store().schema());
  }
}
