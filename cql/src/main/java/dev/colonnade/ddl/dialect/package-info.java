/**
 * Reads the schema files of Cassandra, old and new, as statements of our own language; writes CQL.
 */
@NullMarked
package dev.colonnade.ddl.dialect;

import org.jspecify.annotations.NullMarked;
