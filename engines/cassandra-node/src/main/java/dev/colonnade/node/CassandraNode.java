package dev.colonnade.node;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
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
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A real Cassandra server on loopback, in a process of its own, started by the script that users
 * have. It stops when this JVM does, at the latest. Thread-safe.
 */
public final class CassandraNode implements AutoCloseable {
  /** That of the shared node: low, so that a test can reach it. The server's own is 100,000. */
  public static final int TOMBSTONE_LIMIT = 5000;

  /** The root of the repository, which Maven gives to every test. */
  public static final Path ROOT = Path.of(System.getProperty("colonnade.root"));

  private static final AtomicInteger KEYSPACES = new AtomicInteger();
  private static final Supplier<CassandraNode> SHARED =
      Suppliers.memoize(
          () ->
              new CassandraNode(
                      Map.of(
                          "NODE_YAML",
                          "materialized_views_enabled: true\ntombstone_failure_threshold: "
                              + TOMBSTONE_LIMIT))
                  .awaitStart());

  private final InetSocketAddress address;
  private final Path directory;
  private final Process process;

  /** Starts a node, and does not wait for it. {@code given} are the script's variables. */
  public CassandraNode(Map<String, String> given) {
    Map<String, String> settings = new HashMap<>();
    settings.put("NODE_ADDRESS", "127.0.0.1");
    settings.put("NODE_PORT", "" + freePort());
    settings.put("NODE_STORAGE_PORT", "" + freePort());
    settings.put("JAVA_HOME", System.getProperty("java.home"));
    // Faster schema changes and logins, for a node that is never restarted.
    settings.put(
        "NODE_JAVA_OPTS",
        "-Dcassandra.unsafesystem=true -Dcassandra.test.flush_local_schema_changes=false"
            + " -Dcassandra.auth_bcrypt_gensalt_log2_rounds=4");
    settings.putAll(given);
    address =
        new InetSocketAddress(
            settings.get("NODE_ADDRESS"),
            Integer.parseInt(requireNonNull(settings.get("NODE_PORT"))));
    try {
      directory = Files.createTempDirectory("colonnade-node");
      ProcessBuilder script =
          new ProcessBuilder(
              "sh", ROOT.resolve("engines/cassandra-node/run").toString(), directory.toString());
      script.environment().putAll(settings);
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

  /** Returns the node that the tests of this JVM share, which the first call starts. */
  public static CassandraNode shared() {
    return SHARED.get();
  }

  /** Returns a loopback port on which nothing listens. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the name of a keyspace that no test has used. */
  public static String newKeyspace() {
    return "store" + KEYSPACES.incrementAndGet();
  }

  /**
   * Returns this node once it takes clients.
   *
   * @throws IllegalStateException with its log, if it stops or takes over three minutes
   */
  @CanIgnoreReturnValue
  public CassandraNode awaitStart() {
    for (int waited = 0; !isListening(); waited++) {
      if (!process.isAlive() || waited == 1800) {
        throw new IllegalStateException("Cassandra did not start:\n" + log());
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    return this;
  }

  private boolean isListening() {
    if (!log().contains("Starting listening for CQL clients")) {
      return false;
    }
    try (Socket socket = new Socket(address.getAddress(), address.getPort())) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns where it takes clients. Its datacenter is {@code datacenter1}. */
  public InetSocketAddress address() {
    return address;
  }

  /** Returns what it has logged so far. */
  public String log() {
    try {
      return Files.readString(directory.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
}
