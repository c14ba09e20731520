package dev.colonnade.rocksdb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.colonnade.Store;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.ChildJvm;
import dev.colonnade.testkit.internal.Rounds;
import dev.colonnade.values.Tuple;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a writer at random moments. */
class CrashTest {
  private static final int ROUNDS = Rounds.of(8, 500);

  @TempDir Path directory;

  private final Store model = Store.inMemory(Schema.empty());
  private int next;

  @Test
  void everyAcknowledgedStepIsThereAndTheLastIsWholeOrAbsent()
      throws IOException, InterruptedException {
    Random random = new Random(1);
    Multiset<String> interrupted = TreeMultiset.create();
    for (int round = 0; round < ROUNDS; round++) {
      int acknowledged = runAndKill(random.nextInt(900));
      for (; next < acknowledged; next++) {
        checkClone(/* mayBeIncomplete= */ false);
        Workload.run(next, model, null);
      }
      checkClone(/* mayBeIncomplete= */ true);
      boolean hadIntent = Files.exists(directory.resolve("store/staging/COMMIT"));
      interrupted.add(Workload.kindOf(next) + (hadIntent ? " after its commit" : ""));
      try (Store store = Workload.open(directory.resolve("store"))) {
        if (!contentOf(store).equals(contentOf(model))) {
          Workload.run(next++, model, null);
        }
        assertEquals(contentOf(model), contentOf(store), "round " + round + ", step " + next);
        assertEquals(List.of(), store.verify().problems());
      }
    }

    System.out.println(ROUNDS + " kills in " + next + " steps, during: " + interrupted);
  }

  /** Returns the number of the first step that was not acknowledged. */
  private int runAndKill(int millis) throws IOException, InterruptedException {
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    Process child =
        new ProcessBuilder(
                ChildJvm.command(
                    List.of("-Djava.io.tmpdir=" + temporary), Workload.class, directory, next))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader out = child.inputReader()) {
      assertEquals("ready", out.readLine());
      // However slow the machine, each round gets further than the last.
      assertNotNull(out.readLine());
      Thread.sleep(millis);
      // Through its handle, so that what it printed can still be read.
      child.toHandle().destroyForcibly();
      assertEquals(137, child.waitFor(), "the child ended by itself");
      return next + 1 + (int) out.lines().count();
    } finally {
      child.destroyForcibly();
      MoreFiles.deleteRecursively(temporary, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void checkClone(boolean mayBeIncomplete) throws IOException {
    Path clone = Workload.cloneOf(next, directory);
    if (Workload.kindOf(next) == Workload.Step.CLONE) {
      try (Store store = Store.open(clone)) {
        assertEquals(contentOf(model), contentOf(store));
        assertEquals(List.of(), store.verify().problems());
      } catch (StoreUnavailableException e) {
        assertTrue(mayBeIncomplete, e.getMessage());
      }
      if (Files.exists(clone)) {
        MoreFiles.deleteRecursively(clone, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  private static Map<Definition, List<Tuple>> contentOf(Store store) {
    return Maps.toMap(
        store.schema().definitions(),
        each -> Session.on(store).query("SELECT * FROM " + each.name()).toList());
  }
}
