package dev.colonnade.cql;

import dev.colonnade.ddl.source.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT, UPDATE or DELETE, and the table as it was when the statement came.
 *
 * @param where for an INSERT, the values of its key columns
 * @param conditions those of an IF
 * @param isConditional whether it has an IF of any form
 */
public record CqlWrite(
    Verb verb,
    CqlTable table,
    List<Change> changes,
    List<Relation> where,
    List<Relation> conditions,
    boolean isConditional,
    @Nullable Term ttl,
    @Nullable Term timestamp,
    Place place) {

  /** The statements that write. */
  public enum Verb {
    INSERT,
    UPDATE,
    DELETE
  }

  /** What is done to a column, an element or a field. */
  public enum Action {
    SET,
    ADD,
    PREPEND,
    REMOVE,
    DELETE
  }

  /** One thing that a statement does outside the key. A DELETE has no value. */
  public record Change(Term target, Action action, @Nullable Term value) {
    /** Returns the column that it changes. */
    public CqlName column() {
      return target.columns().findFirst().orElseThrow();
    }
  }

  /** Returns the relations on the partition key, in the order of its columns. */
  public List<Relation> partition() {
    return table.partitionKey().stream()
        .flatMap(
            column -> where.stream().filter(relation -> relation.columns().contains(column.name())))
        .toList();
  }
}
