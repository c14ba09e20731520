package dev.colonnade.internal.derive;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table of one input of a stage, whose records it shows as parts of rows. Immutable. */
final class InputTable {
  private static final Bytes SOME_MATCH = Bytes.copyOf(new byte[] {0});

  private final Stage.Input input;
  private final Layout layout;
  private final List<Expr> ownConditions;

  /** For each field of the input, its position in a record; null if the values are packed. */
  private final int @Nullable [] positions;

  /** {@code fields} are those of a source that the input has; a table of a stage has none. */
  InputTable(Stage.Input input, Layout layout, @Nullable List<Field> fields) {
    this.input = input;
    this.layout = layout;
    this.ownConditions = input.ownConditions();
    this.positions =
        fields == null
            ? null
            : fields.stream().map(Field::name).mapToInt(layout.schema()::indexOf).toArray();
  }

  Stage.Input input() {
    return input;
  }

  Layout layout() {
    return layout;
  }

  /** Returns the name of the field that a position of the row has, unless that is packed. */
  Optional<Name> nameAt(int position) {
    int field = position - input.offset();
    boolean isNamed =
        position < input.marker() && (positions != null || field < layout.identitySize());
    return isNamed
        ? Optional.of(layout.fields().get(positions == null ? field : positions[field]).name())
        : Optional.empty();
  }

  /** Returns whether all that is read of a record follows from its key. */
  boolean needsOnlyKeys() {
    return input.marker() - input.offset() == layout.identitySize()
        && layout.schema().identity().stream().noneMatch(each -> Types.hasSpellings(each.type()));
  }

  /** Returns a row that has the fields of just this input. */
  Fields rowOf(StoredRecord record) {
    int[] positions = this.positions;
    return positions == null
        ? new Packed(record)
        : position ->
            position == input.marker()
                ? markerOf(record)
                : record.get(positions[position - input.offset()]);
  }

  Fields rowOf(Cell cell) {
    return rowOf(new StoredRecord(layout, cell));
  }

  /** A key of no fields has no bytes, which in a marker would stand for no match. */
  private Bytes markerOf(StoredRecord record) {
    return input.kind() == JoinKind.SEMI || (input.fans() && record.cell().key().length == 0)
        ? SOME_MATCH
        : Bytes.copyOf(record.cell().key());
  }

  private final class Packed implements Fields {
    private final StoredRecord record;
    private @Nullable List<@Nullable Object> values;

    Packed(StoredRecord record) {
      this.record = record;
    }

    @Override
    public @Nullable Object get(int position) {
      int field = position - input.offset();
      if (position == input.marker()) {
        return markerOf(record);
      } else if (field < layout.identitySize()) {
        return record.get(field);
      } else if (values == null) {
        values = RowCodec.decodeAll(StateTable.stateOf(record.cell()));
      }
      return values.get(field - layout.identitySize());
    }
  }

  /** Returns false if a record is sure to be in no row. */
  boolean mayMatch(Fields row) {
    return mayMeet(ownConditions, row);
  }

  /** A condition that fails is left to the row that has the record, which is blamed for it. */
  static boolean mayMeet(List<Expr> conditions, Fields row) {
    try {
      return StageRows.meets(conditions, row);
    } catch (InvalidInputException e) {
      return true;
    }
  }

  /** Returns whether the change of a record can be one of some row. */
  boolean matters(@Nullable StoredRecord before, @Nullable StoredRecord after) {
    Fields was = before == null ? null : rowOf(before);
    Fields is = after == null ? null : rowOf(after);
    return (was == null || is == null || differ(was, is))
        && ((was != null && mayMatch(was)) || (is != null && mayMatch(is)));
  }

  private boolean differ(Fields was, Fields is) {
    // The last fields are the likeliest to.
    for (int position = input.marker() - 1; position >= input.offset(); position--) {
      if (!Objects.equals(was.get(position), is.get(position))) {
        return true;
      }
    }
    return false;
  }
}
