package dev.colonnade.modeler.measure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.query.Session;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasurementsTest {
  private static final QualifiedName SCORES = QualifiedName.of("main", "scores");
  private static final Model MODEL =
      Model.parse(
          """
          CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (round string), VALUE (points int, player string));
          CREATE VIEW by_player FROM scores (KEY (player), COLUMN (game, round));
          """);

  @TempDir Path directory;

  private Path fileOf(Stream<String> lines) throws IOException {
    return Files.writeString(
        directory.resolve("scores.csv"),
        lines.collect(joining("\n", "game,round,points,player\n", "\n")));
  }

  private Review review(Stream<String> lines) throws IOException {
    return Review.of(MODEL, Measurements.ofFile(MODEL, SCORES, fileOf(lines)));
  }

  /** Game g has g rounds, and each round has its own player. */
  private static Stream<String> triangle() {
    return IntStream.rangeClosed(1, 100)
        .boxed()
        .flatMap(
            game ->
                IntStream.range(0, game).mapToObj(round -> game + ",r" + round + ",0,p" + round));
  }

  @Test
  void measuresTheRowsOfAFamilyAndOfItsViews() throws IOException {
    Review review = review(triangle());
    assertEquals(List.of(), review.findings());
    assertThat(review.analysis().subjects())
        .map(Subject::measured)
        .hasSize(2)
        .allSatisfy(
            rows ->
                assertEquals(
                    List.of(5050L, 100L, 50L, 99L, 100L),
                    List.of(
                        rows.records(),
                        rows.rows(),
                        rows.recordsPerRowAt(0.5),
                        rows.recordsPerRowAt(0.99),
                        rows.recordsPerRowAt(1))));
    assertEquals(OptionalLong.of(200), review.analysis().subjects().get(0).cellsPerRow());
  }

  @Test
  void aStoreMeasuresAsItsFileDoes() throws IOException {
    Path file = fileOf(triangle());
    try (Store store = Store.inMemory(MODEL.schema())) {
      Session.on(store)
          .allowingFiles()
          .execute("COPY scores FROM " + Values.toLiteral(file.toString()));
      assertEquals(Measurements.ofFile(MODEL, SCORES, file), Measurements.ofStore(MODEL, store));
    }
  }

  @Test
  void namesTheLinesThatCollideAndTheFieldThatWouldPartThem() throws IOException {
    assertThat(review(Stream.of("1,a,5,ann", "2,a,5,ann", "1,a,5,bob", "1,a,6,cy")).findings())
        .singleElement()
        .asString()
        .contains(
            "error[lost-records]",
            "2 of 4 records",
            "lines 2 and 4",
            "Adding 'player'",
            "COLUMN (round string, player string)");
  }

  @Test
  void aFieldThatIsEverNullIsNoRemedy() throws IOException {
    Model model =
        Model.parse(
            "CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (round string), VALUE (points int,"
                + " player string NULL))");
    Path file = fileOf(Stream.of("1,a,5,ann", "1,a,5,bob", "2,a,5,"));
    assertEquals(
        List.of(), Measurements.ofFile(model, SCORES, file).get(SCORES).loss().distinguishing());
  }

  @Test
  void findsNumbersThatAreSortedAsText() throws IOException {
    assertThat(review(Stream.of("1,2,0,ann", "1,10,0,bob")).findings())
        .singleElement()
        .asString()
        .contains("[numbers-as-text] scores", "'round' holds only numbers");
    assertEquals(List.of(), review(Stream.of("1,02,0,ann", "1,10,0,bob")).findings());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          2024-01-01T10:00:00Z 2024-01-01T10:00:00.5Z | holds times
          2024-01-01T10:00:00Z 2024-01-01T10:00:01Z   |
          shoes#900 shoes#2800 hats#15                | as in 'shoes#2800' and 'shoes#900'
          PROFILE ORDER:9:paid ORDER:10:open          | as in 'ORDER:10:open' and 'ORDER:9:paid'
          9.99_shoes 28.00_hats                       | numbers of varying length
          2024-1-9 2024-1-10                          | numbers of varying length
          shoes#0900 shoes#2800 hats#15               |
          ann_7 ann_12 bob cy dee                     |
          """)
  void findsTextThatDoesNotSortAsWhatItHolds(String rounds, String why) throws IOException {
    List<Finding> findings =
        review(Splitter.on(' ').splitToStream(rounds).map(round -> "1," + round + ",0,ann"))
            .findings();

    assertThat(findings)
        .hasSize(why == null ? 0 : 1)
        .allSatisfy(each -> assertThat(each.toString()).contains("[numbers-as-text] scores", why));
  }

  @Test
  void findsARowFarLargerThanTheRest() throws IOException {
    Stream<String> crowd = IntStream.range(0, 2000).mapToObj(i -> "0,r" + i + ",0,q" + i);
    assertThat(review(Stream.concat(triangle(), crowd)).findings())
        .singleElement()
        .asString()
        .contains("[skewed-rows] scores", "row (0) has 2,000 records");
  }

  @Test
  void aBadLineIsReportedAsCopyWouldReportIt() {
    assertThatThrownBy(() -> review(Stream.of("1,a,5,ann", "1,b,five,bob")))
        .hasMessageContainingAll("scores.csv: line 3", "five");
  }
}
