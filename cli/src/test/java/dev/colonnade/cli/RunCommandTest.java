package dev.colonnade.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
  private static final String SCHEMA =
      "CREATE COLUMN FAMILY t (KEY (code AsciiType), COLUMN (id TimeUUIDType), VALUE (n integer));";

  @TempDir Path directory;

  @Test
  void scriptsRunInTheOrderGivenAndPathsAreRelativeToThem() throws IOException {
    Files.writeString(directory.resolve("data.csv"), "k\n2\n");
    Path script = Files.writeString(directory.resolve("load.ddl"), "COPY t FROM 'data.csv'");
    Outcome outcome =
        Outcome.withInput(
            "INSERT INTO t VALUES (1)",
            "run",
            "-e",
            "-- first\nCREATE COLUMN FAMILY t (KEY (k int))",
            script,
            "--format",
            "CSV",
            "-e",
            "SELECT * FROM t",
            "-",
            "-e",
            "SELECT * FROM t");
    assertEquals("k\n2\nk\n1\n2\n", outcome.succeeded());
    assertEquals("copied 1 record from data.csv into t\n", outcome.err());
  }

  @Test
  void resultsComeAsATableOrAsJsonLines() {
    String script =
        "CREATE COLUMN FAMILY t (KEY (name text), VALUE (n decimal NULL)); INSERT INTO t VALUES"
            + " ('成绩', 17.50), ('Zoe\u0301\n"
            + "', NULL); SELECT * FROM t";
    assertEquals(
        " name  │     n\n───────┼───────\n Zoe\u0301\\n │  NULL\n 成绩  │ 17.50\n\n",
        Outcome.of("run", "-e", script).succeeded());
    assertEquals(
        "{\"name\":\"Zoe\u0301\\n\",\"n\":null}\n{\"name\":\"成绩\",\"n\":17.50}\n",
        Outcome.of("run", "--format", "jsonl", "-e", script).succeeded());
  }

  @Test
  void twoValuesWithOneHeadingGetTwoKeysInJson() {
    String script =
        "CREATE COLUMN FAMILY t (KEY (k int)); INSERT INTO t VALUES (1); SELECT k, k + 1 AS k FROM"
            + " t";
    assertEquals(
        "{\"k\":1,\"k_2\":2}\n", Outcome.of("run", "--format", "jsonl", "-e", script).succeeded());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "INSERT INTO t VALUES ('b', now(), 2); CREATE COLUMN FAMILY u (KEY (id TimeUIDType)) |"
            + " -e:1:71 | did you mean 'TimeUUIDType'?",
        "INSERT INTO t VALUES ('b', now(), 2), ('c', now(), 'x') | -e:1:52 | field 'n': 'x' is not"
            + " a valid integer",
        "INSERT INTO t VALUES ('é', now(), 2) | -e:1:23 | 'é' is not ASCII",
        "INSERT INTO t VALUES ('b', '784f66ca-613e-44c6-b19d-b47e3e7a4007',"
            + " 2) | -e:1:28 | version 4",
        "COPY t FROM 'missing.csv' | -e:1:13 | cannot read missing.csv: no such file",
        "COPY t FROM STDIN WITH constants = {'id': now()} | STDIN: line 3 | field 'n': '1.5' is not"
            + " a valid integer"
      })
  void badInputNamesThePlaceAndTheCauseAndChangesNothing(
      String statements, String place, String cause) {
    Outcome.of("run", "--db", directory, "-e", SCHEMA + "INSERT INTO t VALUES ('a', now(), 1)")
        .succeeded();
    Outcome.withInput("code,n\nb,1\nc,1.5", "run", "--db", directory, "-e", statements)
        .failedWith(place, cause);
    assertEquals(
        "code\na\n",
        Outcome.of("run", "--db", directory, "--format", "csv", "-e", "SELECT code FROM t")
            .succeeded());
  }

  @Test
  void aLimitOverSeveralRowsIsTheBestOfAllOrIsRefused() {
    String books =
        """
        CREATE COLUMN FAMILY books (KEY (reader text), COLUMN (pages int));
        INSERT INTO books VALUES ('Ann', 100), ('Bob', 900);
        SELECT reader FROM books ORDER BY pages DESC LIMIT 1
        """;
    assertThat(Outcome.of("run", "-e", books).err())
        .contains("add ALLOW FILTERING", "no KEY and COLUMN (pages DESC, reader)");
    assertEquals(
        new Outcome(0, "reader\nBob\n", ""),
        Outcome.of("run", "--format", "csv", "-e", books + "ALLOW FILTERING"));
  }

  @Test
  void anArgumentThatJavaCouldNotDecodeIsRefused() {
    Outcome outcome = Outcome.of("run", "--db", directory, "-e", SCHEMA + "-- Zo\uFFFD");
    assertEquals(2, outcome.status());
    assertThat(outcome.err()).contains("encoding of the locale");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aStatementInPlaceOfAFilePointsToItsOption() {
    Outcome.of("run", "SELECT * FROM t").failedWith("put -e before it");
  }

  @Test
  void onlyACreateMakesAStoreAndNeverAmongOtherFiles() throws IOException {
    Outcome.of("run", "--db", directory.resolve("none"), "-e", "SELECT * FROM t")
        .failedWith("there is no store at");
    Outcome.of(
            "run",
            "--db",
            directory.resolve("none"),
            "-e",
            SCHEMA,
            directory.resolve("missing.ddl"))
        .failedWith("missing.ddl: no such file");
    Path file = Files.writeString(directory.resolve("notes.txt"), "mine");
    Outcome.of("run", "--db", directory, "-e", SCHEMA).failedWith("is not a Colonnade store");
    Outcome.of("run", "--db", file, "-e", SCHEMA).failedWith("it is a file");
    assertThat(directory.toFile().list()).containsExactly("notes.txt");
    Path store = directory.resolve("store");
    Outcome.of("run", "--db", store, "-e", SCHEMA + "COPY t TO '" + store.resolve("CURRENT") + "'")
        .failedWith("inside the store");
  }

  @Test
  void aStoreThatAnotherProcessHoldsIsReadAndClonedButNotWritten()
      throws IOException, InterruptedException {
    Path store = directory.resolve("store");
    try (Store held = Store.open(store, Ddl.schema(SCHEMA))) {
      Outcome run =
          Outcome.ofProcess(
              List.of(),
              "run",
              "--db",
              store,
              "-e",
              "SELECT count(*) FROM t; DROP COLUMN FAMILY t");
      run.failedWith(store + " is in use by another process", "is read-only");
      assertThat(run.out()).contains("count(*)");
      Outcome.ofProcess(List.of(), "clone", store, directory.resolve("copy")).succeeded();
      assertThat(held.family("t").scan().count()).isZero();
    }
    Outcome.of("run", "--db", directory.resolve("copy"), "-e", "SELECT * FROM t").succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "run", "run -e", "run --format xml a.ddl", "rnu", "stats", "clone a"})
  void aWrongCommandLineExitsWithTwo(String arguments) {
    Outcome outcome =
        Outcome.of(Splitter.on(' ').omitEmptyStrings().splitToList(arguments).toArray());
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains("--help");
  }

  static Stream<Arguments> hostileMessagePack() {
    return Stream.of(
        Arguments.of("9201dd10000000", "cut off"),
        Arguments.of("9201df40000000", "cut off"),
        Arguments.of("9201dbffffffff61", "cut off"),
        Arguments.of("9201" + "91".repeat(100_000) + "01", "nested more than 64 deep"),
        Arguments.of(
            "9201" + "dd00700000".repeat(60) + "90".repeat(9 << 20), "larger than the limit"),
        Arguments.of("920191019202", "record 2: the tuple is malformed: it is cut off"),
        Arguments.of("9201a2fffe", "not UTF-8"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("hostileMessagePack")
  void hostileMessagePackIsRefusedInASmallHeap(String hex, String cause)
      throws IOException, InterruptedException {
    Path file = Files.write(directory.resolve("a.msgpack"), HexFormat.of().parseHex(hex));
    Outcome.ofProcess(
            List.of("-Xmx64m"),
            "run",
            "-e",
            "CREATE COLUMN FAMILY t (KEY (k int), VALUE (v any)); COPY t FROM '" + file + "'")
        .failedWith(cause);
  }
}
