package dev.colonnade.query.run;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.bind.BoundWrite;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Numbers;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.values.Field;
import dev.colonnade.values.Tuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What SET and IF do to each record, in one run of a write. Each assignment reads the record as it
 * was.
 */
public final class RecordEdit {
  private final BoundWrite write;
  private final Context inputs;
  private final RecordFields fields;
  private final long second;

  /** A time to live is counted from {@code second}. */
  public RecordEdit(BoundWrite write, Context inputs, long second) {
    this.write = write;
    this.inputs = inputs;
    this.fields = new RecordFields(write.target().family(), write.target().family());
    this.second = second;
  }

  /** Returns whether the conditions hold. Outside ON CONFLICT, {@code excluded} is not read. */
  public boolean appliesTo(StoredRecord stored, StoredRecord excluded) {
    Fields row = rowOf(stored, excluded);
    return Iterables.all(write.conditions(), condition -> condition.holds(row, inputs));
  }

  /** Returns the new value of {@code stored}. */
  public Tuple valueFor(StoredRecord stored, StoredRecord excluded) {
    Fields row = rowOf(stored, excluded);
    List<@Nullable Object> value = stored.copyOfValue();
    for (BoundWrite.Setter setter : write.setters()) {
      Field field = setter.field();
      value.set(
          setter.index(),
          setter
              .place()
              .check(
                  () ->
                      field.accept(
                          Numbers.narrowFor(field.type(), setter.value().evaluate(row, inputs)))));
    }
    return Tuple.copyOf(value);
  }

  private Fields rowOf(StoredRecord stored, StoredRecord excluded) {
    Fields own = fields.of(stored, second);
    Fields other = fields.of(excluded, second);
    int end = write.target().end();
    return position -> position < end ? own.get(position) : other.get(position - end);
  }
}
