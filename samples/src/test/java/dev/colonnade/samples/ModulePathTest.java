package dev.colonnade.samples;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a program of someone else's can see and do, with Colonnade on its module path. */
class ModulePathTest {
  private static final Pattern PACKAGE = Pattern.compile("`(dev\\.colonnade[a-z.]*)`");

  private static final String MODULE =
      """
      module shop {
        requires dev.colonnade.modeler;
        opens shop;
      }
      """;

  /** The libraries of the command, which has all of ours but the test kit. */
  private static final String LIBRARIES = System.getProperty("colonnade.libraries");

  private static final ModuleFinder MODULES = ModuleFinder.of(Path.of(LIBRARIES));

  @TempDir Path directory;

  @BeforeAll
  static void needsTheJars() {
    assumeTrue(Files.isDirectory(Path.of(LIBRARIES)), "the jars are made by mvn package");
  }

  /** Returns the compiler's messages. */
  private String compile(String program) throws IOException {
    Path module = Files.writeString(directory.resolve("module-info.java"), MODULE);
    Path main = Files.writeString(directory.resolve("Main.java"), "package shop;\n" + program);
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(out, out, "-p", LIBRARIES, "-d", classes(), module.toString(), main.toString());
    return messages.toString();
  }

  private String classes() {
    return directory.resolve("classes").toString();
  }

  private static Stream<ModuleDescriptor> ours() {
    return MODULES.findAll().stream()
        .map(ModuleReference::descriptor)
        .filter(module -> module.name().startsWith("dev.colonnade"));
  }

  @Test
  void theExportedPackagesAreThoseOfTheManual() throws IOException {
    Set<String> documented =
        Files.readAllLines(Path.of("../docs/java.md")).stream()
            .filter(line -> line.startsWith("| `colonnade-") && !line.contains("testkit"))
            .flatMap(line -> PACKAGE.matcher(Splitter.on('|').splitToList(line).get(3)).results())
            .map(match -> match.group(1))
            .collect(toImmutableSet());
    assertThat(ours()).noneMatch(ModuleDescriptor::isAutomatic);
    assertThat(
            ours()
                .flatMap(module -> module.exports().stream())
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source))
        .containsExactlyInAnyOrderElementsOf(documented);
  }

  @Test
  void aProgramCannotNameWhatIsInternal() throws IOException {
    List<String> internal =
        List.of("internal.Handles", "ddl.tree.Select", "query.plan.Planner", "cql.CqlChecker");
    String imports =
        internal.stream().map(name -> "import dev.colonnade." + name + ";\n").collect(joining());
    assertThat(compile(imports + "class Main {}"))
        .contains("is not visible", internal.size() + " errors");
  }

  @Test
  void theCassandraEngineNeedsNoFileFormats() {
    SuccessorsFunction<String> requires =
        name ->
            MODULES.find(name).stream()
                .flatMap(module -> module.descriptor().requires().stream())
                .map(ModuleDescriptor.Requires::name)
                .toList();
    Iterable<String> needed = Traverser.forGraph(requires).breadthFirst("dev.colonnade.cassandra");
    assertThat(needed).contains("dev.colonnade.cql").doesNotContain("dev.colonnade.formats");
  }

  @Test
  void aProgramRunsWithNoFlags() throws Exception {
    assertThat(
            compile(
                """
                import dev.colonnade.*;
                import dev.colonnade.ddl.*;
                import dev.colonnade.ddl.dialect.*;
                import dev.colonnade.ddl.source.*;
                import dev.colonnade.modeler.*;
                import dev.colonnade.modeler.model.*;
                import dev.colonnade.modeler.report.*;
                import dev.colonnade.query.*;
                import java.nio.file.*;
                import java.time.*;
                import java.util.*;

                public class Main {
                  record Sale(String item, ZonedDateTime at) {}

                  public static void main(String[] args) {
                    String ddl =
                        "CREATE COLUMN FAMILY sales (KEY (item text), VALUE (at datetime));"
                            + "CREATE QUERY one AS SELECT * FROM sales WHERE item = ?";
                    try (Store store = Store.open(Path.of("shop.db"), Ddl.schema(ddl))) {
                      Session session = Session.on(store).allowingFiles();
                      session.execute("INSERT INTO sales VALUES ('hat', ?)",
                          Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")));
                      session.execute("COPY sales TO 'sales.xlsx'");
                      System.out.println(session.execute("COPY sales FROM 'sales.xlsx'"));
                      System.out.println(session.query("EXECUTE one ('hat')").as(Sale.class).next());
                    }
                    System.out.println(Report.html(Review.of(Model.parse(ddl))).contains("<svg"));
                    Source cql = Source.of("t.cql", "CREATE TABLE t (id int PRIMARY KEY);");
                    Reading reading = Reading.of(List.of(cql), null);
                    System.out.println(Ddl.print(Ddl.schemaOf(reading.statements())));
                  }
                }
                """))
        .isEmpty();
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-p",
                LIBRARIES + File.pathSeparator + classes(),
                "-m",
                "shop/shop.Main")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(program.getInputStream().readAllBytes(), UTF_8))
        .contains(
            "copied 1 record",
            "Sale[item=hat, at=1970-01-01T01:00+01:00[Europe/Paris]]",
            "true",
            "CREATE COLUMN FAMILY t");
    assertThat(program.waitFor()).isZero();
  }
}
