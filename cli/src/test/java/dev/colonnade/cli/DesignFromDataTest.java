package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesignFromDataTest {
  @TempDir Path directory;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private static String lines(String header, int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n", header + "\n", "\n"));
  }

  private String design(Path... files) {
    return Outcome.of(Stream.concat(Stream.of("design"), Stream.of(files)).toArray()).succeeded();
  }

  private String answer(String schema, String statement) throws IOException {
    return Outcome.of("run", "--format", "csv", file("schema.ddl", schema), "-e", statement)
        .succeeded();
  }

  @Test
  void filesAndAQuestionGiveASchemaThatRuns() throws IOException {
    String schema =
        design(
            file(
                "grades.csv",
                lines(
                    "Pupil ID;Subject;Grade",
                    60,
                    i -> (1 + i / 3) + ";s" + i % 3 + ";" + i * 7 % 19 + ",5")),
            file(
                "pupils.jsonl",
                lines(
                    "",
                    20,
                    i ->
                        "{\"id\":"
                            + (i + 1)
                            + ",\"name\":\"p"
                            + i
                            + "\",\"class\":\"c"
                            + i % 2
                            + "\"}")),
            file(
                "q.ddl",
                "CREATE QUERY best AS SELECT name, sum(grade) AS points FROM grades WHERE class = ?"
                    + " GROUP BY pupil_id ORDER BY points DESC LIMIT 1;"));
    assertThat(schema)
        .contains(
            "KEY   (pupil_id bigint, Subject text)",
            "VALUE (Grade decimal)",
            "REFERENCES pupils (pupil_id)",
            "EXPECT grades (RECORDS 60, pupil_id DISTINCT 20",
            "class DISTINCT 2");
    assertThat(
            answer(
                schema,
                "UPDATE grades SET grade = 100 WHERE pupil_id = 3 AND subject = 's0'; EXECUTE best"
                    + " ('c0')"))
        .isEqualTo("name,points\np2,130.0\n");
    Path saved = directory.resolve("schema.ddl");
    assertThat(Outcome.of("check", "--strict", saved).succeeded()).contains("0 errors");
    Outcome.of("report", saved, "-o", directory.resolve("report.html")).succeeded();
    assertThat(design(saved)).isEqualTo(schema);
  }

  @Test
  void aKeyThatIsUniqueByLuckIsNotTaken() throws IOException {
    String schema =
        design(
            file("class-3b.csv", lines("name,grade", 20, i -> "pupil " + i + "," + i * 37 % 101)));
    assertThat(schema)
        .contains(
            "The key is id, the record's number: name is unique in these 20 records, but that may"
                + " be luck");
    assertThat(answer(schema, "SELECT name FROM class_3b WHERE id = 2"))
        .isEqualTo("name\npupil 1\n");
  }

  @Test
  void aDuplicateFarDownIsFound() throws IOException {
    String schema =
        design(
            file("log.csv", lines("order_id,line_no", 30_001, i -> i % 30_000 + "," + i / 30_000)));
    assertThat(schema).contains("KEY   (order_id bigint, line_no bigint)");
  }

  @Test
  void namesAloneMakeNoReference() throws IOException {
    Path rooms = file("rooms.csv", lines("room_id", 10, i -> "" + i));
    assertThat(design(rooms, file("a.csv", lines("id,room_id", 40, i -> i + "," + (i + 5)))))
        .doesNotContain("REFERENCES");
    assertThat(
            design(
                rooms,
                file("b.csv", lines("id,room_id", 40, i -> i + "," + (i == 0 ? 99 : i % 10)))))
        .contains("REFERENCES rooms", "but in 1 record");
  }

  @Test
  void aCopyGivesAFileItsOptions() throws IOException {
    Path book = file("book.csv", "Name,Maths,Art\nAnn,9,abs\nBob,12,7\nCy,3,4\n");
    Outcome.of(
            "design",
            book,
            file("q.ddl", "CREATE QUERY q AS SELECT name FROM book ORDER BY art DESC;"))
        .failedWith("null = 'abs'", "COPY before the queries");
    String schema =
        design(
            file(
                "q.ddl",
                "COPY book FROM 'book.csv' WITH unpivot = ['subject', 'grade'] AND null = 'abs';\n"
                    + "CREATE QUERY q AS SELECT name FROM book WHERE subject = ? ORDER BY grade"
                    + " DESC;"));
    assertThat(answer(schema, "EXECUTE q ('Art')")).isEqualTo("Name\nBob\nCy\n");
  }

  @Test
  void theScriptLoadsWhatASelectOfTheFileReads() throws IOException {
    String schema =
        design(
            file(
                "log.csv",
                "\"Order #\",\"At\",\"Note\"\n\"1\",\"9:58\",\"\"\n\"2\",\"1:05 PM\",\"late\"\n"));
    assertThat(answer(schema, "SELECT order_no, at, note FROM log WHERE order_no IN (1, 2)"))
        .isEqualTo("order_no,At,Note\n1,09:58:00,\n2,13:05:00,late\n");
  }

  @Test
  void aHeaderStaysText() throws IOException {
    String schema =
        design(file("it's.csv", "\"a\"\");\nDROP x; --\",from,,Quiz 1 (101)\nx,y,z,1\n"));
    assertThat(answer(schema, "SELECT * FROM it_s")).endsWith("\n1,x,y,1\n");
  }
}
