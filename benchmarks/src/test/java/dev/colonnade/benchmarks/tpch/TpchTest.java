package dev.colonnade.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The 22 queries give the published answers. */
class TpchTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path files;

  @BeforeAll
  static void generate() throws IOException {
    Relation.generate(Query.PUBLISHED_SCALE, files);
  }

  @TestFactory
  Stream<DynamicTest> inMemory() {
    return queriesOn(ColonnadeDatabase.inMemory());
  }

  @TestFactory
  Stream<DynamicTest> onDisk(@TempDir Path directory) {
    return queriesOn(ColonnadeDatabase.onDisk(directory));
  }

  private static Stream<DynamicTest> queriesOn(ColonnadeDatabase database) {
    database.load(files);
    return Query.ALL.stream()
        .map(
            query ->
                dynamicTest(
                    query.toString(),
                    () ->
                        assertThat(database.answer(query).differenceFromRounded(query.published()))
                            .as(query.toString())
                            .isEmpty()))
        .onClose(database::close);
  }

  @Test
  void aRoundedAnswerAllowsOnlyItsRounding() {
    Answer published = answer("a", "25.58", "7");
    assertThat(answer("a", "25.5751", "7.00").differenceFromRounded(published)).isEmpty();
    assertThat(answer("a", "25.5749", "7").differenceFromRounded(published)).isPresent();
    assertThat(answer("a", "25.58", "7.01").differenceFromRounded(published)).isPresent();
    assertThat(answer("b", "25.58", "7").differenceFromRounded(published)).isPresent();
    assertThat(answer("a", "25.58").differenceFromRounded(published)).isPresent();
    assertThat(new Answer(List.of()).differenceFromRounded(published)).isPresent();
  }

  private static Answer answer(String... values) {
    return new Answer(List.of(List.of(values)));
  }
}
