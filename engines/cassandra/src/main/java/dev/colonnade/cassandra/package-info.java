/**
 * The store on an Apache Cassandra cluster, at {@code cassandra://host:port/keyspace}. Its tables
 * and its leases are described in docs/cassandra.md.
 */
@NullMarked
package dev.colonnade.cassandra;

import org.jspecify.annotations.NullMarked;
