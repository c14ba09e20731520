package dev.colonnade.cql;

import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.Source;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Fetches the schema of a running cluster. Implementations are found with {@link ServiceLoader}.
 */
public interface ClusterSchemas {
  /**
   * One keyspace of a cluster.
   *
   * @param statements what its server prints for DESCRIBE, which is nothing if it does not exist
   */
  record Description(String keyspace, Source statements) {}

  /** Returns whether a location is the address of a cluster of this kind. */
  boolean accepts(String location);

  /** Describes the keyspace that an address names, and writes nothing. */
  Description describe(String address);

  /** Returns the implementation on the class path for a location, if it is a cluster's address. */
  static Optional<ClusterSchemas> of(String location) {
    return Streams.stream(ServiceLoader.load(ClusterSchemas.class))
        .filter(each -> each.accepts(location))
        .findFirst();
  }
}
