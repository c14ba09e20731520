package dev.colonnade.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.colonnade.Store;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The other tests have more on their class path than a program gets with this module. */
class DependenciesTest {
  private static final String PROGRAM =
      """
      import dev.colonnade.*;
      import dev.colonnade.values.Tuple;

      class Program {
        public static void main(String[] args) {
          try (Store store = Store.open(args[0], StoreOptions.defaults())) {
            store.family("t").row(1).put(Tuple.of(7));
          }
        }
      }
      """;

  /** Returns the jars that come with this module, as a class path. */
  static String brought() throws IOException {
    return Resources.toString(Resources.getResource("runtime.classpath"), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--class-path=%s", "--add-modules=dev.colonnade.cassandra --module-path=%s"})
  void whatItBringsIsEnoughToWriteToACluster(String options, @TempDir Path directory)
      throws IOException, InterruptedException, URISyntaxException {
    String place = LocalNode.shared().newPlace();
    Path engine =
        Path.of(
            CassandraProvider.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    for (String option : Splitter.on(' ').split(options)) {
      command.add(option.replace("%s", engine + File.pathSeparator + brought()));
    }
    command.add(Files.writeString(directory.resolve("Program.java"), PROGRAM).toString());
    command.add(place);

    try (Store store = Stores.open(place, "CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int))")) {
      Process program = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(program.getInputStream().readAllBytes(), UTF_8);
      assertEquals(0, program.waitFor(), output);
      assertEquals("k,v\n1,7\n", Stores.run(store, "SELECT * FROM t"));
    }
  }
}
