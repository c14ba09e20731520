package dev.colonnade;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.RecordMapping;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.transaction.RecordWriter;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one row. Immutable. A {@link Row} writes at once, and the writer that a {@link Batch}
 * gives writes when the batch is committed.
 */
public sealed class RowWriter permits Row {
  private final RowAddress row;
  private final WriteOptions options;
  private final @Nullable Batch batch;

  RowWriter(RowAddress row, WriteOptions options, @Nullable Batch batch) {
    this.row = row;
    this.options = options;
    this.batch = batch;
  }

  /**
   * Returns a writer whose writes and deletes have this timestamp, in microseconds since 1970. The
   * greater timestamp wins, whatever the order of arrival. A family with views refuses it.
   */
  public final RowWriter withTimestamp(long micros) {
    return new RowWriter(row, new WriteOptions(micros, options.ttl()), batch);
  }

  /**
   * Returns a writer whose columns expire after {@code ttl}, in whole seconds; or never, if zero.
   */
  public final RowWriter withTtl(Duration ttl) {
    long seconds = ttl.isNegative() ? ttl.toSeconds() : ttl.plusNanos(999_999_999).toSeconds();
    return new RowWriter(
        row, new WriteOptions(options.timestamp(), FamilySchema.checkTtl(seconds)), batch);
  }

  /** Writes a column, replacing the whole of any value that it had. */
  public final void put(ColumnKey name, Tuple value) {
    submit(
        (writer, layout) ->
            writer.put(layout, layout.encode(row.identityOf(name), value, 0), options));
  }

  /** Writes a column that has no value. */
  public final void put(ColumnKey name) {
    put(name, Tuple.empty());
  }

  /** Writes the one column of a row in a family that has no COLUMN. */
  public final void put(Tuple value) {
    put(ColumnKey.of(), value);
  }

  /**
   * Writes a Java record that has the name and value fields: see {@link Column#as}. Any key fields
   * in it must be this row's.
   */
  public final void put(Record record) {
    RecordMapping.Components components = RecordMapping.Components.of(record);
    submit((writer, layout) -> writer.put(layout, encode(components, layout), options));
  }

  private EncodedRecord encode(RecordMapping.Components components, Layout layout) {
    List<@Nullable Object> flat = components.flatten(layout);
    for (int i = 0; i < row.key().size(); i++) {
      if (flat.get(i) == TupleFormat.OMITTED) {
        flat.set(i, row.key().get(i));
      }
    }
    EncodedRecord encoded = layout.encode(flat, 0);
    StoredRecord record = encoded.toRecord(layout);
    if (!record.startsWith(row.prefix(row.layout()))) {
      throw new InvalidInputException(
          "record " + layout.describe(record.identity()) + " belongs in another row than " + row,
          "Family.put finds a record's row");
    }
    return encoded;
  }

  /**
   * Changes a column's value atomically. It keeps its expiry. {@code change} runs while other
   * writes wait, so it should be quick, and must not write. On a cluster it may run more than once.
   *
   * @throws InvalidInputException if there is no such column
   */
  public final void update(ColumnKey name, UnaryOperator<Tuple> change) {
    if (!options.equals(WriteOptions.DEFAULTS)) {
      throw new InvalidInputException("an update takes no timestamp and keeps the column's expiry");
    }
    submit(
        (writer, layout) -> {
          StoredRecord old = writer.require(layout, row.identityOf(name));
          writer.update(
              old,
              requireNonNull(
                  change.apply(old.value()), "an update gives a value; delete removes a column"));
        });
  }

  /** Deletes a column, if it is there. */
  public final void delete(ColumnKey name) {
    submit(
        (writer, layout) ->
            writer.delete(layout, Selection.startingWith(row.identityOf(name)), options));
  }

  /** Deletes a range of columns: {@code Slice.startingWith(name)} for a supercolumn. */
  public final void delete(Slice range) {
    if (range.maxCount() != Long.MAX_VALUE) {
      throw new InvalidInputException("a delete takes a range with no limit");
    }
    submit(
        row.records()::write,
        (writer, layout) -> writer.delete(layout, range.of(row.selection()), options));
  }

  /** Deletes the whole row. */
  public final void delete() {
    delete(Slice.all());
  }

  final RowAddress address() {
    return row;
  }

  private void submit(BiConsumer<RecordWriter, Layout> write) {
    submit(row.records()::write, write);
  }

  private void submit(
      Consumer<Function<RecordWriter, RowWriter>> atOnce, BiConsumer<RecordWriter, Layout> write) {
    Consumer<RecordWriter> step =
        writer -> write.accept(writer, writer.layout(row.family().name()));
    if (batch != null) {
      batch.add(step);
    } else {
      atOnce.accept(
          writer -> {
            step.accept(writer);
            return this;
          });
    }
  }
}
