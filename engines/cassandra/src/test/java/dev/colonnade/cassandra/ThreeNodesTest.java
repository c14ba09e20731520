package dev.colonnade.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.colonnade.ColumnKey;
import dev.colonnade.Store;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.values.Tuple;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Needs 3 GB of memory, and 127.0.0.2 and 127.0.0.3 on the loopback interface, as Linux has. */
@EnabledIfSystemProperty(named = "colonnade.slow", matches = "true")
class ThreeNodesTest {
  private static final int WRITES = 1200;

  private final String port = "" + LocalNode.freePort();
  private final String storagePort = "" + LocalNode.freePort();

  private LocalNode node(int number) {
    return new LocalNode(
            Map.of(
                "NODE_ADDRESS",
                "127.0.0." + number,
                "NODE_PORT",
                port,
                "NODE_STORAGE_PORT",
                storagePort,
                "NODE_SEEDS",
                "127.0.0.1:" + storagePort))
        .awaitStart();
  }

  @Test
  void killingOneNodeLosesNoAcknowledgedWrite() {
    try (LocalNode first = node(1);
        LocalNode second = node(2);
        LocalNode third = node(3)) {
      List.of(first, second, third).forEach(ThreeNodesTest::awaitPeers);
      String place = first.newPlace();
      try (Store store =
              Stores.open(
                  place,
                  "CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (score"
                      + " int)); CREATE VIEW board FROM scores (COLUMN (score DESC, game, player));"
                      + " CREATE COLUMN FAMILY plain (KEY (n int))");
          Cluster cluster = LocalNode.connect(place)) {
        assertThat(
                LocalNode.cql(
                        cluster,
                        "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = '"
                            + cluster.address().keyspace()
                            + "'")
                    .get(0)
                    .getMap(0, String.class, String.class))
            .containsEntry("datacenter1", "3");
        load(store, third);
      }
    }
  }

  private static void awaitPeers(LocalNode node) {
    try (Cluster cluster = LocalNode.connect(node.newPlace())) {
      for (int waited = 0; cluster.datacenters().size() < 3; waited++) {
        assertTrue(waited < 600, node::log);
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  /** A write whose outcome is unknown may be there or not, so no record is written after one. */
  private static void load(Store store, LocalNode victim) {
    Map<List<Integer>, Integer> acknowledged = new HashMap<>();
    Set<List<Integer>> unknown = new HashSet<>();
    List<Integer> plain = new ArrayList<>();
    CountDownLatch underWay = new CountDownLatch(WRITES / 3);
    CompletableFuture<Void> kill =
        CompletableFuture.runAsync(
            () -> {
              Uninterruptibles.awaitUninterruptibly(underWay);
              victim.close();
            });
    for (int n = 0; n < WRITES; n++) {
      List<Integer> key = List.of(n % 20, n % 7);
      underWay.countDown();
      try {
        store.family("plain").row(n).put(Tuple.empty());
        plain.add(n);
        if (unknown.add(key)) {
          store.family("scores").row(key.get(0)).put(ColumnKey.of(key.get(1)), Tuple.of(n));
          acknowledged.put(key, n);
          unknown.remove(key);
        }
      } catch (StoreUnavailableException e) {
        System.out.println("write " + n + ": " + e.problem());
      }
    }
    kill.join();
    assertThat(plain)
        .hasSizeGreaterThan(WRITES - 20)
        .allMatch(n -> store.family("plain").row(n).get().isPresent());
    acknowledged.keySet().removeAll(unknown);
    assertThat(acknowledged)
        .hasSizeGreaterThan(120)
        .allSatisfy(
            (key, score) ->
                assertEquals(
                    Tuple.of(score),
                    store
                        .family("scores")
                        .row(key.get(0))
                        .get(ColumnKey.of(key.get(1)))
                        .orElseThrow()
                        .value()));
    assertEquals(List.of(), store.verify().problems());
  }
}
