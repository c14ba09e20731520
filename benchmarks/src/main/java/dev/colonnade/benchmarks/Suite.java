package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the measurements, and prints one table of ratios beside their targets. */
public final class Suite {
  private static final String COLONNADE = "COLONNADE";
  private static final String UNCACHED = "UNCACHED";

  private final boolean quick;
  private final List<String> wanted;
  private final Map<List<String>, Double> measured = new HashMap<>();

  private Suite(List<String> arguments) {
    this.quick = arguments.contains("--quick");
    this.wanted = arguments.stream().filter(each -> !each.equals("--quick")).toList();
  }

  /** Takes {@code --quick}, and words that choose some of the lines. */
  public static void main(String[] args) throws Exception {
    Data.fresh("");
    Leaderboard.checkAgreement();
    System.out.println(
        "| work | Colonnade | against | ratio | target | met | bare RocksDB |\n"
            + "|---|--:|---|--:|---|---|--:|");
    new Suite(List.of(args)).run();
    Data.delete(Data.ROOT);
  }

  private void run() throws Exception {
    int lines = quick ? 2_000_000 : 10_000_000;
    againstPeer("top-10 by `Row.first`", "Reads.topTen", COLONNADE, "SQLite", 10);
    againstPeer("top-10 by `Row.first`", "Reads.topTen", COLONNADE, "LMDB", 2);
    againstPeer("top-10 by `Row.first`", "Reads.topTen", COLONNADE, "MVStore", 5);
    againstPeer("top-10 by `Row.first`, cache off", "Reads.topTen", UNCACHED, "SQLite", 1.3);
    againstPeer("top-10 by `Row.top`", "Reads.topTenRanked", COLONNADE, "SQLite", 10);
    againstPeer("top-10 by `Row.top`", "Reads.topTenRanked", COLONNADE, "LMDB", 2);
    againstPeer(
        "top-10 by SELECT, `Session.query`", "Reads.topTenBySelect", COLONNADE, "SQLite", 5);
    againstPeer(
        "top-10 by EXECUTE, `Session.query`", "Reads.topTenByExecute", COLONNADE, "SQLite", 5);
    againstPeer(
        "top-10 by JDBC, a `PreparedStatement`", "JdbcReads.topTen", COLONNADE, "SQLite", 3);
    againstPeer(
        "one record by SELECT, `Session.query`", "Reads.oneBySelect", COLONNADE, "SQLite", 1);
    places(lines);
    totals();
    timelines();
    viewMaking(lines);
    rubis();
    rekeying(lines);
    againstPeer("one column", "Reads.oneColumn", COLONNADE, "SQLite", 1.5);
    againstPeer("full scan, a column", "Reads.scan", COLONNADE, "SQLite", 3);
    againstPeer("batches of 1,000, a column", "Writes.batch", COLONNADE, "SQLite", 3);
    againstPeer("durable single writes, 8 threads", "Writes.single", COLONNADE, "SQLite", 2);
    againstPeer(
        "leaderboard: a change and ten top-10s",
        "Boards.changeAndTenReads",
        COLONNADE,
        "SQLite",
        3);
    for (String store : List.of(COLONNADE, UNCACHED)) {
      String cache = store.equals(UNCACHED) ? ", cache off" : "";
      againstSelf(
          "head after 1,000,000 changes" + cache,
          "Boards.topTen",
          store,
          "changes",
          1_000_000,
          0,
          "fresh",
          2);
      againstSelf(
          "head of a row of " + Wording.number(lines) + cache,
          "LongRows.topTen",
          store,
          "columns",
          lines,
          1000,
          "of 1,000",
          1.5);
    }
    for (String store : List.of("TTL DISK", "TTL MEMORY", "QUEUE DISK", "QUEUE MEMORY")) {
      churn(store, quick ? 1_000_000 : 10_000_000);
    }
    for (int length : ImmutableSet.of(2_000_000, lines)) {
      String copy = "COPY of " + Wording.number(length) + " lines";
      if (isWanted(copy)) {
        List<Processes.Cost> costs = Processes.copy(length);
        faster(copy, costs.get(0).seconds(), "SQLite", costs.get(1).seconds(), 2, "");
      }
    }
    if (isWanted("start-up")) {
      Data.build();
      List<Double> seconds = Processes.startUp(quick ? 11 : 31);
      slower(
          "start-up and a top-10, whole process",
          seconds.get(0),
          "hello world",
          seconds.get(1),
          15);
    }
    if (isWanted("heap")) {
      inSmallHeap(Processes.inSmallHeap(lines / 10), Processes.inSmallHeap(lines));
    }
    if (isWanted("a view that joins and groups")) {
      inSmallHeap(Processes.joinInSmallHeap(lines / 10), Processes.joinInSmallHeap(lines));
    }
  }

