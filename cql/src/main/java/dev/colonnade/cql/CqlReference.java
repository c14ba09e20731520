package dev.colonnade.cql;

import org.jspecify.annotations.Nullable;

/** The name of a table, type, index or function, as it was written. */
record CqlReference(@Nullable CqlName keyspace, CqlName name) {}
