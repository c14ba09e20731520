package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.MergeCursor;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches of left rows that come in the order of a family's key, by one scan of it.
 *
 * @param prefix gives the leading identity fields of the matches
 * @param rest what else must hold of them
 */
public record KeyMerge(FromItem item, List<Expr> prefix, @Nullable Expr rest) {
  /** Returns null unless the conditions give the whole row key with {@code =}. */
  public static @Nullable KeyMerge of(Where where) {
    FamilySchema family = where.item().named();
    List<Expr> prefix = new ArrayList<>();
    List<Expr> rest = new ArrayList<>(where.conditions());
    for (Name field : family.identityNames()) {
      FieldTest test = where.find(field, FieldTest.Form.EQUAL).orElse(null);
      if (test == null) {
        break;
      }
      prefix.add(test.values().get(0));
      rest.remove(test.condition());
    }
    return (prefix.size() < family.key().size()
            || family.bucket() != null
            || !family.equals(where.item().family()))
        ? null
        : new KeyMerge(where.item(), prefix, rest.isEmpty() ? null : FilterNode.allOf(rest));
  }

  /** The scan of one run. */
  final class Scanning {
    private final Layout layout;
    private final MergeCursor cursor;
    private final RecordFields fields = new RecordFields(item.family(), item.family());
    private final List<ValueOrder> orders =
        item.family().identity().stream().map(field -> new ValueOrder(field.type())).toList();
    private final long second;
    private final boolean hasTwoZeros;

    Scanning(Execution run) {
      this.layout = run.catalog().layout(item.family().name());
      this.cursor = new MergeCursor(run.reader(), layout, prefix.size());
      this.second = run.reader().second();
      this.hasTwoZeros = IntStream.range(0, prefix.size()).anyMatch(layout::hasTwoZeros);
    }

    /**
     * Returns the matches of the left row of {@code scope}, or null if they must be read by key.
     */
    @Nullable Iterator<Fields> find(Workspace scope) {
      List<Object> key = ValueOrder.keyOf(prefix, orders, Fields.NONE, scope);
      if (key == null || hasTwoZeros) {
        return null;
      }
      List<StoredRecord> records = cursor.under(layout.bytesOf(0, key));
      if (records == null) {
        return null;
      }
      Iterator<Fields> rows =
          Iterators.transform(
              records.iterator(), record -> Scan.rowOf(fields, item.offset(), record, second));
      return rest == null
          ? rows
          : Iterators.filter(rows, row -> requireNonNull(rest).holds(row, scope));
    }
  }
}
