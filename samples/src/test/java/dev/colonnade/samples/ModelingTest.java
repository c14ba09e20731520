package dev.colonnade.samples;

import static dev.colonnade.modeler.CqlAssertions.assertAccepted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.design.Designer;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelingTest {
  @Test
  void theSchoolsSchemaIsSound() {
    assertEquals(List.of(), Review.of(Model.read(Path.of("school/schema.ddl"))).findings());
  }

  @Test
  void theTimelinesSchemaIsSound() {
    assertEquals(List.of(), Review.of(Model.read(Path.of("timeline/schema.ddl"))).findings());
  }

  @ParameterizedTest
  @ValueSource(strings = {"hotels", "auction", "feed"})
  void aSchemaIsWhatItsModelDesigns(Path sample) {
    Path schema = sample.resolve("schema.ddl");
    assertThat(schema)
        .content(UTF_8)
        .isEqualTo(Designer.design(Model.read(sample.resolve("model.ddl"))));
    assertEquals(List.of(), Review.of(Model.read(schema)).findings());
  }

  @Test
  void cqlIsReadAndWritten() {
    Reading reading = Reading.of(List.of(Source.read(Path.of("game/board.cql"))), null);
    Schema schema = Ddl.schemaOf(reading.statements());
    List<String> statements = CqlScript.of(schema).statements();
    assertThat(statements).last().asString().contains("CLUSTERING ORDER BY (score DESC)");
  }

  @Test
  void theServerWouldTakeOurStatements() {
    assertAccepted(
        Path.of("shop/db/migrations"),
        "INSERT INTO orders (customer, id, total) VALUES (?, now(), ?)",
        "SELECT id, total FROM orders WHERE customer = ? LIMIT 20");
  }
}
