package dev.colonnade.modeler.generate;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.Store;
import dev.colonnade.cql.testing.NodeSessions;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.node.CassandraNode;
import dev.colonnade.query.Session;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles what is generated, with all warnings on, and calls it. */
class GeneratorTest {
  private static final List<String> AWKWARD =
      List.of(
          "class",
          "row",
          "session",
          "toString",
          "List",
          "String",
          "java",
          "a b",
          "a_b",
          "aB",
          "1st",
          "é",
          "名前",
          "*/ x",
          "\\u000a",
          "$L",
          "{@code",
          "it's",
          "q\"q",
          "_",
          "Queries",
          "value",
          "yield");

  /** A type, and a value of it in Java. */
  private record Example(String type, Object value) {}

  private static final List<Example> EXAMPLES =
      List.of(
          new Example("int", 7),
          new Example("bigint", 1L << 40),
          new Example("varint", BigInteger.TEN),
          new Example("decimal", new BigDecimal("1.50")),
          new Example("double", 0.1),
          new Example("float", 0.5f),
          new Example("boolean", true),
          new Example("text", "it's"),
          new Example("uuid", new UUID(0x4000, Long.MIN_VALUE)),
          new Example("date", LocalDate.of(2024, 2, 29)),
          new Example("timestamp", Instant.ofEpochMilli(5)),
          new Example("list<int>", List.of(2, 1)),
          new Example("set<text>", Set.of("a", "b")),
          new Example("map<text, frozen<list<timestamp>>>", Map.of("k", List.of(Instant.EPOCH))));

  @TempDir Path directory;

  static IntStream seeds() {
    return IntStream.range(0, Boolean.getBoolean("colonnade.slow") ? 100 : 3);
  }

  private static <T> List<T> shuffled(List<T> items, Random random) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private Model modelOf(String file, String text) throws IOException {
    return Model.read(Files.writeString(directory.resolve(file), text));
  }

  /** Returns what the compiler says. With {@code hasStore} false, it sees none of our classes. */
  private String compile(List<Path> files, boolean hasStore) {
    String classPath =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            .filter(
                entry ->
                    hasStore
                        || !Path.of(entry)
                            .startsWith(CassandraNode.ROOT.toAbsolutePath().normalize()))
            .collect(joining(File.pathSeparator));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Stream<String> options =
        Stream.of(
            "-Xlint:all,-path",
            "-Xdoclint:syntax,reference,html",
            "-proc:none",
            "-encoding",
            "US-ASCII",
            "-cp",
            classPath,
            "-d",
            directory.toString());
    ToolProvider.getSystemJavaCompiler()
        .run(
            null,
            out,
            out,
            Stream.concat(options, files.stream().map(Path::toString)).toArray(String[]::new));
    return out.toString(UTF_8);
  }

