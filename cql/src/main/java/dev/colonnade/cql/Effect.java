package dev.colonnade.cql;

import java.util.List;

/** What a statement does, or would do. */
public sealed interface Effect {
  /** Returns whether the schema that the script means cannot be had after this statement. */
  default boolean spoilsSchema() {
    return this instanceof Failure || this instanceof Unknown;
  }

  /** It changes no keyspace or table. */
  record None() implements Effect {}

  /** It is a change of schema that cannot be made, or is no statement at all. */
  record Failure() implements Effect {}

  /** It is a change of schema that is not judged, and whose outcome is not known. */
  record Unknown() implements Effect {}

  /** It is not judged, and is not carried out. */
  record Ignored() implements Effect {}

  /** It is about a function, a role or the like, and the schema keeps only its text. */
  record Verbatim() implements Effect {}

  /** It is a write that a lenient checker does not read. */
  record Skipped(String verb) implements Effect {}

  /** It drops what does not exist. */
  record NothingDropped(CqlName name) implements Effect {}

  /** It names a table that no CQL has created. */
  record NoTable(CqlName name) implements Effect {}

  /** It selects a keyspace. */
  record Use(CqlName keyspace) implements Effect {}

  /** It creates a keyspace. */
  record KeyspaceCreated(CqlName keyspace) implements Effect {}

  /** It drops a keyspace. */
  record KeyspaceDropped(CqlName keyspace) implements Effect {}

  /** It creates a table or a view. */
  record Created(CqlTable table, boolean ifNotExists) implements Effect {}

  /** It would create a table or a view, had there not been {@code existing} already. */
  record Repeated(CqlTable existing, boolean differs) implements Effect {}

  /** It alters a table. */
  record Altered(CqlTable table) implements Effect {}

  /** It drops a table or a view. */
  record Dropped(CqlTable table) implements Effect {}

  /** It reads, in this way. */
  record Read(CqlSelect select, Access access) implements Effect {}

  /** It writes: once, or as many times as a batch has statements. */
  record Writes(List<CqlWrite> writes, boolean isBatch) implements Effect {}

  /** How a SELECT finds its rows. */
  enum Access {
    /** In the partitions that it names. */
    PARTITIONS,
    /**
     * By reading all the partitions, or a range of their tokens, and returning all that it reads.
     */
    SCAN,
    /** By asking an index on every node. */
    INDEX,
    /** By reading all the partitions, and discarding what fails its tests. */
    FILTERED_SCAN
  }
}
