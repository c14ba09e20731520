package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.engine.Progress;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A statement that is cancelled at any stage leaves a store on disk, and its files, as they were.
 */
class CancellationTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SORTING | COPY scores FROM 'more.csv'
          WRITING | COPY scores FROM 'more.csv'
          WRITING | INSERT INTO scores SELECT 2, player, points FROM scores
          READING | DELETE FROM scores WHERE game = 1
          READING | CREATE VIEW by_player FROM scores (KEY (player), COLUMN (game))
          READING | COPY scores TO 'more.csv'
          """)
  void changesNothing(Progress.Stage stage, String text) throws IOException {
    writeScores("first.csv", 1);
    String more = Files.readString(writeScores("more.csv", 2));
    try (Store store = Store.open(directory.resolve("store"), Schema.empty())) {
      Session session = Session.on(store).allowingFiles();
      session.run(
          script(
              """
              CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (points int));
              CREATE VIEW best FROM scores (KEY (game), COLUMN (points DESC, player));
              COPY scores FROM 'first.csv';
              """));
      Schema schema = store.schema();
      List<Tuple> records = session.query("SELECT *, writetime() FROM scores").toList();
      Statement statement = Ddl.parse(script(text)).get(0);
      AtomicLong done = new AtomicLong();
      Progress.Watcher halfWay =
          (reached, count) -> {
            if (reached == stage && done.addAndGet(count) > 1500) {
              throw new CancellationException();
            }
          };

      assertThrows(
          CancellationException.class,
          () -> Progress.watch(halfWay, () -> session.execute(statement, List.of())));

      assertEquals(schema, store.schema());
      assertEquals(records, session.query("SELECT *, writetime() FROM scores").toList());
      assertEquals(more, Files.readString(directory.resolve("more.csv")));
      assertThat(directory.toFile().list()).containsOnly("first.csv", "more.csv", "store");
      session.execute(statement, List.of());
      assertThat(store.verify().problems()).isEmpty();
    }
  }

  private Source script(String text) {
    return new Source("test", text, directory);
  }

  @CanIgnoreReturnValue
  private Path writeScores(String file, int game) throws IOException {
    return Files.writeString(
        directory.resolve(file),
        IntStream.range(0, 3000)
            .mapToObj(player -> game + "," + player + "," + player % 7 + "\n")
            .collect(joining("", "game,player,points\n", "")));
  }
}
