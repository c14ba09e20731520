package dev.colonnade.cassandra;

import colonnade.shaded.com.datastax.oss.driver.api.core.cql.Row;
import colonnade.shaded.com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.node.CassandraNode;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A {@link CassandraNode}, as the engine reaches it. */
final class LocalNode implements AutoCloseable {
  static final int TOMBSTONE_LIMIT = CassandraNode.TOMBSTONE_LIMIT;
  static final Path ROOT = CassandraNode.ROOT;

  private final CassandraNode server;

  /** {@code given} are the script's variables. */
  LocalNode(Map<String, String> given) {
    this(new CassandraNode(given));
  }

  private LocalNode(CassandraNode server) {
    this.server = server;
  }

  /** Returns the node that most tests use, which stops when they end. */
  static LocalNode shared() {
    return new LocalNode(CassandraNode.shared());
  }

  /** Returns a loopback port on which nothing listens. */
  static int freePort() {
    return CassandraNode.freePort();
  }

  @CanIgnoreReturnValue
  LocalNode awaitStart() {
    server.awaitStart();
    return this;
  }

  String log() {
    return server.log();
  }

  /** Returns the address of a keyspace that no test has used. */
  String newPlace() {
    return Address.SCHEME
        + server.address().getHostString()
        + ":"
        + server.address().getPort()
        + "/"
        + CassandraNode.newKeyspace();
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
  public void close() {
    server.close();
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
