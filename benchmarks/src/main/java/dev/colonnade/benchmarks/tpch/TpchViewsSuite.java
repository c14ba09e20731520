package dev.colonnade.benchmarks.tpch;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times the upkeep of all 22 views, beside DuckDB running the 22 queries again. */
public final class TpchViewsSuite {
  private static final int WARM_UP = 1500;
  private static final int MEASURED = 500;

  private TpchViewsSuite() {}

  /** Takes nothing; or a scale, to time Colonnade alone. */
  public static void main(String[] args) throws IOException, SQLException {
    if (args.length > 0) {
      secondsAnOrder(Double.parseDouble(args[0]));
      return;
    }
    // The later has the warmer JVM, which must not hide any growth.
    double large = secondsAnOrder(TpchSuite.SCALE);
    double small = secondsAnOrder(TpchSuite.SCALE / 10);
    double again = 0;
    try (Database duckDb = TpchSuite.loaded("duckdb", TpchSuite.SCALE, DuckDatabase::new)) {
      for (Query query : Query.ALL) {
        again += Timing.of(duckDb, query, Duration.ZERO).seconds();
      }
    }
    System.out.printf(
        Locale.ROOT,
        "DuckDB runs the 22 in %.0f ms. Speed: %.1f× (target 20×). Growth from scale 0.01: %.2f×"
            + " (at most 2×).%n",
        1000 * again,
        again / large,
        large / small);
  }

  /** Returns the median time to add an order and its lines, and then read the head of each view. */
  private static double secondsAnOrder(double scale) throws IOException, SQLException {
    try (ColonnadeDatabase database = TpchSuite.loaded("views", scale, ColonnadeDatabase::onDisk)) {
      TpchViews views = new TpchViews(database);
      Stopwatch making = Stopwatch.createStarted();
      if (database.store().schema().all(ViewSchema.class).isEmpty()) {
        Query.ALL.forEach(views::create);
        System.out.printf(
            Locale.ROOT, "At scale %s, the 22 views are made in %s.%n", scale, making);
      }
      List<List<Tuple>> orders = views.someOrders(WARM_UP + MEASURED);
      long firstKey = System.currentTimeMillis();
      List<Double> seconds = new ArrayList<>();
      for (List<Tuple> order : orders) {
        long start = System.nanoTime();
        views.addOrder(order, firstKey + seconds.size());
        checkState(views.readHeads() > Query.ALL.size());
        seconds.add((System.nanoTime() - start) / 1e9);
      }
      double median = Quantiles.median().compute(seconds.subList(WARM_UP, seconds.size()));
      System.out.printf(
          Locale.ROOT,
          "At scale %s, an order and the 22 heads take %.2f ms.%n",
          scale,
          1000 * median);
      return median;
    }
  }
}
