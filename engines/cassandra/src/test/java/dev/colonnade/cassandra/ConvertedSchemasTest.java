package dev.colonnade.cassandra;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.modeler.design.Designer;
import dev.colonnade.modeler.model.Model;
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
    List<Path> inputs = new ArrayList<>();
    for (Path root : List.of(LocalNode.ROOT.resolve("samples"), RealDataTest.EXAMPLES)) {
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
    try (Cluster cluster = LocalNode.connect(LocalNode.shared().newPlace())) {
      Set<String> before = keyspaces(cluster);
      CqlScript.of(schema).statements().forEach(statement -> LocalNode.cql(cluster, statement));
      int tables = 0;
      for (String keyspace : Sets.difference(keyspaces(cluster), before)) {
        tables +=
            cluster
                .run(
                    "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ?", keyspace)
                .remaining();
        LocalNode.cql(cluster, "DROP KEYSPACE " + Cluster.quote(keyspace));
      }
      assertThat(tables).isPositive().isEqualTo(schema.tables().size());
    }
  }

  private static Set<String> keyspaces(Cluster cluster) {
    return LocalNode.cql(cluster, "SELECT keyspace_name FROM system_schema.keyspaces").stream()
        .map(row -> row.getString(0))
        .collect(toImmutableSet());
  }
}
