package dev.colonnade;

import dev.colonnade.engine.Cell;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.records.StoredRecord;
import dev.colonnade.values.Tuple;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column as it was read: a name, a value and a timestamp. Immutable. */
public final class Column {
  private final StoredRecord record;

  /**
   * Where in the record the name starts: after the row key, or after the supercolumn's name too.
   */
  private final int nameStart;

  Column(StoredRecord record) {
    this(record, record.layout().keySize());
  }

  Column(StoredRecord record, int nameStart) {
    this.record = record;
    this.nameStart = nameStart;
  }

  /** Returns the key of the column's row. */
  public RowKey rowKey() {
    return new RowKey(record.rowKey());
  }

  /** Returns the name, as the winning write spelt it. Inside a supercolumn it is the name there. */
  public ColumnKey name() {
    return new ColumnKey(record.identity(nameStart, record.layout().identitySize()));
  }

  /** Returns the value, which is empty in a family with no VALUE. */
  public Tuple value() {
    return record.value();
  }

  /** Returns the time of the write, in microseconds since 1970. */
  public long timestamp() {
    return record.cell().timestamp();
  }

  /** Returns the first instant at which the column is gone, if it expires. */
  public Optional<Instant> expiresAt() {
    long second = record.cell().expiresAt();
    return second == Cell.NEVER ? Optional.empty() : Optional.of(Instant.ofEpochSecond(second));
  }

  /**
   * Returns the column as a Java record, whose components are named after any fields of the family:
   * key, name or value. Case and underscores are ignored, so {@code studentId} is {@code
   * student_id}.
   *
   * @throws InvalidInputException if a component matches no field, or cannot hold its value
   */
  public <T extends Record> T as(Class<T> type) {
    return RecordMapping.of(type, record.layout()).read(record.unshared());
  }

  /** Columns are equal if their names, values, timestamps and expiries are. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column that
        && timestamp() == that.timestamp()
        && expiresAt().equals(that.expiresAt())
        && name().equals(that.name())
        && value().equals(that.value());
  }

  @Override
  public int hashCode() {
    return Objects.hash(name(), value(), timestamp());
  }

  @Override
  public String toString() {
    return name() + " = " + value() + " @" + timestamp();
  }
}
