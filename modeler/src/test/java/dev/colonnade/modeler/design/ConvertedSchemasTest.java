package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.Sets;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.node.CassandraNode;
import dev.colonnade.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The server takes the CQL of every sample, and of the schema that is designed for every model. */
class ConvertedSchemasTest {
  static List<Path> files() throws IOException {
    Path reference =
        Path.of(System.getProperty("colonnade.reference", CassandraNode.ROOT + "/reference"));
    List<Path> inputs = new ArrayList<>();
    for (Path root :
        List.of(CassandraNode.ROOT.resolve("samples"), reference.resolve("examples"))) {
      if (Files.isDirectory(root)) {
        try (Stream<Path> files = Files.walk(root, 2)) {
          files
              .filter(file -> file.toString().matches(".*\\.(ddl|cql)"))
              .sorted()
              .forEach(inputs::add);
        }
      }
    }
    return inputs;
  }

  /** A script may rely on the schema.ddl beside it. */
  private static Schema schemaOf(Path file) throws IOException {
    if (Files.readString(file).contains("CREATE ENTITY")) {
      return Ddl.schema(Designer.design(Model.read(file)));
    }
    Path base = file.resolveSibling("schema.ddl");
    Stream<Path> files = Files.exists(base) ? Stream.of(base, file).distinct() : Stream.of(file);
    return Ddl.schemaOf(Reading.of(files.map(Source::read).toList(), null).statements());
  }

  @ParameterizedTest
  @MethodSource("files")
  void theServerTakesItsCql(Path file) throws IOException {
    Schema schema = schemaOf(file);
    assumeFalse(
        !file.startsWith(CassandraNode.ROOT.resolve("samples")) && schema.tables().isEmpty(),
        "this reference file only asks questions of a data file");
    try (CqlSession node = NodeSessions.open()) {
      Set<String> before = keyspaces(node);
      CqlScript.of(schema).statements().forEach(statement -> node.execute(statement));
      int tables = 0;
      for (String keyspace : Sets.difference(keyspaces(node), before)) {
        tables +=
            node.execute(
                    "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?", keyspace)
                .all()
                .size();
        node.execute("DROP KEYSPACE \"" + keyspace + "\"");
      }
      assertThat(tables).isPositive().isEqualTo(schema.tables().size());
    }
  }

  private static Set<String> keyspaces(CqlSession node) {
    return node.execute("SELECT keyspace_name FROM system_schema.keyspaces").all().stream()
        .map(row -> row.getString(0))
        .collect(toImmutableSet());
  }
}
