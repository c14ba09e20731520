package dev.colonnade.benchmarks.tpch;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times the queries beside SQLite and DuckDB, or some of them on Colonnade alone. */
public final class TpchSuite {
  static final double SCALE = 0.1;
  private static final double LEAST_SPEED = 0.5;
  private static final double MOST_GROWTH = 15;

  /** The stores, which are kept between runs. */
  private static final Path ROOT = Path.of(System.getProperty("colonnade.tpch", "tpch"));

  /** How long each query is run on each database. */
  private static final Duration SPAN = Duration.ofSeconds(Long.getLong("colonnade.seconds", 2));

  interface Opener<D extends Database> {
    D open(Path location) throws SQLException;
  }

  /** The seconds of one query. SQLite has none if it ran out of time. */
  private record Line(
      Query query, double colonnade, double tenth, @Nullable Double sqlite, double duckDb) {
    double speed() {
      return (sqlite == null ? SqliteDatabase.PATIENCE.toSeconds() : sqlite) / colonnade;
    }

    double growth() {
      return colonnade / tenth;
    }
  }

  private TpchSuite() {}

  /** Takes nothing, or the numbers of the queries to explain and to time on Colonnade alone. */
  public static void main(String[] args) throws IOException, SQLException {
    if (args.length == 0) {
      delete(ROOT);
      summarize(compare());
      return;
    }
    try (ColonnadeDatabase colonnade = colonnade(SCALE)) {
      for (Query query : Stream.of(args).map(n -> new Query(Integer.parseInt(n))).toList()) {
        System.out.println(colonnade.explain(query));
        Timing timing = Timing.of(colonnade, query, SPAN);
        print(
            "%s: %s, and %s of CPU, for %d results%n",
            query,
            millis(timing.seconds()),
            millis(timing.cpuSeconds()),
            timing.answer().results().size());
      }
    }
  }

  private static List<Line> compare() throws IOException, SQLException {
    List<Line> lines = new ArrayList<>();
    try (Database small = colonnade(SCALE / 10);
        Database colonnade = colonnade(SCALE);
        Database sqlite = loaded("sqlite", SCALE, SqliteDatabase::new);
        Database duckDb = loaded("duckdb", SCALE, DuckDatabase::new)) {
      // The JVM compiles the operators for all the queries before any is measured.
      for (Query query : Query.ALL) {
        Timing.of(colonnade, query, Duration.ZERO);
      }
      print("| query | Colonnade | SQLite | speed | DuckDB | Colonnade at 0.01 | growth |");
      print("|---|--:|--:|--:|--:|--:|--:|");
      for (Query query : Query.ALL) {
        Timing ours = Timing.of(colonnade, query, SPAN);
        double tenth = Timing.of(small, query, SPAN).seconds();
        Double theirs;
        try {
          theirs = secondsOf(sqlite, query, ours.answer());
        } catch (SQLTimeoutException e) {
          theirs = null;
        }
        Line line =
            new Line(query, ours.seconds(), tenth, theirs, secondsOf(duckDb, query, ours.answer()));
        lines.add(line);
        print(
            "| %s | %s | %s | %.2f× | %s | %s | %.1f× |",
            query,
            millis(line.colonnade()),
            theirs == null ? "over " + SqliteDatabase.PATIENCE.toSeconds() + " s" : millis(theirs),
            line.speed(),
            millis(line.duckDb()),
            millis(tenth),
            line.growth());
      }
    }
    return lines;
  }

  /** Times a peer, which must agree with our answer. */
  private static double secondsOf(Database peer, Query query, Answer ours) throws SQLException {
    Timing timing = Timing.of(peer, query, SPAN);
    ours.differenceFrom(timing.answer())
        .ifPresent(
            difference -> {
              throw new IllegalStateException(
                  query + " differs from " + peer.getClass().getSimpleName() + ": " + difference);
            });
    return timing.seconds();
  }

  private static void summarize(List<Line> lines) {
    List<Line> finished = lines.stream().filter(line -> line.sqlite() != null).toList();
    print("%n| over the queries | ratio | target | met |%n|---|--:|---|---|");
    printSpeed("all " + lines.size(), lines);
    printSpeed("the " + finished.size() + " that SQLite finishes", finished);
    print(
        "| geometric mean of the speed against DuckDB | %.3f× | | |",
        geometricMean(lines.stream().map(line -> line.duckDb() / line.colonnade())));
    double growth = lines.stream().mapToDouble(Line::growth).max().orElseThrow();
    print(
        "| greatest growth from scale 0.01 | %.1f× | at most %.0f× | %s |",
        growth, MOST_GROWTH, growth <= MOST_GROWTH ? "yes" : "no");
  }

  private static void printSpeed(String which, List<Line> lines) {
    double speed = geometricMean(lines.stream().map(Line::speed));
    print(
        "| geometric mean of the speed against SQLite, %s | %.2f× | %.1f× | %s |",
        which, speed, LEAST_SPEED, speed >= LEAST_SPEED ? "yes" : "no");
  }

  private static double geometricMean(Stream<Double> ratios) {
    return Math.exp(ratios.mapToDouble(Math::log).average().orElseThrow());
  }

  private static ColonnadeDatabase colonnade(double scale) throws IOException, SQLException {
    return loaded("colonnade", scale, ColonnadeDatabase::onDisk);
  }

  /** Opens a database, after loading and closing it unless an earlier run did. */
  static <D extends Database> D loaded(String name, double scale, Opener<D> opener)
      throws IOException, SQLException {
    Path files = ROOT.resolve("files-" + scale);
    Path directory = ROOT.resolve(name + "-" + scale);
    if (!Files.exists(directory)) {
      Path draft = ROOT.resolve("draft");
      if (!Files.exists(files)) {
        delete(draft);
        Relation.generate(scale, draft);
        Files.move(draft, files);
      }
      delete(draft);
      try (D database = opener.open(Files.createDirectories(draft).resolve("data"))) {
        database.load(files);
      }
      Files.move(draft, directory);
    }
    return opener.open(directory.resolve("data"));
  }

  private static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static String millis(double seconds) {
    return String.format(Locale.ROOT, seconds < 0.1 ? "%.1f ms" : "%,.0f ms", 1000 * seconds);
  }

  @FormatMethod
  private static void print(String format, Object... arguments) {
    System.out.println(String.format(Locale.ROOT, format, arguments));
  }
}
