package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;

import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds where one read goes on after a page. It may start early, but never late.
 *
 * @param after the values of some leading keys of the read's order in the last result of that page
 */
record Resumption(ReadNode plan, Layout layout, Selection read, List<@Nullable Object> after) {
  /** Returns what is left of the read, or null if nothing is. */
  @Nullable Selection rest() {
    Map<Name, Object> start = new HashMap<>();
    List<Name> fields = layout.schema().identityNames();
    for (int i = 0; i < read.equalities().size(); i++) {
      if (read.equalities().get(i).size() == 1) {
        start.put(fields.get(i), read.equalities().get(i).get(0));
      }
    }
    Map<Name, Object> steady = Map.copyOf(start);
    for (int i = plan.arrangement().rowPosition() == null ? 0 : 1; i < after.size(); i++) {
      SortKey key = plan.arrangement().order().get(i);
      Name field =
          plan.item()
              .fieldOf(key.expr())
              .filter(plan.table().identityNames()::contains)
              .orElse(null);
      Object last = after.get(i);
      if (field == null) {
        break;
      } else if (last != null && fields.contains(field) && !steady.containsKey(field)) {
        if (!comesNext(key, field, start)) {
          break;
        }
        start.put(field, last);
        continue;
      }
      // Either this read has one value of the field, or the page ended among the nulls, which come
      // last.
      int sign =
          fields.contains(field) && last == null
              ? -1
              : SortKey.compare(
                  List.of(key), Arrays.asList(steady.get(field)), Arrays.asList(last));
      if (sign < 0 && start.size() == steady.size()) {
        return null;
      } else if (sign != 0) {
        break;
      }
    }
    return from(start, steady);
  }

  /** Where a read has one record, the order may have its fields in any sequence and direction. */
  private boolean comesNext(SortKey key, Name field, Map<Name, Object> start) {
    int index = layout.schema().indexOf(field);
    boolean reversed = index < layout.keySize() ? read.rowsReversed() : read.namesReversed();
    return start.keySet().containsAll(layout.schema().identityNames().subList(0, index))
        && (key.direction() != layout.identityField(index).direction()) == reversed;
  }

  private Selection from(Map<Name, Object> start, Map<Name, Object> steady) {
    FamilySchema table = layout.schema();
    List<Object> values =
        table.identityNames().stream()
            .takeWhile(start::containsKey)
            .map(field -> requireNonNull(start.get(field)))
            .toList();
    int keySize = layout.keySize();
    boolean isOneRow = steady.keySet().containsAll(table.keyNames());
    byte[] row = layout.bytesOf(0, values.subList(0, Math.min(keySize, values.size())));
    // One span of keys can cut within a row only if the rows run the same way, and the time leads
    // if there are buckets.
    boolean cutsRow =
        values.size() > keySize
            && (isOneRow || read.rowsReversed() == read.namesReversed())
            && layout.bucketSource() < values.size()
            && table
                .identityNames()
                .subList(keySize, Math.max(keySize, layout.bucketSource()))
                .stream()
                .allMatch(steady::containsKey);
    byte[] prefix =
        !cutsRow
            ? row
            : Cut.join(
                Cut.join(
                    row,
                    layout.bucketSource() < 0
                        ? new byte[0]
                        : layout.bucketBytesOf(values.get(layout.bucketSource()))),
                layout.bytesOf(keySize, values.subList(keySize, values.size())));
    return read.within(
        (cutsRow ? read.namesReversed() : read.rowsReversed())
            ? new Span(Span.ALL.start(), Cut.after(prefix))
            : new Span(Cut.before(prefix), Span.ALL.end()));
  }
}
