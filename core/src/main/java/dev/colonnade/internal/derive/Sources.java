package dev.colonnade.internal.derive;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a view's SELECT reads: its tables, by their numbers, and the rows that they make. */
final class Sources {
  private final List<Expr> values;
  private final List<FromItem> items;
  private final List<Layout> layouts;
  private final List<RecordFields> fields = new ArrayList<>();
  private final List<Lookup> lookups = new ArrayList<>();

  /** For each, the filters that need none after it. */
  private final ListMultimap<Integer, Expr> filters;

  /** {@code layouts} are those of the tables of a {@link ViewTree}. */
  Sources(Rel.Project tree, List<Layout> layouts) {
    Rel.Project lowest =
        Iterables.getLast(Iterables.filter(tree.parts().toList(), Rel.Project.class));
    LookupChain chain = LookupChain.of(lowest.input()).orElseThrow();
    this.values = lowest.values();
    this.items = chain.sources().items();
    this.layouts = layouts;
    for (int i = 0; i < items.size(); i++) {
      FamilySchema table = layouts.get(i).schema();
      fields.add(new RecordFields(items.get(i).family().fieldNames(), table));
      if (i > 0) {
        Lookup join = chain.sources().joins().get(i - 1);
        lookups.add(
            new Lookup(
                table,
                join.fields(),
                join.identity(),
                join.condition(),
                join.offset(),
                join.outer()));
      }
    }
    this.filters =
        Multimaps.index(chain.where(), each -> each.positions().map(this::ownerOf).max().orElse(0));
  }

  /**
   * Returns what is taken of each row that passes. Without groups, that is the fields of a result.
   */
  List<Expr> values() {
    return values;
  }

  int size() {
    return layouts.size();
  }

  Layout layout(int source) {
    return layouts.get(source);
  }

  /** Returns how a source after the first is looked up. */
  Lookup lookup(int source) {
    return lookups.get(source - 1);
  }

  /** Returns the source that has a position of the row. */
  int ownerOf(int position) {
    return Iterables.indexOf(items, item -> item.holds(position));
  }

  /** Returns the name that a position of the row has in its source. */
  Name fieldAt(int position) {
    int source = ownerOf(position);
    return fields.get(source).nameOf(position - items.get(source).offset());
  }

  /** Returns a row that has the fields of just this source. */
  Fields rowOf(int source, StoredRecord record) {
    Fields own = fields.get(source).of(record, 0);
    int offset = items.get(source).offset();
    return offset == 0 ? own : position -> own.get(position - offset);
  }

  /** Returns whether a change of a record is one of anything that the SELECT reads. */
  boolean matters(int source, @Nullable StoredRecord before, @Nullable StoredRecord after) {
    if (before == null || after == null) {
      return true;
    }
    Fields was = rowOf(source, before);
    Fields is = rowOf(source, after);
    // The last fields are the likeliest to differ.
    for (int position = items.get(source).end() - RecordFields.EXTRA - 1;
        position >= items.get(source).offset();
        position--) {
      if (!Objects.equals(was.get(position), is.get(position))) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a row passes the filters that can be tried once it has this source. */
  boolean passes(int source, Fields row) {
    for (Expr filter : filters.get(source)) {
      if (!filter.holds(row, Context.NONE)) {
        return false;
      }
    }
    return true;
  }

  /** Says which records of the joined sources will be looked up for some of the first. */
  void expectParents(List<StoredRecord> records, Derivation.Output out) {
    List<Lookup.Finder> finders = finders(out.reader());
    List<Fields> rows = records.stream().map(record -> rowOf(0, record)).toList();
    try {
      for (int i = 1; i < size() && rows.size() > 1; i++) {
        Lookup.Finder finder = finders.get(i - 1);
        out.expect(
            layout(i).table(),
            rows.stream()
                .flatMap(row -> finder.keyOf(row, Context.NONE).stream())
                .map(layout(i)::keyOf)
                .toList());
        rows =
            i + 1 == size()
                ? List.of()
                : rows.stream()
                    .flatMap(row -> Stream.ofNullable(finder.join(row, Context.NONE)))
                    .toList();
      }
    } catch (InvalidInputException e) {
      // The record for which it fails is blamed when its turn comes.
    }
  }

  /** Starts to look up what records of the first source name. */
  List<Lookup.Finder> finders(RecordReader reader) {
    return IntStream.range(1, size())
        .mapToObj(i -> lookup(i).new Finder(layout(i), reader))
        .toList();
  }

  /** Returns the {@link #values} of a record of the first source, or null if it makes no row. */
  @Nullable List<@Nullable Object> valuesOf(StoredRecord record, List<Lookup.Finder> finders) {
    Fields row = rowOf(0, record);
    for (int i = 0; i < size(); i++) {
      row = i == 0 ? row : finders.get(i - 1).join(row, Context.NONE);
      if (row == null || !passes(i, row)) {
        return null;
      }
    }
    return evaluate(values, row);
  }

  static List<@Nullable Object> evaluate(List<Expr> exprs, Fields row) {
    List<@Nullable Object> values = new ArrayList<>(exprs.size());
    for (Expr each : exprs) {
      values.add(each.evaluate(row, Context.NONE));
    }
    return values;
  }
}
