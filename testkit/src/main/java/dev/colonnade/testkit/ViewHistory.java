package dev.colonnade.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.TransactionConflictException;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.sql.ViewComparison;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** Random writes, transactions and expiry under random views, which are checked every few steps. */
final class ViewHistory {
  private static final int STEPS_A_CHECK = 3;

  private final Bench bench;
  private final Random random;
  private final Path file;
  private final ViewComparison views;
  private final Deque<String> unmade;
  private long entries;

  /** COPY reads {@code file}. */
  ViewHistory(Bench bench, Random random, Path file) {
    this.bench = bench;
    this.random = random;
    this.file = file;
    this.views = bench.isShared() ? ViewComparison.forCluster(random) : new ViewComparison(random);
    this.unmade = new ArrayDeque<>(views.schema());
  }

  /** Returns how many entries were compared. */
  @CanIgnoreReturnValue
  long run(int rounds) {
    // The families and some views are there from the start, and the others are filled later.
    for (int i = 4 + random.nextInt(5); i > 0; i--) {
      bench.run(unmade.remove());
    }
    for (int round = 0; round < rounds; round++) {
      try {
        if (round == 0) {
          views.load(random).forEach(each -> ViewComparison.run(each, bench.session()));
        }
        while (round == rounds / 2 && !unmade.isEmpty()) {
          ViewComparison.run(unmade.remove(), bench.session());
        }
        // A check costs more than a few steps.
        for (int i = 0; i < STEPS_A_CHECK; i++) {
          step();
        }
        entries += views.check(bench.session());
        assertEquals(List.of(), bench.store().verify().problems());
        if (round == rounds - 1) {
          views.checkSelects(bench.session());
          Schema schema = bench.store().schema();
          assertEquals(schema, Ddl.schema(Ddl.print(schema)));
        }
      } catch (IOException | AssertionError | RuntimeException e) {
        throw new AssertionError(
            "round " + round + ": " + e.getMessage() + "\n" + String.join(";\n", views.schema()),
            e);
      }
    }
    return entries;
  }

  private void step() throws IOException {
    switch (random.nextInt(16)) {
      case 0, 1 -> tick();
      case 2, 3 -> {
        try {
          transact();
        } catch (TransactionConflictException e) {
          assertTrue(bench.isShared());
          if (bench.session().isInTransaction()) {
            bench.session().execute("ROLLBACK");
          }
        }
      }
      case 4 -> bench.reopen();
      case 5, 6 -> {
        if (!unmade.isEmpty()) {
          ViewComparison.run(unmade.remove(), bench.session());
        }
      }
      default -> ViewComparison.run(views.write(random, file), bench.session());
    }
  }

  private void tick() {
    bench.clock().advance(Duration.ofSeconds(1 + random.nextInt(3)));
  }

  /**
   * Another session reads meanwhile. It cannot remove what expires, unless the engine is shared:
   * then that may end the transaction, which does not read the views that follow its commit.
   */
  private void transact() throws IOException {
    Session session = bench.session();
    session.execute("BEGIN");
    for (int i = random.nextInt(4); i >= 0; i--) {
      if (!ViewComparison.run(views.write(random, file), session)) {
        session.execute("ROLLBACK");
        return;
      } else if (random.nextBoolean()) {
        tick();
      }
      views.check(random.nextBoolean() && !bench.isShared() ? session : Session.on(bench.store()));
    }
    session.execute(random.nextInt(3) == 0 ? "ROLLBACK" : "COMMIT");
  }
}
