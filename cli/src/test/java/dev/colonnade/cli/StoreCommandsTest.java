package dev.colonnade.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreCommandsTest {
  private static final String FAMILY =
      "CREATE COLUMN FAMILY t (KEY (k text), COLUMN (n text), VALUE (v int));";

  @TempDir Path directory;

  private Outcome apply(String schema, String... options) {
    return Outcome.withInput(
        schema,
        ObjectArrays.concat(
            new Object[] {"apply", "-", "--db", directory.resolve("a")}, options, Object.class));
  }

  private String run(String store, String statements) {
    return Outcome.of("run", "--db", directory.resolve(store), "--format", "csv", "-e", statements)
        .succeeded();
  }

  @Test
  void applyShowsItsPlanAndDropsOnlyWhenAllowed() {
    assertEquals("create column family main.t\n", apply(FAMILY, "--dry-run").succeeded());
    assertThat(directory).isEmptyDirectory();
    apply(FAMILY).succeeded();
    run("a", "INSERT INTO t VALUES ('a', '1', 5)");
    assertEquals(
        "create view main.by_v, filled from main.t\n",
        apply(FAMILY + "CREATE VIEW by_v FROM t (COLUMN (v, k, n))").succeeded());
    apply(FAMILY).failedWith("view main.by_v would be dropped", "--allow-drop");
    assertEquals("v\n5\n", run("a", "SELECT v FROM by_v"));
    assertEquals("drop view main.by_v\n", apply(FAMILY, "--allow-drop").succeeded());
  }

  @Test
  void applySaysWhatItRewritesAndWhichRecordsStandInTheWay() {
    run(
        "a",
        FAMILY
            + "INSERT INTO t VALUES ('a', '10', 1), ('a', '9', 2), ('a', '09', 3) USING TIMESTAMP"
            + " 5");
    String numbered = FAMILY.replace("n text", "n bigint");
    for (Outcome refused : List.of(apply(numbered, "--dry-run"), apply(numbered))) {
      refused.failedWith(
          "(k = 'a', n = '09') and (k = 'a', n = '9') would both be (k = 'a', n = 9)",
          "DELETE one of each",
          "nothing was changed");
    }
    run("a", "DELETE FROM t WHERE k = 'a' AND n = '09'");
    String plan = apply(numbered, "--dry-run").succeeded();
    assertThat(plan).contains("main.t: rewrite its records, since its primary key changes");
    assertEquals(plan, apply(numbered).succeeded());
    assertEquals("n,writetime()\n9,5\n10,5\n", run("a", "SELECT n, writetime() FROM t"));
  }

  @Test
  void aCloneCanBeCompactedCheckedAndMeasured() {
    run(
        "a",
        FAMILY
            + "INSERT INTO t VALUES ('a', '1', 1), ('a', '2', 2), ('b', '1', 3); DELETE FROM t"
            + " WHERE k = 'b'");
    Path clone = directory.resolve("b");
    Outcome.of("clone", directory.resolve("a"), clone).succeeded();
    Outcome.of("clone", directory.resolve("a"), clone).failedWith("a store already");
    Outcome.of("compact", "--db", clone).succeeded();
    assertEquals(
        "ok: checked 2 columns\n", Outcome.of("verify", "--db", clone, "--repair").succeeded());
    assertThat(Outcome.of("stats", "--db", clone, "--format", "jsonl").succeeded())
        .contains(
            "\"family\":\"main.t\",\"rows\":1,\"columns\":2", "\"sstables\":1", "\"key\":[\"a\"]");
    assertEquals(
        run("a", "SELECT *, writetime() FROM t"), run("b", "SELECT *, writetime() FROM t"));
  }
}
