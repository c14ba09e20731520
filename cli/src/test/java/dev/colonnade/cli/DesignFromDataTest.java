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
}
