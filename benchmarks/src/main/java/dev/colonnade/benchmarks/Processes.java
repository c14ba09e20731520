package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is measured as whole processes: loading a large file, and starting up. */
final class Processes {
  private static final String COMMAND = System.getProperty("colonnade.command", "colonnade");
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String SMALL_HEAP = "-Xmx256m";
  private static final String VIEW =
      "CREATE VIEW by_player FROM scores (KEY (player), COLUMN (points DESC, game));";

  /** The wall time of a process, and the most memory that it had resident. */
  record Cost(double seconds, double residentMib) {}

  private Processes() {}

  static void writeCsv(Path file, Stream<Score> scores) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("game,points,player,nick\n");
      for (Iterator<Score> each = scores.iterator(); each.hasNext(); ) {
        Score score = each.next();
        out.write(
            score.game() + "," + score.points() + "," + score.player() + "," + score.nick() + "\n");
      }
    }
  }

  private static Path csvOf(int lines) throws IOException {
    Path file = Data.ROOT.resolve(lines + ".csv");
    if (!Files.exists(file)) {
      writeCsv(file, IntStream.of(Score.shuffled(lines)).mapToObj(Score::number));
    }
    return file;
  }

  /** Loads that many unsorted lines into Colonnade and into SQLite, and checks that they agree. */
  static List<Cost> copy(int lines) throws Exception {
    Path ours = Data.fresh("loaded");
    Path theirs = Data.fresh("loaded-sqlite");
    List<Cost> costs =
        List.of(
            load(lines, ours, ""),
            run(
                List.of(
                    JAVA,
                    SMALL_HEAP,
                    "-cp",
                    System.getProperty("java.class.path"),
                    SqliteLoad.class.getName(),
                    csvOf(lines),
                    theirs),
                ""));
    try (Subject a = Subject.Kind.COLONNADE.open(ours, true);
        Subject b = Subject.Kind.SQLITE.open(theirs, true)) {
      checkState(a.scan() == b.scan(), "the loads disagree");
    }
    return costs;
  }

  private static Cost load(int lines, Path store, String views)
      throws IOException, InterruptedException {
    String copy = "COPY scores FROM " + Values.toLiteral(csvOf(lines).toString());
    return run(
        List.of(COMMAND, "run", "--db", store, "-e", ColonnadeSubject.SCHEMA + views + copy),
        SMALL_HEAP);
  }

  /** Loads that many lines into a family with a view, then exports, checks and clones the store. */
  static Map<String, Cost> inSmallHeap(int lines) throws IOException, InterruptedException {
    Path store = Data.fresh("loaded");
    String export =
        "COPY scores TO " + Values.toLiteral(Data.ROOT.resolve("export.csv").toString());
    return ImmutableMap.of(
        "COPY with a view", load(lines, store, VIEW),
        "its export", run(List.of(COMMAND, "run", "--db", store, "-e", export), SMALL_HEAP),
        "its verify", run(List.of(COMMAND, "verify", "--db", store), SMALL_HEAP),
        "its clone", run(List.of(COMMAND, "clone", store, Data.fresh("clone")), SMALL_HEAP));
  }

  /**
   * Makes a view over that many records, which each have one of ten parents, and then renames one
   * parent.
   */
  static Map<String, Cost> joinInSmallHeap(int lines) throws IOException, InterruptedException {
    Path store = Data.fresh("loaded");
    load(
        lines,
        store,
        IntStream.range(0, 10)
            .mapToObj(league -> "(" + league + ", 'league " + league + "')")
            .collect(
                joining(
                    ", ",
                    "CREATE COLUMN FAMILY leagues (KEY (league bigint), VALUE (name text)); INSERT"
                        + " INTO leagues VALUES ",
                    ";")));
    String view =
        """
        CREATE VIEW games (KEY (name), COLUMN (total DESC, game)) AS
          SELECT name, game, sum(points) AS total, max(points) AS best
          FROM scores JOIN leagues ON league = game - 10 * floor(game / 10) GROUP BY name, game
        """;
    Map<String, Cost> costs =
        ImmutableMap.of(
            "CREATE of a view that joins and groups",
            run(List.of(COMMAND, "run", "--db", store, "-e", view), SMALL_HEAP),
            "a rename of the parent of a tenth of its records",
            run(
                List.of(
                    COMMAND,
                    "run",
                    "--db",
                    store,
                    "-e",
                    "UPDATE leagues SET name = 'renamed' WHERE league = 3"),
                SMALL_HEAP));
    run(List.of(COMMAND, "verify", "--db", store), SMALL_HEAP);
    return costs;
  }

  /**
   * Returns the median seconds of a top ten from the command line, and of a JVM that does nothing.
   */
  static List<Double> startUp(int runs)
      throws IOException, InterruptedException, URISyntaxException {
    Path classes = Path.of(Hello.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      ours.add(
          run(
                  List.of(
                      Path.of("colonnade").toAbsolutePath(),
                      "run",
                      "--db",
                      Data.of(Subject.Kind.COLONNADE),
                      "-e",
                      "SELECT * FROM scores WHERE game = 7 LIMIT 10"),
                  "")
              .seconds());
      theirs.add(run(List.of(JAVA, "-cp", classes, Hello.class.getName()), "").seconds());
    }
    return List.of(Quantiles.median().compute(ours), Quantiles.median().compute(theirs));
  }

  private static Cost run(List<Object> command, String javaOptions)
      throws IOException, InterruptedException {
    Path log = Data.ROOT.resolve("process.log");
    ProcessBuilder builder =
        new ProcessBuilder(Lists.transform(command, Object::toString))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_OPTS", javaOptions);
    long start = System.nanoTime();
    Process process = builder.start();
    double resident = Double.NaN;
    while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
      resident = peakResidentMib(process).orElse(resident);
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    checkState(process.exitValue() == 0, "%s failed: %s", command, Files.readString(log));
    return new Cost(seconds, resident);
  }

  /** Only Linux tells, and only while the process lives. */
  private static Optional<Double> peakResidentMib(Process process) {
    try {
      Matcher peak =
          Pattern.compile("VmHWM:\\s*(\\d+)")
              .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Optional.of(Long.parseLong(peak.group(1)) / 1024.0) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
