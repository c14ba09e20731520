/**
 * CQL on its own terms: its names, types and tables, and what Cassandra 5 says to a statement.
 * Start at {@link dev.colonnade.ddl.cql.CqlChecker}.
 */
@NullMarked
package dev.colonnade.ddl.cql;

import org.jspecify.annotations.NullMarked;
