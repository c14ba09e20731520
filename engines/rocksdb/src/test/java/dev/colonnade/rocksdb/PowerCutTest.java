package dev.colonnade.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cuts the power under a writer, with each durability. Needs Linux and root.
 *
 * <p>The store is on an image of ext4. The writer is stopped and the image copied, so the copy has
 * what had reached the disk, and nothing that was only in the page cache. The next round goes on
 * from the copy.
 */
@EnabledIfSystemProperty(named = "colonnade.slow", matches = "true")
class PowerCutTest {
  private static final int ROUNDS = Rounds.of(0, 100);

  @TempDir Path directory;

  private final Store model = Store.inMemory(Schema.empty());

  /** What a store holds after each number of steps. */
  private final List<HashCode> history = new ArrayList<>(List.of(contentOf(model)));

  @Test
  void everyAcknowledgedStepIsThereAndTheLastIsWholeOrAbsent()
      throws IOException, InterruptedException {
    assertThat(roundsWithLoss(/* durable= */ true)).isEmpty();
  }

  /** That some are lost shows that the cut is real. */
  @Test
  void withRelaxedDurabilityOnlyTheLastStepsAreLost() throws IOException, InterruptedException {
    List<Integer> lossy = roundsWithLoss(/* durable= */ false);
    assumeTrue(ROUNDS >= 10, "a few cuts may all fall just after a sync");
    assertThat(lossy).isNotEmpty();
  }

  private List<Integer> roundsWithLoss(boolean durable) throws IOException, InterruptedException {
    Path image = directory.resolve("disk.img");
    Path copy = directory.resolve("copy.img");
    assumeTrue(
        Commands.succeeds(
            Commands.of("mkfs.ext4", "-q", "-b", 4096, "-E", "lazy_itable_init=0", image, "64M")),
        "this test needs mkfs.ext4");
    Random random = new Random(1);
    Multiset<Workload.Step> interrupted = TreeMultiset.create();
    List<Integer> lossy = new ArrayList<>();
    int next = 0;
    for (int round = 0; round < ROUNDS; round++) {
      int acknowledged;
      try (Mount disk = mount(image)) {
        acknowledged = runAndCut(disk, next, durable, random.nextInt(1500), image, copy);
      }
      interrupted.add(Workload.kindOf(acknowledged));
      Files.move(copy, image, StandardCopyOption.REPLACE_EXISTING);
      try (Mount disk = mount(image)) {
        checkClones(disk, next, acknowledged);
        next = stepsKept(disk, next, acknowledged, "round " + round);
      }
      if (next < acknowledged) {
        lossy.add(round);
      }
    }
    assertThat(next).isGreaterThan(0);
    System.out.printf(
        "%s: %d cuts in %d steps, %d with loss, during: %s%n",
        durable ? "durable" : "relaxed", ROUNDS, next, lossy.size(), interrupted);
    return lossy;
  }

  /** The journal is committed only when the store asks for it. */
  private Mount mount(Path image) throws IOException, InterruptedException {
    return Mount.of("ext4", "loop,commit=600", image, directory.resolve("disk"));
  }

  /** Runs the workload from a step on, and prints each step once it has been acknowledged. */
  public static void main(String[] args) {
    Path disk = Path.of(args[0]);
    EngineProvider.Settings settings =
        new EngineProvider.Settings(true, Boolean.parseBoolean(args[2]), false);
    try (Store store =
        Store.on(
            new EmbeddedEngine(RocksProvider.openStorage(disk.resolve("store"), settings), 20_000),
            StoreOptions.defaults())) {
      System.out.println("ready");
      for (int step = Integer.parseInt(args[1]); ; step++) {
        Workload.run(step, store, disk);
        System.out.println(step);
      }
    }
  }

  /** Returns the number of the first step that was not acknowledged. */
  private int runAndCut(Mount disk, int first, boolean durable, int millis, Path image, Path copy)
      throws IOException, InterruptedException {
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    List<String> options = List.of("-Djava.io.tmpdir=" + temporary);
    Process child =
        new ProcessBuilder(ChildJvm.command(options, getClass(), disk.path(), first, durable))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader out = child.inputReader()) {
      assertEquals("ready", out.readLine());
      Thread.sleep(millis);
      stop(child);
      // The kernel may still be writing, and a copy that was made meanwhile is of no one moment.
      do {
        Commands.run(Commands.of("cp", "--sparse=always", image, copy));
      } while (Files.mismatch(image, copy) >= 0);
      // Through its handle, so that what it printed can still be read.
      child.toHandle().destroyForcibly();
      assertEquals(137, child.waitFor(), "the child ended by itself");
      return first + (int) out.lines().count();
    } finally {
      child.destroyForcibly().waitFor();
      Disk.delete(temporary);
    }
  }

  /** A thread stops only once it is out of its system call. */
  private static void stop(Process child) throws IOException, InterruptedException {
    Commands.run(Commands.of("sh", "-c", "kill -STOP " + child.pid()));
    for (Path thread : Disk.list(Path.of("/proc/" + child.pid() + "/task"))) {
      try {
        while (!Files.readString(thread.resolve("status")).contains("(stopped)")) {
          Thread.sleep(1);
        }
      } catch (NoSuchFileException e) {
        assertTrue(child.isAlive(), "the child ended by itself");
      }
    }
  }

  /** A clone is durable once it is acknowledged, whatever its source is. */
  private void checkClones(Mount disk, int first, int acknowledged) throws IOException {
    for (int step = first; step <= acknowledged; step++) {
      Path clone = Workload.cloneOf(step, disk.path());
      if (Workload.kindOf(step) == Workload.Step.CLONE && step < acknowledged) {
        try (Store store = Store.open(clone)) {
          assertEquals(contentAfter(step), contentOf(store), "the clone of step " + step);
          assertEquals(List.of(), store.verify().problems());
        }
      }
      Disk.delete(clone);
    }
  }

  /** Checks that the store is as some step of this round left it, and returns how many that is. */
  private int stepsKept(Mount disk, int first, int acknowledged, String round) {
    try (Store store = Workload.open(disk.path().resolve("store"))) {
      assertEquals(List.of(), store.verify().problems(), round);
      HashCode content = contentOf(store);
      int steps = acknowledged + 1;
      while (!contentAfter(steps).equals(content)) {
        assertTrue(--steps >= first, round + " left what no step did");
      }
      return steps;
    }
  }

  private HashCode contentAfter(int steps) {
    while (history.size() <= steps) {
      Workload.run(history.size() - 1, model, null);
      history.add(contentOf(model));
    }
    return history.get(steps);
  }

  /** The views are left to {@code verify}. */
  private static HashCode contentOf(Store store) {
    Hasher hasher = Hashing.sha256().newHasher();
    store.schema().definitions().forEach(each -> hasher.putUnencodedChars(each.name() + ";"));
    if (!store.schema().definitions().isEmpty()) {
      hasher.putUnencodedChars(Session.on(store).query("SELECT * FROM t").toList().toString());
    }
    return hasher.hash();
  }
}
