package dev.colonnade.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchoolTest {
  private static final Path SCHOOL = Path.of("school");

  @Test
  void theDataIsWhatItsGeneratorMakes() {
    assertThat(SCHOOL.resolve("grades.csv")).content(UTF_8).isEqualTo(SchoolGrades.csv());
  }

  @Test
  void theJavaSampleRuns(@TempDir Path directory) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SchoolRanking.run(directory, SCHOOL.resolve("schema.ddl"), new PrintStream(out, true, UTF_8));
    assertThat(out.toString(UTF_8))
        .isEqualToNormalizingNewlines(
            """
            1. Grade[student=Marie, grade=20]
            2. Grade[student=Émile, grade=15.5]
            2. Grade[student=Zoé, grade=15.5]
            second page: [Grade[student=Yann, grade=12]]
            by name: [('Émile'), ('Marie'), ('Yann'), ('Zoé')]
            Marie has 20
            Émile has 15.5
            Zoé has 15.5
            Yann has 12
            friends: [Grade[student=Zoé, grade=15.5], Grade[student=Yann, grade=12]]
            """);
  }
}
