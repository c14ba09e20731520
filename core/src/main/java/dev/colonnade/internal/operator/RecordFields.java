package dev.colonnade.internal.operator;

import dev.colonnade.engine.Cell;
import dev.colonnade.internal.codec.RecordValues;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;

/**
 * Shows stored records as rows of their family, whichever view they were read from: its fields,
 * then the record's timestamp and its time to live. Immutable.
 */
public final class RecordFields {
  /** How many values follow a family's fields. */
  public static final int EXTRA = 2;

  private final List<Name> fields;

  /** For each field of the family, its position in a record, or -1. */
  private final int[] positions;

  /** For the records of {@code table}. What they lack of {@code family} is null. */
  public RecordFields(FamilySchema family, FamilySchema table) {
    this(family.fieldNames(), table);
  }

  /** For rows that have just these fields of {@code table}. */
  public RecordFields(List<Name> fields, FamilySchema table) {
    this.fields = fields;
    this.positions =
        fields.stream().mapToInt(field -> table.has(field) ? table.indexOf(field) : -1).toArray();
  }

  /** Returns the name of the field at a position. */
  public Name nameOf(int position) {
    return fields.get(position);
  }

  /** Returns the row of a record that is read at {@code second}. */
  public Fields of(RecordValues record, long second) {
    return position -> {
      if (position < positions.length) {
        return positions[position] < 0 ? null : record.get(positions[position]);
      }

      if (position == positions.length) {
        return record.timestamp();
      }
      return record.expiresAt() == Cell.NEVER ? null : (Object) (record.expiresAt() - second);
    };
  }
}
