package dev.colonnade.internal.codec;

import com.google.common.collect.ImmutableList;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cell seen as a flat record, each field of which is decoded when first asked for. Not
 * thread-safe.
 */
public final class StoredRecord implements RecordValues {
  private final Layout layout;
  private final Cell cell;
  private @Nullable List<Object> identity;
  private @Nullable Object @Nullable [] decoded;
  private @Nullable IntFunction<@Nullable Object> values;

  /** Reads nothing yet. */
  public StoredRecord(Layout layout, Cell cell) {
    this.layout = layout;
    this.cell = cell;
  }

  /** Returns the layout of the family or view. */
  public Layout layout() {
    return layout;
  }

  /** Returns the cell, with its timestamp and expiry. */
  public Cell cell() {
    return cell;
  }

  @Override
  public long timestamp() {
    return cell.timestamp();
  }

  @Override
  public long expiresAt() {
    return cell.expiresAt();
  }

  @Override
  public @Nullable Object get(int field) {
    if (decoded == null) {
      decoded = new Object[layout.fields().size()];
    }
    Object value = decoded[field];
    if (value == null) {
      value = decode(field);
      decoded[field] = value;
    }
    return value;
  }

  private @Nullable Object decode(int field) {
    int index = field - layout.identitySize();
    if (index < 0) {
      return identity != null ? identity.get(field) : layout.decode(cell, field);
    }
    TupleFormat format = layout.schema().format();
    if (index == format.fields().size()) {
      List<@Nullable Object> all = value().toList();
      return index < all.size() ? all.subList(index, all.size()) : null;
    }
    if (values == null) {
      values = layout.valuesOf(cell);
    }
    return values.apply(index);
  }

  /** Returns the fields of the row key, then of the column name. */
  public List<Object> identity() {
    if (identity == null) {
      identity = identity(0, layout.identitySize());
    }
    return identity;
  }

  /** Decodes the identity fields from {@code from} to just before {@code to}. Thread-safe. */
  public List<Object> identity(int from, int to) {
    return List.of(layout.decode(cell, from, to));
  }

  /** Returns the fields of the row key, then the start of its bucket if it has one. Thread-safe. */
  public List<Object> rowKey() {
    List<Object> fields = identity(0, layout.keySize());
    Bucket bucket = layout.schema().bucket();
    if (bucket == null) {
      return fields;
    }
    Object time = identity(layout.bucketSource(), layout.bucketSource() + 1).get(0);
    return ImmutableList.builder().addAll(fields).add(bucket.startOf(time)).build();
  }

  /**
   * Returns the fields of the value in a list that can be changed. Those that were left out are
   * nulls, so that they do not take their defaults.
   */
  public List<@Nullable Object> copyOfValue() {
    List<@Nullable Object> copy = new ArrayList<>(value().toList());
    copy.addAll(
        Collections.nCopies(
            Math.max(0, layout.schema().format().fields().size() - copy.size()), null));
    return copy;
  }

  /**
   * Returns its cell in a layout of the same fields, as a write of all of them would store it now.
   */
  public Cell cellIn(Layout other) {
    return other
        .encodeAccepted(identity(), Tuple.copyOf(copyOfValue()))
        .toCell(cell.timestamp(), cell.expiresAt());
  }

  /** Returns the value. Thread-safe. */
  public Tuple value() {
    return layout.valueOf(cell);
  }

  /** Returns the order bytes of the first {@code count} fields: see {@link Layout#prefixOf}. */
  public byte[] prefix(int count) {
    return layout.prefixOf(cell.key(), count);
  }

  /** As {@link #prefix}, but the fields of the row key alone stand for all their buckets. */
  public byte[] groupPrefix(int count) {
    return count == layout.keySize() ? layout.rowFieldsOf(cell.key()) : prefix(count);
  }

  /** Returns whether this record's key starts with {@code prefix}. */
  public boolean startsWith(byte[] prefix) {
    return Cut.startsWith(cell.key(), prefix);
  }
}
