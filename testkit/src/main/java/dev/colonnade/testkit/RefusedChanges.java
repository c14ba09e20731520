package dev.colonnade.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.admin.Migrator;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.util.Collections;
import java.util.List;

/** Each way in which a change of the schema is refused, and the steps that the refusal gives. */
final class RefusedChanges {
  private static final String FAMILY =
      "CREATE COLUMN FAMILY t (KEY (k int), COLUMN (n int), VALUE (v text, w int NULL));";
  private static final String TOTALS =
      "CREATE VIEW totals AS SELECT k, sum(w) AS w FROM t GROUP BY k;";

  /**
   * One refusal.
   *
   * @param from what is replaced in the schema, by {@code to}
   * @param steps the statements that the help asks for
   * @param instead what it asks to be written in place of {@code to}
   */
  record Case(String from, String to, String reason, String help, String steps, String instead) {}

  static final List<Case> ALL =
      List.of(
          new Case(
              "v text",
              "v int",
              "1 record would not fit: (k = 2, n = 1): field 'v'",
              "UPDATE or DELETE those records",
              "UPDATE t SET v = '3' WHERE k = 2 AND n = 1",
              "v int"),
          new Case(
              "w int NULL",
              "w int",
              "(k = 1, n = 2): field 'w' needs a value",
              "UPDATE or DELETE those records",
              "DELETE FROM t WHERE k = 1 AND n = 2",
              "w int"),
          new Case(
              "COLUMN (n int), VALUE (",
              "VALUE (n int, ",
              "would both be (k = 1)",
              "DELETE one of each",
              "DELETE FROM t WHERE k = 1 AND n = 2",
              "VALUE (n int, "),
          new Case(
              "COLUMN (n int), VALUE (v text,",
              "VALUE (n int, v text,",
              "1 record would be overwritten",
              "add a field that tells them apart",
              "",
              "COLUMN (v text), VALUE (n int,"),
          new Case(
              "v text",
              "v text, x int",
              "stored records lack the new field 'x'",
              "give it a DEFAULT",
              "",
              "v text, x int DEFAULT 0"),
          new Case(
              "v text",
              "v text, y int",
              "stored records lack the new field 'y'",
              "declare it NULL",
              "",
              "v text, y int NULL"),
          new Case(
              "k int",
              "k int, z int",
              "stored records lack the new field 'z'",
              "first add it to VALUE with a DEFAULT",
              "ALTER COLUMN FAMILY t ADD z int DEFAULT 0; UPDATE t SET z = 1 WHERE k = 2 AND n = 1",
              "k int, z int"),
          new Case(
              "v text",
              "note text NULL",
              "field 'v' of main.t would be dropped",
              "write WAS and its old name",
              "",
              "note text NULL WAS v"),
          new Case(
              "v text, w int NULL",
              "w int NULL WAS v",
              "main.t has both 'w' and 'v'",
              "first give the one that is in the way another name",
              "DROP VIEW totals; ALTER COLUMN FAMILY t RENAME w TO old; UPDATE t SET v = '3' WHERE"
                  + " k = 2 AND n = 1",
              "w int NULL WAS v, old int NULL"));

  private RefusedChanges() {}

  private static void fill(Bench bench) {
    bench.run(
        FAMILY
            + TOTALS
            + "INSERT INTO t VALUES (1, 1, '1', 5), (1, 2, '2', NULL), (2, 1, 'x', 7) USING TTL"
            + " 600");
  }

  static void follow(Bench bench, Case refusal) {
    fill(bench);
    assertRefused(
        bench,
        Ddl.schema(FAMILY.replace(refusal.from, refusal.to) + TOTALS),
        Migration.Removal.REFUSE,
        refusal.reason,
        refusal.help);
    bench.run(refusal.steps);
    assertReached(
        bench,
        Ddl.schema(FAMILY.replace(refusal.from, refusal.instead) + TOTALS),
        Migration.Removal.REFUSE);
  }