  private Class<?> generate(Model model, String name) throws Exception {
    assertEquals("", compile(Generator.write(model, "shop", directory), name.equals("Queries")));
    return new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())
        .loadClass("shop." + name);
  }

  private static Object call(Object queries, String method, Object... arguments) throws Exception {
    return Stream.of(queries.getClass().getMethods())
        .filter(each -> each.getName().equals(method))
        .collect(onlyElement())
        .invoke(queries, arguments);
  }

  /** Returns the components of each result. */
  private static List<List<Object>> valuesOf(Object results) throws Exception {
    List<List<Object>> all = new ArrayList<>();
    for (Object row :
        results instanceof Optional<?> one ? one.stream().toList() : (List<?>) results) {
      List<Object> values = new ArrayList<>();
      for (RecordComponent each : row.getClass().getRecordComponents()) {
        values.add(each.getAccessor().invoke(row));
      }
      all.add(values);
    }
    return all;
  }

  private static String declared(List<String> names, List<Example> fields, String more) {
    return Streams.zip(
            names.stream(), fields.stream(), (name, field) -> name + " " + field.type() + more)
        .collect(joining(", "));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachMethodGivesWhatItsStatementGivesOnAStore(int seed) throws Exception {
    Random random = new Random(seed);
    List<Example> fields = shuffled(EXAMPLES, random);
    List<String> names = shuffled(AWKWARD, random).stream().map(GeneratorTest::quoted).toList();
    String text =
        """
        CREATE COLUMN FAMILY %1$s (KEY (%2$s int), COLUMN (%3$s text), VALUE (%4$s));
        CREATE QUERY add AS INSERT INTO %1$s VALUES (?, ?%5$s) USING TTL ?;
        CREATE QUERY one AS SELECT * FROM %1$s WHERE %2$s = ? AND %3$s = ?;
        CREATE QUERY some AS SELECT %3$s, %3$s || '*/\\u' FROM %1$s WHERE %2$s IN :keys AND %3$s >= :least ORDER BY %3$s LIMIT :most;
        CREATE QUERY total AS SELECT count(*), max(%3$s) FROM %1$s WHERE %2$s = ?;
        CREATE QUERY change AS UPDATE %1$s SET %6$s = :fresh WHERE %2$s = 1 AND %3$s = 'a';
        CREATE QUERY remove AS DELETE FROM %1$s WHERE %2$s = ?;
        """
                .formatted(
                    names.get(22),
                    names.get(21),
                    names.get(20),
                    declared(names, fields, " NULL")
                        .replace("frozen<list<timestamp>>", "list<timestamp>"),
                    ", ?".repeat(fields.size()),
                    names.get(0))
            + names.stream()
                .limit(20)
                .map(
                    name ->
                        "CREATE QUERY %s AS SELECT 1 AS %1$s FROM %s WHERE %s = 1;"
                            .formatted(name, names.get(22), names.get(21)))
                .collect(joining());
    Model model = modelOf("shop.ddl", text);
    Class<?> type = generate(model, "Queries");
    assertEquals(model.schema(), type.getMethod("schema").invoke(null));
    try (Store store = Store.inMemory(model.schema())) {
      Object queries = type.getConstructor(Session.class).newInstance(Session.on(store));
      List<Object> full =
          Stream.concat(Stream.of(1, "a"), fields.stream().map(Example::value)).toList();
      List<Object> empty =
          Stream.<Object>concat(Stream.of(2, "b"), fields.stream().map(each -> null)).toList();
      for (List<Object> record : List.of(full, empty)) {
        assertEquals(
            1L, call(queries, "add", Stream.concat(record.stream(), Stream.of(1000L)).toArray()));
        assertEquals(List.of(record), valuesOf(call(queries, "one", record.get(0), record.get(1))));
      }
      assertEquals(Optional.empty(), call(queries, "one", 3, "a"));
      assertEquals(
          List.of(List.of("a", "a*/\\u")), valuesOf(call(queries, "some", List.of(2, 1), "", 1L)));
      assertEquals(List.of(Arrays.asList(0L, null)), valuesOf(call(queries, "total", 3)));
      assertEquals(1L, call(queries, "change", fields.get(0).value()));
      assertEquals(1L, call(queries, "change", (Object) null));
      assertNull(valuesOf(call(queries, "one", 1, "a")).get(0).get(2));
      assertEquals(1L, call(queries, "remove", 1));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void andOnANodeWithTheDriverAlone(int seed) throws Exception {
    Random random = new Random(seed);
    List<Example> fields = shuffled(EXAMPLES, random);
    List<String> names = shuffled(AWKWARD, random).stream().map(GeneratorTest::quoted).toList();
    String columns = String.join(", ", names.subList(0, fields.size()));
    List<String> schema =
        List.of(
            "CREATE KEYSPACE made%d WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
                .formatted(seed),
            "CREATE TABLE made%d.t (k int, c text, n list<int>, %s, PRIMARY KEY (k, c))"
                .formatted(seed, declared(names, fields, "")));
    String statements =
        """
        -- name: add
        INSERT INTO %1$s (k, c, %2$s) VALUES (:k, ?%3$s) IF NOT EXISTS USING TTL ?;
        -- name: someOf
        SELECT %2$s FROM %1$s WHERE k IN ? AND (c) >= (?) LIMIT ?;
        // name: append
        BEGIN BATCH UPDATE %1$s SET n = n + :n WHERE k = :k AND c = 'a'; UPDATE %1$s SET n = ? WHERE k = :k AND c = 'b'; APPLY BATCH;
        -- name: set_first
        UPDATE %1$s SET n[?] = ? WHERE k = 1 AND c = 'a';
        -- name: all
        SELECT * FROM %1$s WHERE token(k) = token(?);
        """
            .formatted("made" + seed + ".t", columns, ", ?".repeat(fields.size()));
    Class<?> type =
        generate(
            modelOf("shop.cql", String.join(";\n", schema) + ";\n" + statements), "CqlQueries");
    try (CqlSession node = NodeSessions.open()) {
      schema.forEach(node::execute);
      Object queries = type.getConstructor(CqlSession.class).newInstance(node);
      List<Object> values = Lists.transform(fields, Example::value);
      Object[] record =
          Streams.concat(Stream.of(1, "a"), values.stream(), Stream.of(1000)).toArray();
      assertEquals(true, call(queries, "add", record));
      assertEquals(false, call(queries, "add", record));
      assertEquals(List.of(values), valuesOf(call(queries, "someOf", List.of(1, 2), "", 5)));
      call(queries, "append", List.of(4, 4), 1, List.of(6));
      call(queries, "setFirst", 0, 3);
      List<List<Object>> all = valuesOf(call(queries, "all", 1));
      assertThat(all.get(0)).startsWith(1, "a").contains(List.of(3, 4)).containsAll(values);
      assertThat(all.get(1)).startsWith(1, "b").contains(List.of(6));
    }
  }

  @Test
  void takingAFieldOutBreaksItsCaller() throws IOException {
    String schema =
        "CREATE COLUMN FAMILY t (KEY (id int), VALUE (name text, age int)); CREATE QUERY one AS"
            + " SELECT * FROM t WHERE id = ?";
    Path caller =
        Files.writeString(
            directory.resolve("Caller.java"),
            "class Caller { int of(shop.Queries q) { return q.one(1).orElseThrow().age(); } }");

    assertEquals(
        "",
        compile(
            List.of(caller, Generator.write(modelOf("a.ddl", schema), "shop", directory).get(0)),
            true));
    assertThat(
            compile(
                List.of(
                    caller,
                    Generator.write(
                            modelOf("a.ddl", schema.replace(", age int", "")), "shop", directory)
                        .get(0)),
                true))
        .contains("method age()");
  }

  @Test
  void aFileOfTheUsersIsNotReplaced() throws IOException {
    Path own =
        Files.writeString(
            Files.createDirectory(directory.resolve("shop")).resolve("Queries.java"),
            "class Queries {}");
    Model model =
        modelOf(
            "a.ddl",
            "CREATE COLUMN FAMILY t (KEY (id int)); CREATE QUERY one AS SELECT * FROM t WHERE id ="
                + " ?");

    assertThatThrownBy(() -> Generator.write(model, "shop", directory))
        .hasMessageContaining("was not generated");
    assertThat(own).hasContent("class Queries {}");
  }

  @Test
  void aNamedStatementThatCassandraRefusesIsAnErrorAtItsPlace() throws IOException {
    Model model =
        modelOf("a.cql", "CREATE TABLE t (id int PRIMARY KEY);\n-- name: one\nSELECT di FROM t;");

    assertThatThrownBy(() -> Generator.write(model, "shop", directory))
        .hasMessageContaining("a.cql:3:8: error");
  }
}
