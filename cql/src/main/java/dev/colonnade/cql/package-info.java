/**
 * CQL on its own terms: its names, types and tables, and what Cassandra 5 says to a statement.
 * Start at {@link dev.colonnade.cql.CqlChecker}.
 */
@NullMarked
package dev.colonnade.cql;

import org.jspecify.annotations.NullMarked;
