package dev.colonnade.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.colonnade.ColumnKey;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.errors.NoSuchStoreException;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalsTest {
  @Test
  void anUnreachableClusterIsNamed() {
    String place = "cassandra://127.0.0.1:" + LocalNode.freePort();
    assertThatThrownBy(() -> Store.open(place, StoreOptions.defaults()))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll(
            "cannot reach " + place, "Connection refused", "check that a node is running");
  }

  @Test
  void onlyCreatingMakesAStore() {
    String place = LocalNode.shared().newPlace();
    assertThrows(NoSuchStoreException.class, () -> Store.open(place, StoreOptions.defaults()));
    assertThatThrownBy(() -> Stores.open(place + "?datacenter=datacenter2", ""))
        .hasMessageContaining("did you mean 'datacenter1'");
    assertThatThrownBy(() -> Stores.open(place + "?replication=3", ""))
        .hasMessageContaining("which has 1 node");
  }

  @Test
  void tablesOfOthersAreLeftAlone() {
    String place = LocalNode.shared().newPlace();
    try (Cluster cluster = LocalNode.connect(place)) {
      String keyspace = cluster.address().keyspace();
      LocalNode.cql(
          cluster,
          "CREATE KEYSPACE "
              + keyspace
              + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      LocalNode.cql(cluster, "CREATE TABLE " + keyspace + ".theirs_2 (k int PRIMARY KEY)");
      LocalNode.cql(cluster, "INSERT INTO " + keyspace + ".theirs_2 (k) VALUES (7)");
      try (Store store = Stores.open(place, "CREATE COLUMN FAMILY ours (KEY (k int))")) {
        assertThatThrownBy(() -> Stores.run(store, "CREATE COLUMN FAMILY theirs (KEY (k int))"))
            .hasMessageContaining("theirs_2 that Colonnade did not make");
        Stores.run(store, "DROP COLUMN FAMILY ours");
      }
      assertThat(
              LocalNode.cql(
                  cluster,
                  "SELECT table_name FROM system_schema.tables WHERE keyspace_name = '"
                      + keyspace
                      + "'"))
          .map(row -> row.getString(0))
          .containsExactly("colonnade_leases", "colonnade_store", "colonnade_writers", "theirs_2");
      assertThat(LocalNode.cql(cluster, "SELECT * FROM " + keyspace + ".theirs_2")).hasSize(1);
    }
  }

  @Test
  void aTemporaryStoreComesAndGoesBesideAnother() {
    String place = LocalNode.shared().newPlace();
    String keyspaces = "SELECT keyspace_name FROM system_schema.keyspaces";
    try (Store lasting =
            Stores.open(place, "CREATE COLUMN FAMILY t (KEY (k int)); INSERT INTO t VALUES (1)");
        Cluster cluster = LocalNode.connect(place)) {
      int before = LocalNode.cql(cluster, keyspaces).size();
      try (Store brief =
          Store.on(new CassandraProvider().openTemporary(place), StoreOptions.defaults())) {
        assertEquals(
            "k\n", Stores.run(brief, "CREATE COLUMN FAMILY t (KEY (k int)); SELECT * FROM t"));
        assertThat(LocalNode.cql(cluster, keyspaces)).hasSize(before + 1);
      }
      assertThat(LocalNode.cql(cluster, keyspaces)).hasSize(before);
      assertEquals("k\n1\n", Stores.run(lasting, "SELECT * FROM t"));
    }
  }

  @Test
  void aViewBehindTooManyTombstonesIsCuredByCompact() {
    String numbers =
        IntStream.rangeClosed(0, LocalNode.TOMBSTONE_LIMIT + 100)
            .mapToObj(n -> "(" + n + ")")
            .collect(joining(", "));
    try (Store store =
        Stores.open(
            LocalNode.shared().newPlace(),
            "CREATE COLUMN FAMILY t (COLUMN (n int)); INSERT INTO t VALUES "
                + numbers
                + "; CREATE VIEW newest FROM t (COLUMN (n DESC))")) {
      Stores.run(store, "DELETE FROM t WHERE n > 0");
      assertThatThrownBy(() -> store.family("newest").row().first(1))
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContainingAll(
              "main.newest met more deleted or expired columns", "colonnade compact");
      store.compact();
      assertEquals(ColumnKey.of(0), store.family("newest").row().first(1).get(0).name());
    }
  }

  /** The password is the one that a new Cassandra gives its superuser. */
  @Test
  void aSecuredNodeTakesOnlyTlsAndTheRightPassword(@TempDir Path directory)
      throws IOException, InterruptedException {
    Path keys = directory.resolve("node.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keys.toString()));
    keytool.addAll(
        Splitter.on(' ')
            .splitToList(
                "-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1,dns:localhost"
                    + " -storepass for-tests"));
    assertEquals(0, new ProcessBuilder(keytool).start().waitFor());
    Path config =
        Files.writeString(
            directory.resolve("driver.conf"),
            "datastax-java-driver.advanced.ssl-engine-factory { truststore-path = \""
                + keys
                + "\", truststore-password = for-tests }");
    String yaml =
        "authenticator: PasswordAuthenticator\n"
            + "client_encryption_options: {enabled: true, optional: false, keystore: '"
            + keys
            + "', keystore_password: for-tests, store_type: PKCS12}";
    try (LocalNode node = new LocalNode(Map.of("NODE_YAML", yaml)).awaitStart()) {
      String plain = node.newPlace();
      String trusting = plain + "?tls=true&config=" + config;
      assertThatThrownBy(() -> open(plain, "")).hasMessageContaining("add ?tls=true");
      assertThatThrownBy(() -> open(plain + "?tls=true", ""))
          .hasMessageContainingAll("TLS with", "trust store");
      assertThatThrownBy(() -> open(trusting, ""))
          .hasMessageContaining("asks for a user and a password");
      assertThat(
              Throwables.getStackTraceAsString(
                  catchThrowable(() -> open(trusting + "&user=cassandra", "hunter2"))))
          .contains("did not accept the user and the password", Address.PASSWORD_VARIABLE)
          .doesNotContain("hunter2");
      try (Store store = open(trusting + "&user=cassandra", "cassandra")) {
        assertEquals(
            "k\n1\n",
            Stores.run(
                store,
                "CREATE COLUMN FAMILY t (KEY (k int)); INSERT INTO t VALUES (1); SELECT * FROM t"));
      }
    }
  }

  private static Store open(String place, String password) {
    return Store.on(
        CassandraEngine.open(
            Address.parse(place), Map.of(Address.PASSWORD_VARIABLE, password), /* create= */ true),
        StoreOptions.defaults());
  }
}
