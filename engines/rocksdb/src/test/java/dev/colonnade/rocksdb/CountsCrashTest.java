package dev.colonnade.rocksdb;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.Batch;
import dev.colonnade.Ranked;
import dev.colonnade.Row;
import dev.colonnade.RowWriter;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Progress;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a writer of one long ranking. */
class CountsCrashTest {
  private static final int PLAYERS = 5000;
  private static final Schema SCHEMA =
      Ddl.schema(
          "CREATE COLUMN FAMILY t (KEY (k int), VALUE (v int)); CREATE VIEW board FROM t (COLUMN"
              + " (v, k))");

  /** Writes for ever: single scores, which go to the journal, and batches, which empty it. */
  public static void main(String[] args) {
    Random random = new Random(Long.parseLong(args[1]));
    Store store = Store.open(args[0], SCHEMA, StoreOptions.defaults().withRelaxedDurability());
    for (int step = 0; ; step++) {
      Batch batch = store.batch();
      for (int i = step % 1500 == 0 ? PLAYERS : 1; i > 0; i--) {
        RowWriter row = batch.on(store.family("t").row(random.nextInt(PLAYERS)));
        if (random.nextInt(5) == 0) {
          row.delete();
        } else {
          row.put(Tuple.of(random.nextInt(500)));
        }
      }
      batch.commit();
      if (step == 0) {
        System.out.println("ready");
      }
    }
  }

  @Test
  void ranksCountsAndPagesAreThoseOfASortedList(@TempDir Path directory)
      throws IOException, InterruptedException {
    Random random = new Random(1);
    Path place = directory.resolve("store");
    for (int round = 0; round < Rounds.of(2, 100); round++) {
      Process child =
          new ProcessBuilder(
                  ChildJvm.command(
                      List.of("-Djava.io.tmpdir=" + directory),
                      CountsCrashTest.class,
                      place,
                      round))
              .start();
      try {
        assertEquals("ready", child.inputReader().readLine());
        Thread.sleep(random.nextInt(1200));
      } finally {
        child.destroyForcibly().waitFor();
      }
      int[] read = {0};
      try (Store store =
          Progress.watch((stage, count) -> read[0] += count, () -> Store.open(place))) {
        assertEquals(0, read[0], "cells read in opening");
        List<Long> sorted =
            store.family("t").scan().stream()
                .map(each -> each.value().get(0, Long.class))
                .sorted()
                .toList();
        Row board = store.family("board").row();
        assertEquals(sorted.size(), board.read(Slice.all()).count());
        random
            .ints(50, 0, sorted.size())
            .forEach(
                offset -> {
                  Ranked found = board.ranked(offset, 1).get(0);
                  assertEquals(sorted.get(offset), found.column().name().get(0));
                  assertEquals(sorted.indexOf(sorted.get(offset)) + 1, found.rank());
                });
        assertEquals(List.of(), store.verify().problems());
      }
    }
  }
}
