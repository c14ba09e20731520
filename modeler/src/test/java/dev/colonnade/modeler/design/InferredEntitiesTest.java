package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.query.Session;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A COPY into something that nothing declares makes an entity of what its file holds. */
class InferredEntitiesTest {
  @TempDir Path directory;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private static String lines(String header, int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n", header + "\n", "\n"));
  }

  private static String design(Path... files) {
    String copies =
        Stream.of(files)
            .map(Path::toString)
            .map(
                file ->
                    "COPY "
                        + Printer.print(Reference.File.stemOf(file))
                        + " FROM "
                        + Values.toLiteral(file)
                        + ";")
            .collect(joining("\n"));
    return Designer.design(Reading.of(List.of(Source.of("copies", copies)), Dialect.DDL));
  }

  /** Runs a designed script, which loads its files, and returns the results of a SELECT. */
  private static List<String> answer(String schema, String select) {
    try (Store store = Store.inMemory(Ddl.schema(""))) {
      Session session = Session.on(store).allowingFiles();
      session.run(Source.of("schema.ddl", schema));
      return session.query(select).toList().stream().map(Object::toString).toList();
    }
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
        .containsExactly("['pupil 1']");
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
  void theScriptLoadsWhatASelectOfTheFileReads() throws IOException {
    String schema =
        design(
            file(
                "log.csv",
                "\"Order #\",\"At\",\"Note\"\n\"1\",\"9:58\",\"\"\n\"2\",\"1:05 PM\",\"late\"\n"));
    assertThat(answer(schema, "SELECT order_no, at, note FROM log WHERE order_no IN (1, 2)"))
        .containsExactly("[1, '09:58:00', NULL]", "[2, '13:05:00', 'late']");
  }

  @Test
  void aHeaderStaysText() throws IOException {
    String schema =
        design(file("it's.csv", "\"a\"\");\nDROP x; --\",from,,Quiz 1 (101)\nx,y,z,1\n"));
    assertThat(answer(schema, "SELECT * FROM it_s")).containsExactly("[1, 'x', 'y', 1]");
  }
}
