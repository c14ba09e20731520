package dev.colonnade.query;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Sums up one selector over a group of records. Nulls are skipped. */
final class Aggregate {
  private final Select.Output function;
  private final int field;
  private final @Nullable Comparator<Object> order;
  private long count;
  private @Nullable Object soFar;

  Aggregate(Select.Selector selector, FamilySchema layout) {
    this.function = selector.output();
    this.field = selector.field() == null ? -1 : layout.indexOf(selector.field().name());
    FieldType type = field < 0 ? FieldType.named("any") : layout.fields().get(field).type();
    Comparator<Object> natural = Numbers.orderOf(type);
    boolean adds = function == Select.Output.SUM || function == Select.Output.AVG;
    if (adds ? !type.kind().isNumeric() : function != Select.Output.COUNT && natural == null) {
      throw selector
          .place()
          .error(
              function
                  + " needs "
                  + (adds ? "numbers" : "values that have an order")
                  + ", and '"
                  + selector.field()
                  + "' is "
                  + type,
              null);
    }
    this.order = natural != null && function == Select.Output.MAX ? natural.reversed() : natural;
  }

  void add(StoredRecord record) {
    Object value = field < 0 ? record : record.get(field);
    if (value == null) {
      return;
    }
    count++;
    if (soFar == null) {
      soFar = function == Select.Output.SUM ? Numbers.sumOf((Number) value) : value;
    } else if (function == Select.Output.SUM || function == Select.Output.AVG) {
      soFar = Numbers.apply((Number) soFar, '+', (Number) value);
    } else if (function != Select.Output.COUNT && requireNonNull(order).compare(value, soFar) < 0) {
      soFar = value;
    }
  }

  /** Returns the result, which but for a count is null if there were no values; and starts anew. */
  @Nullable Object finish() {
    Object result = soFar;
    if (function == Select.Output.COUNT) {
      result = count;
    } else if (function == Select.Output.AVG && soFar != null) {
      result = Numbers.apply((Number) soFar, '/', count);
    }
    count = 0;
    soFar = null;
    return result;
  }
}