  private static void inSmallHeap(
      Map<String, Processes.Cost> tenth, Map<String, Processes.Cost> whole) {
    whole.forEach(
        (work, cost) -> {
          slower(
              work + ", 256 MB heap",
              cost.seconds(),
              "a tenth",
              requireNonNull(tenth.get(work)).seconds(),
              13);
          row(
              work + ", resident",
              String.format("%.0f MiB", cost.residentMib()),
              "",
              "",
              "under 1 GB",
              cost.residentMib() < 1e9 / (1 << 20),
              "");
        });
  }

  private void places(int most) throws Exception {
    if (isWanted("among 1,000,000")) {
      Standings.checkAgreement(List.of(COLONNADE, "SQLITE", "REDIS"));
    }
    for (String question : List.of("rank", "count", "page")) {
      String work =
          (question.equals("rank")
                  ? "a player's rank"
                  : question.equals("count") ? "a range's count" : "a page at any offset")
              + " by SELECT";
      String benchmark = "Places." + question;
      againstPeer(work + ", among 1,000,000", benchmark, COLONNADE, "Redis", 1);
      if (question.equals("rank")) {
        againstPeer(work + ", among 1,000,000", benchmark, COLONNADE, "SQLite", 500);
      }
      if (isWanted(work + ", among " + Wording.number(most))) {
        slower(
            work + ", among " + Wording.number(most),
            seconds(benchmark, COLONNADE, "players", "" + most),
            "among 1,000,000",
            seconds(benchmark, COLONNADE),
            1.5);
      }
      if (isWanted(work + ", after 1,000,000 changes")) {
        slower(
            work + ", after 1,000,000 changes",
            seconds(benchmark, COLONNADE, "changes", "1000000"),
            "fresh",
            seconds(benchmark, COLONNADE),
            1.5);
      }
    }
    againstPeer(
        "a score change by UPDATE, among 1,000,000", "Places.update", COLONNADE, "SQLite", 1);
  }

  private void totals() throws Exception {
    String byAverage = "top-10 by average of 10,000 grades, by SELECT";
    String update = "an UPDATE that keeps a total and its ranking";
    if (isWanted(byAverage) || isWanted(update)) {
      Gradebook.checkAgreement();
    }
    againstPeer(byAverage, "Totals.topTen", COLONNADE, "SQLite", 100);
    againstPeer(update, "Totals.update", COLONNADE, "SQLite", 1);
    againstSelf(
        update + ", in a group of 1,000,000",
        "Totals.update",
        COLONNADE,
        "group",
        1_000_000,
        10,
        "of 10",
        1);
    againstSelf(
        update + ", there, removing the maximum",
        "Totals.lowerTheBest",
        COLONNADE,
        "group",
        1_000_000,
        10,
        "of 10",
        1);
  }

  private void viewMaking(int grades) throws IOException, SQLException {
    String work =
        "CREATE VIEW that joins and groups "
            + Wording.number(grades)
            + " records; SQLite makes a table and its index";
    if (isWanted(work)) {
      ViewMaking.Made ours = ViewMaking.onColonnade(grades);
      ViewMaking.Made theirs = ViewMaking.onSqlite(grades);
      checkState(ours.sum() == theirs.sum(), "the views disagree");
      faster(work, ours.seconds(), "SQLite", theirs.seconds(), 0.5, "");
    }
  }

  private void rubis() throws IOException, SQLException {
    String work = "RUBiS as designed: a statement of the bidding mix, by EXECUTE";
    if (isWanted(work)) {
      Rubis rubis = new Rubis();
      Rubis.Run designed = rubis.onDesign();
      Rubis.Run copies = rubis.onCopies();
      Rubis.Run sqlite = rubis.onSqlite();
      checkState(
          designed.results() == copies.results() && designed.results() == sqlite.results(),
          "the stores disagree");
      faster(work, designed.seconds(), "with all copied", copies.seconds(), 1.3, "");
      faster(work, designed.seconds(), "SQLite", sqlite.seconds(), 1, "");
      double share = (double) designed.bytes() / copies.bytes();
      row(
          "its size on disk",
          String.format("%.1f MB", designed.bytes() / 1e6),
          String.format("with all copied %.1f MB", copies.bytes() / 1e6),
          String.format("%.2f× as large", share),
          "at most 0.5×",
          share <= 0.5,
          "");
    }
  }

  private void rekeying(int records) throws IOException {
    String work = "a new key for " + Wording.number(records) + " records, by ALTER";
    if (isWanted(work)) {
      Rekeying took = Rekeying.of(records);
      slower(work, took.rekeySeconds(), "their COPY", took.copySeconds(), 1.5);
    }
  }

  private void timelines() throws Exception {
    againstPeer(
        "the head of a timeline, for one who follows 500, by SELECT; SQLite joins",
        "Timelines.head",
        COLONNADE,
        "SQLite",
        50);
    againstPeer(
        "a post to the timelines of 1,000 followers; SQLite has a trigger",
        "Timelines.post",
        COLONNADE,
        "SQLite",
        1);
  }

