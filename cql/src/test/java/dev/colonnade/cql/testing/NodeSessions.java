package dev.colonnade.cql.testing;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.colonnade.node.CassandraNode;
import java.time.Duration;

/** The driver's own sessions on the shared node. */
public final class NodeSessions {
  private NodeSessions() {}

  /** Opens one. With no schema to keep track of, it changes one far sooner. */
  public static CqlSession open() {
    return CqlSession.builder()
        .addContactPoint(CassandraNode.shared().address())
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

  /** Returns a keyspace as {@code diff} reads it from a cluster: empty if there is none. */
  public static String describe(CqlSession node, String keyspace) {
    if (node.execute("SELECT * FROM system_schema.keyspaces WHERE keyspace_name = ?", keyspace)
            .one()
        == null) {
      return "";
    }
    return node.execute("DESCRIBE KEYSPACE " + keyspace + " WITH INTERNALS").all().stream()
        .map(row -> row.getString("create_statement"))
        .collect(joining("\n"));
  }
}
