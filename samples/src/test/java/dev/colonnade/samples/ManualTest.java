package dev.colonnade.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.cli.Main;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.engine.embedded.MemoryStorage;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.Session;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.testkit.TestClock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples of the README and the manual, each page from its top. What a block is follows
 * from its language:
 *
 * <ul>
 *   <li>{@code sql} is run, and {@code output} is what the block before it printed;
 *   <li>{@code console} has commands after {@code $}, each followed by what it prints;
 *   <li>{@code java} is a quotation from a sample;
 *   <li>{@code order} and {@code stored} are bytes, which docs/format.md explains.
 * </ul>
 */
class ManualTest {
  private static final Path ROOT = Path.of(System.getProperty("colonnade.root"));
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

  @TempDir Path scratch;

  private final List<String> statements = new ArrayList<>();
  private String printed = "";

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> pages = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
          Stream.of(ROOT.resolve("README.md")),
          pages.filter(page -> page.toString().endsWith(".md")).sorted().toList().stream());
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsExamplesHold(Path page) throws IOException {
    String text = Files.readString(page);
    LINK.matcher(text)
        .results()
        .forEach(link -> assertThat(page.resolveSibling(link.group(1))).exists());
    for (MatchResult block : BLOCK.matcher(text).results().toList()) {
      String body = block.group(2);
      switch (block.group(1)) {
        case "sql" -> runStatements(body);
        case "output" -> assertEquals(body.stripTrailing(), printed.stripTrailing());
        case "console" ->
            Splitter.onPattern("(?m)^\\$ ")
                .omitEmptyStrings()
                .split(body)
                .forEach(this::checkCommand);
        case "java" -> assertThat(squeezed(javaSources())).contains(squeezed(body));
        case "order" -> body.lines().forEach(ManualTest::checkOrder);
        case "stored" -> checkStored(body);
        default -> {}
      }
    }
  }

  private void runStatements(String script) {
    statements.add(script);
    printed =
        colonnade(List.of("run", "--db", scratch.resolve("page").toString(), "-e", script), false);
  }

  /** A store, and a script with no directory, are in a scratch directory. */
  private void checkCommand(String commandAndOutput) {
    List<String> parts =
        Splitter.on('\n').limit(2).splitToList(commandAndOutput.replace("\\\n", ""));
    List<String> arguments =
        WORD.matcher(parts.get(0))
            .results()
            .skip(1)
            .map(
                word ->
                    requireNonNullElse(
                        word.group(1), requireNonNullElse(word.group(2), word.group())))
            .map(
                word ->
                    word.endsWith(".db") || word.matches("\\w+\\.ddl")
                        ? scratch.resolve(word).toString()
                        : word.startsWith("samples/")
                            ? ROOT.resolve(word).toString()
                            : word.replaceAll(
                                "(?<=['=])samples/", Matcher.quoteReplacement(ROOT + "/samples/")))
            .toList();
    int redirect = arguments.indexOf(">");
    if (redirect >= 0) {
      try {
        Files.writeString(
            Path.of(arguments.get(redirect + 1)), colonnade(arguments.subList(0, redirect), false));
        return;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    assertEquals(
        parts.get(1).stripTrailing(),
        colonnade(arguments, true)
            .replace(ROOT + "/", "")
            .replace(scratch + "/", "")
            .stripTrailing(),
        parts.get(0));
  }

  private static String colonnade(List<String> arguments, boolean mayFail) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int status =
        Main.run(arguments.toArray(String[]::new), InputStream.nullInputStream(), out, out);
    assertTrue(mayFail || status == 0, out.toString(UTF_8));
    return out.toString(UTF_8);
  }

  private static String javaSources() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(ROOT.resolve("samples/src"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".java")).toList()) {
        all.append(Files.readString(file));
      }
    }
    return all.toString();
  }

  private static String squeezed(String code) {
    return CharMatcher.whitespace().removeFrom(code.replaceAll("//.*", ""));
  }

  private static void checkOrder(String line) {
    List<String> parts = Splitter.onPattern(" {2,}").splitToList(line);
    Store store =
        Store.inMemory(Ddl.schema("CREATE COLUMN FAMILY t (KEY (k " + parts.get(0) + "))"));
    Session.on(store).execute("INSERT INTO t VALUES (" + parts.get(1) + ")");
    try (RecordReader reader = Handles.records(store).read()) {
      Layout layout = Handles.records(store).catalog().layout(QualifiedName.of("main", "t"));
      assertEquals(
          squeezed(parts.get(2)),
          HexFormat.of().formatHex(reader.select(layout, Selection.ALL, 1).next().cell().key()),
          line);
    }
  }

  /**
   * Each entry is "table: key = value", and holds after the page's statements have run at one
   * instant.
   */
  private void checkStored(String entries) {
    Storage storage = new MemoryStorage();
    Store store =
        Store.on(
            new EmbeddedEngine(storage),
            StoreOptions.defaults().withClock(new TestClock(Instant.ofEpochSecond(0x70000000))));
    statements.forEach(script -> Session.on(store).allowingFiles().run(Source.of("page", script)));
    for (String entry : Splitter.on("\n\n").split(entries)) {
      List<String> parts = Splitter.onPattern("[:=]").splitToList(squeezed(entry));
      byte[] value =
          storage.get(Integer.parseInt(parts.get(0)), HexFormat.of().parseHex(parts.get(1)));
      assertEquals(parts.get(2), value == null ? null : HexFormat.of().formatHex(value), entry);
    }
  }
}