  private void churn(String store, int writes) throws Exception {
    String what =
        (store.startsWith("TTL") ? "ttl family" : "queue")
            + (store.endsWith("DISK") ? " on disk" : " in memory");
    String work = "head of a " + what + " after " + Wording.number(writes) + " writes";
    if (isWanted(work)) {
      againstSelf(work, "Churning.first", store, "writes", writes, 100_000, "after 100,000", 2);
      double most = Long.parseLong(Files.readString(Churning.sizeFile(store, writes))) / 1e6;
      double early = Long.parseLong(Files.readString(Churning.sizeFile(store, 100_000))) / 1e6;
      row(
          "its greatest size",
          String.format("%.2f MB", most),
          String.format("by 100,000 %.2f MB", early),
          "",
          "under 100 MB",
          most < 100,
          "");
    }
  }

  private void againstPeer(String work, String benchmark, String store, String peer, double target)
      throws Exception {
    if (isWanted(work)) {
      // A peer has one way to do what we have several for.
      String plain =
          benchmark
              .replaceFirst("topTen(Ranked|By.*)", "topTen")
              .replace("JdbcReads", "Reads")
              .replace("oneBySelect", "oneColumn");
      String floor =
          benchmark.matches("(Boards|Places|Totals|Timelines).*")
              ? ""
              : format(seconds(plain, "ROCKSDB"));
      faster(
          work,
          seconds(benchmark, store),
          peer,
          seconds(plain, Ascii.toUpperCase(peer)),
          target,
          floor);
    }
  }

  private void againstSelf(
      String work,
      String benchmark,
      String store,
      String parameter,
      int large,
      int small,
      String base,
      double most)
      throws Exception {
    if (isWanted(work)) {
      slower(
          work,
          seconds(benchmark, store, parameter, "" + large),
          base,
          seconds(benchmark, store, parameter, "" + small),
          most);
    }
  }

  private boolean isWanted(String work) {
    return wanted.isEmpty() || wanted.stream().anyMatch(work::contains);
  }

  /** Returns the wall time of one operation, from the median of JMH's iterations. */
  private double seconds(String benchmark, String store, String... parameter) throws Exception {
    List<String> key = Lists.asList(benchmark, store, parameter);
    Double known = measured.get(key);
    if (known == null) {
      if (benchmark.matches(".*Reads.*|Writes.*")) {
        Data.build();
      }
      ChainedOptionsBuilder options =
          new OptionsBuilder()
              .include("\\." + benchmark + "$")
              .param("store", store)
              .mode(Mode.Throughput)
              .timeUnit(TimeUnit.SECONDS)
              .forks(1)
              .jvmArgsAppend("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
              // The compiler shares two cores with the work, and a statement runs through much
              // code.
              .warmupIterations(
                  store.equals(COLONNADE)
                          && benchmark.matches("Places.*|Totals.*|Timelines.*|Boards.change.*")
                      ? 10
                      : quick ? 3 : 4)
              .warmupTime(TimeValue.seconds(1))
              .measurementIterations(quick ? 3 : 5)
              .measurementTime(TimeValue.seconds(1))
              .shouldFailOnError(true)
              .verbosity(VerboseMode.SILENT);
      if (parameter.length > 0) {
        options.param(parameter[0], parameter[1]);
      }
      known =
          1
              / new Runner(options.build())
                  .runSingle()
                  .getPrimaryResult()
                  .getStatistics()
                  .getPercentile(50);
      measured.put(key, known);
    }
    return known;
  }

  private static void faster(
      String work, double ours, String peer, double theirs, double target, String floor) {
    row(
        work,
        format(ours),
        peer + " " + format(theirs),
        String.format("%.1f× as fast", theirs / ours),
        times(target),
        theirs / ours >= target,
        floor);
  }

  private static void slower(String work, double ours, String base, double theirs, double most) {
    row(
        work,
        format(ours),
        base + " " + format(theirs),
        String.format("%.1f× as long", ours / theirs),
        "at most " + times(most),
        ours / theirs <= most,
        "");
  }

  private static void row(
      String work,
      String ours,
      String against,
      String ratio,
      String target,
      boolean met,
      String floor) {
    System.out.println(
        "| "
            + String.join(" | ", work, ours, against, ratio, target, met ? "yes" : "no", floor)
            + " |");
  }

  private static String times(double ratio) {
    return BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString() + "×";
  }

  private static String format(double seconds) {
    int unit = seconds >= 1 ? 0 : seconds >= 1e-3 ? 1 : 2;
    return new BigDecimal(seconds * Math.pow(1000, unit), new MathContext(3)).toPlainString()
        + " "
        + List.of("s", "ms", "µs").get(unit);
  }
}