  /** The help says to allow the drop, or else to declare what would be dropped. */
  static void allowDrop(Bench bench) {
    fill(bench);
    assertRefused(
        bench,
        Ddl.schema(FAMILY.replace("w int", "x int")),
        Migration.Removal.KEEP,
        "has the new field 'x', and lacks 'w'",
        "write WAS w after its type");
    String renamed = FAMILY.replace("w int NULL", "x int NULL WAS w");
    assertRefused(
        bench,
        Ddl.schema(renamed),
        Migration.Removal.KEEP,
        "view main.totals, which the schema lacks, would no longer fit",
        "declare it in the schema");
    assertReached(
        bench, Ddl.schema(renamed + TOTALS.replace("sum(w)", "sum(x)")), Migration.Removal.KEEP);
    assertRefused(
        bench,
        Ddl.schema(FAMILY.replace("w int", "y int")),
        Migration.Removal.KEEP,
        "lacks 'x'",
        "declare both");
    assertReached(
        bench,
        Ddl.schema(
            renamed.replace("WAS w", "WAS w, y int NULL") + TOTALS.replace("sum(w)", "sum(x)")),
        Migration.Removal.KEEP);
    Schema bare = Ddl.schema(FAMILY.replace(", w int NULL", ""));
    assertRefused(
        bench, bare, Migration.Removal.REFUSE, "view main.totals would be dropped", "--allow-drop");
    assertReached(bench, bare, Migration.Removal.DROP);
  }

  /** The help says that a family has been renamed, or else to declare the old one too. */
  static void forgottenWas(Bench bench) {
    fill(bench);
    String totals = TOTALS.replace("FROM t", "FROM u");
    String renamed = FAMILY.replace("FAMILY t", "FAMILY u");
    assertRefused(
        bench,
        Ddl.schema(renamed + totals),
        Migration.Removal.KEEP,
        "view main.totals would move from main.t, which the schema lacks, to the new family main.u",
        "write WAS t after it; if not, declare both");
    bench
        .store()
        .apply(Ddl.schema(renamed.replace(" u ", " u WAS t ") + totals), Migration.Removal.KEEP);
    assertEquals(2, bench.store().family("totals").scan().count());
    bench.run("ALTER COLUMN FAMILY u RENAME TO t");
    assertReached(
        bench,
        Ddl.schema(FAMILY + renamed.replace(" u ", " s ") + TOTALS.replace("FROM t", "FROM s")),
        Migration.Removal.KEEP);
  }

  /**
   * Opening refuses what only {@code apply} may do, and on a cluster that may need the writers
   * stopped.
   */
  static void useApply(Bench bench) {
    fill(bench);
    Schema wanted = Ddl.schema(FAMILY.replace("n int", "n text") + TOTALS);
    Migration opening = Migrator.open(Handles.database(bench.store()), wanted);
    assertContains(
        opening.refusals().toString(),
        bench.isShared()
            ? "colonnade apply --offline"
            : "converts no values; run 'colonnade apply'");
    if (bench.isShared()) {
      assertContains(
          assertThrows(
                  InvalidInputException.class,
                  () -> bench.store().apply(wanted, Migration.Removal.KEEP))
              .toString(),
          "--offline");
    }
    assertReached(bench, wanted, Migration.Removal.KEEP);
  }

  private static void assertRefused(
      Bench bench, Schema wanted, Migration.Removal removal, String reason, String help) {
    Schema before = bench.store().schema();
    List<Tuple> records = records(bench);
    String planned =
        bench.store().plan(wanted, removal, Migration.Writers.STOPPED).refusals().toString();
    InvalidInputException refusal =
        assertThrows(
            InvalidInputException.class,
            () -> bench.store().apply(wanted, removal, Migration.Writers.STOPPED));
    assertContains(planned, reason);
    assertContains(refusal.problem(), reason);
    assertContains(requireNonNull(refusal.help()), help);
    assertEquals(before, bench.store().schema());
    assertEquals(records, records(bench));
  }

  private static void assertContains(String text, String part) {
    assertTrue(text.contains(part), text);
  }

  private static List<Tuple> records(Bench bench) {
    return bench
        .session()
        .query("SELECT k, CAST(n AS int), writetime(), ttl() FROM t ORDER BY 1, 2 ALLOW FILTERING")
        .toList();
  }

  private static void assertReached(Bench bench, Schema wanted, Migration.Removal removal) {
    int count = records(bench).size();
    bench.store().apply(wanted, removal, Migration.Writers.STOPPED);
    assertEquals(wanted, bench.store().schema());
    assertEquals(
        Collections.nCopies(count, 600L),
        records(bench).stream().map(each -> each.get(3)).toList());
    assertEquals(List.of(), bench.store().verify().problems());
  }
}
