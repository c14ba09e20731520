package dev.colonnade.cassandra;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A real Cassandra server on loopback, started by the script that users have. */
final class LocalNode implements AutoCloseable {
  /** Low, so that a test can reach it; the server's own is 100,000. */
  static final int TOMBSTONE_LIMIT = 5000;

  static final Path ROOT = Path.of(System.getProperty("colonnade.root"));

  private static final AtomicInteger KEYSPACES = new AtomicInteger();
  private static final Supplier<LocalNode> SHARED =
      Suppliers.memoize(
          () ->
              new LocalNode(
                      Map.of(
                          "NODE_YAML",
                          "materialized_views_enabled: true\ntombstone_failure_threshold: "
                              + TOMBSTONE_LIMIT))
                  .awaitStart());

  private final Map<String, String> settings = new HashMap<>();
  private final Path directory;
  private final Process process;

  /** {@code given} are the script's variables. */
  LocalNode(Map<String, String> given) {
    settings.putAll(
        Map.of(
            "NODE_ADDRESS",
            "127.0.0.1",
            "NODE_PORT",
            "" + freePort(),
            "NODE_STORAGE_PORT",
            "" + freePort()));
    settings.putAll(given);
    // Faster schema changes and logins, for a node that is never restarted.
    settings.put(
        "NODE_JAVA_OPTS",
        "-Dcassandra.test.flush_local_schema_changes=false"
            + " -Dcassandra.auth_bcrypt_gensalt_log2_rounds=4");
    try {
      directory = Files.createTempDirectory("colonnade-node");
      ProcessBuilder script =
          new ProcessBuilder(
              "sh", ROOT.resolve("engines/cassandra-node/run").toString(), directory.toString());
      script.environment().putAll(settings);
      script.environment().put("JAVA_HOME", System.getProperty("java.home"));
      process =
          script
              .redirectErrorStream(true)
              .redirectOutput(directory.resolve("log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Returns the node that most tests use, which stops when they end. */
  static LocalNode shared() {
    return SHARED.get();
  }

  /** Returns a loopback port on which nothing listens. */
  static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @CanIgnoreReturnValue
  LocalNode awaitStart() {
    for (int waited = 0; !isListening(); waited++) {
      assertTrue(process.isAlive() && waited < 1800, () -> "Cassandra did not start:\n" + log());
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    return this;
  }

  private boolean isListening() {
    if (!log().contains("Starting listening for CQL clients")) {
      return false;
    }
    try (Socket socket =
        new Socket(settings.get("NODE_ADDRESS"), Integer.parseInt(settings.get("NODE_PORT")))) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  String log() {
    try {
      return Files.readString(directory.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the address of a keyspace that no test has used. */
  String newPlace() {
    return Address.SCHEME
        + settings.get("NODE_ADDRESS")
        + ":"
        + settings.get("NODE_PORT")
        + "/store"
        + KEYSPACES.incrementAndGet();
  }

  static Cluster connect(String place) {
    Address address = Address.parse(place);
    return new Cluster(address, new DriverSettings(address, Map.of()));
  }

  @CanIgnoreReturnValue
  static List<Row> cql(Cluster cluster, String statement) {
    return ImmutableList.copyOf(
        cluster.rows(SimpleStatement.newInstance(statement), Cluster.Purpose.BOOKKEEPING));
  }

  /** Kills the server without warning, and removes its data. */
  @Override
  public synchronized void close() {
    process.destroyForcibly().onExit().join();
    try {
      if (Files.exists(directory)) {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the driver's own session. With no schema to keep track of, it changes one far sooner.
   */
  static CqlSession connectWithoutMetadata(Address address) {
    return CqlSession.builder()
        .addContactPoint(
            new InetSocketAddress(
                address.nodes().get(0).getHost(), address.nodes().get(0).getPort()))
        .withLocalDatacenter("datacenter1")
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build())
        .build();
  }
}
