package dev.colonnade;

import dev.colonnade.engine.Cell;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.RecordMapping;
import dev.colonnade.values.Tuple;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column as it was read: a name, a value and a timestamp. Immutable. */
public final class Column {
  private final Layout layout;
  private final RowKey rowKey;
  private final ColumnKey wholeName;
  private final Tuple value;
  private final long timestamp;
  private final long expiresAt;

  /** How many components of the whole name are those of a supercolumn that this was read inside. */
  private final int outer;

  Column(Layout layout, RowKey rowKey, ColumnKey wholeName, int outer, Tuple value, Cell cell) {
    this.layout = layout;
    this.rowKey = rowKey;
    this.wholeName = wholeName;
    this.outer = outer;
    this.value = value;
    this.timestamp = cell.timestamp();
    this.expiresAt = cell.expiresAt();
  }

  /** Returns the key of the column's row. */
  public RowKey rowKey() {
    return rowKey;
  }

  /** Returns the name, as the winning write spelt it. Inside a supercolumn it is the name there. */
  public ColumnKey name() {
    return outer == 0
        ? wholeName
        : new ColumnKey(wholeName.components().stream().skip(outer).toArray());
  }

  /** Returns the value, which is empty in a family with no VALUE. */
  public Tuple value() {
    return value;
  }

  /** Returns the time of the write, in microseconds since 1970. */
  public long timestamp() {
    return timestamp;
  }

  /** Returns the first instant at which the column is gone, if it expires. */
  public Optional<Instant> expiresAt() {
    return expiresAt == Cell.NEVER
        ? Optional.empty()
        : Optional.of(Instant.ofEpochSecond(expiresAt));
  }

  /**
   * Returns the column as a Java record, whose components are named after any fields of the family:
   * key, name or value. Case and underscores are ignored, so {@code studentId} is {@code
   * student_id}.
   *
   * @throws InvalidInputException if a component matches no field, or cannot hold its value
   */
  public <T extends Record> T as(Class<T> type) {
    return RecordMapping.of(type, layout).read(this::field);
  }

  private @Nullable Object field(int position) {
    if (position < layout.keySize()) {
      return rowKey.get(position);
    }
    return position < layout.identitySize()
        ? wholeName.get(position - layout.keySize())
        : value.get(position - layout.identitySize());
  }

  /** Columns are equal if their names, values, timestamps and expiries are. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column that
        && timestamp == that.timestamp
        && expiresAt == that.expiresAt
        && name().equals(that.name())
        && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name(), value, timestamp);
  }

  @Override
  public String toString() {
    return name() + " = " + value + " @" + timestamp;
  }
}
