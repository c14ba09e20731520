package dev.colonnade.internal.operator;

import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row to the one record that it names.
 *
 * @param fields those of the record that the joined row has
 * @param identity gives each identity field of the record
 * @param condition what else must hold of the two, if anything
 * @param offset where the record's values start in the joined row
 * @param outer whether a row that finds none is kept, with nulls
 */
public record Lookup(
    FamilySchema table,
    List<Name> fields,
    List<Expr> identity,
    @Nullable Expr condition,
    int offset,
    boolean outer) {
  private static final int REMEMBERED = 1024;
  private static final int LARGEST_REMEMBERED = 4096;

  /**
   * A page of results names the same records again and again. A long join would only evict them.
   */
  private static final int HOT_READS = 128;

  /** Joins rows one at a time, while the table does not change. Not thread-safe. */
  public final class Finder {
    private final Layout layout;
    private final RecordReader reader;

    private final RecordFields shown = new RecordFields(fields, table);
    private final List<ValueOrder> orders =
        table.identity().stream().map(field -> new ValueOrder(field.type())).toList();
    private final Map<List<Object>, Optional<StoredRecord>> recent = new HashMap<>();
    private long reads;

    /** {@code layout} is that of the table. */
    public Finder(Layout layout, RecordReader reader) {
      this.layout = layout;
      this.reader = reader;
    }

    /** Returns the joined row, or null if there is none. */
    public @Nullable Fields join(Fields row, Context context) {
      List<Object> key = ValueOrder.keyOf(identity, orders, row, context);
      StoredRecord record = key == null ? null : find(key).orElse(null);
      Fields both = record == null ? null : beside(row, shown.of(record, reader.second()));
      boolean matches = both != null && (condition == null || condition.holds(both, context));
      return matches ? both : outer ? beside(row, Fields.NONE) : null;
    }

    private Optional<StoredRecord> find(List<Object> key) {
      Optional<StoredRecord> found = recent.get(key);
      if (found == null) {
        found = Optional.ofNullable(reader.find(layout, key, /* isHot= */ reads++ < HOT_READS));
        if (recent.size() == REMEMBERED) {
          recent.clear();
        }
        if (found.filter(record -> record.cell().payload().length > LARGEST_REMEMBERED).isEmpty()) {
          recent.put(key, found);
        }
      }
      return found;
    }
  }

  private Fields beside(Fields left, Fields right) {
    int end = offset + fields.size() + RecordFields.EXTRA;
    return position ->
        position < offset || position >= end ? left.get(position) : right.get(position - offset);
  }
}
