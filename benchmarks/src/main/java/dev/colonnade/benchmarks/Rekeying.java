package dev.colonnade.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import dev.colonnade.Store;
import dev.colonnade.query.Session;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The time to give a family another key, and to load the same records by COPY. */
record Rekeying(double rekeySeconds, double copySeconds) {
  static Rekeying of(int records) throws IOException {
    String family =
        "CREATE COLUMN FAMILY scores (KEY (game bigint), COLUMN (player bigint), VALUE (points"
            + " bigint))";
    try (Store store =
        ColonnadeSubject.open(
            Data.fresh("rekeying"), family, /* durable= */ false, /* cached= */ true)) {
      Session session = Session.on(store).allowingFiles();
      Path csv = Data.ROOT.resolve("scores.csv");
      // An odd factor permutes the numbers, so that neither key has them in order.
      Files.write(
          csv,
          Iterables.transform(
              ContiguousSet.closedOpen(0, records),
              n -> n % 1000 + "," + n * 0x9E3779B1 + "," + n % 997),
          UTF_8);
      long start = System.nanoTime();
      session.execute(
          "COPY scores (game, player, points) FROM "
              + Values.toLiteral(csv.toString())
              + " WITH header = false");
      long loaded = System.nanoTime();
      session.execute(
          "ALTER COLUMN FAMILY scores AS (KEY (player bigint), COLUMN (game bigint), VALUE (points"
              + " bigint))");
      long end = System.nanoTime();
      checkState(
          session.query("SELECT count(*) FROM scores").next().get(0, Long.class) == records,
          "records were lost");
      return new Rekeying((end - loaded) / 1e9, (loaded - start) / 1e9);
    }
  }
}
