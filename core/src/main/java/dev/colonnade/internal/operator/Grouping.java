package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.collect.Streams;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.sort.ExternalSort;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes one row of each group of rows. That row has the aggregates, and the values of its first
 * member at the positions that are read afterwards.
 */
public final class Grouping {
  /** Roughly what the heap spends on a group, and on each of its aggregates. */
  private static final int OVERHEAD = 150;

  private final List<SortKey> keys;
  private final List<Aggregate> aggregates;
  private final List<Expr.Column> kept;
  private final Groups groups;
  private final HashKey hashKey;
  private final RowCodec codec;

  /**
   * Prepares it for any number of runs.
   *
   * @param keys with none, all the rows are one group, even if there are none
   * @param kept what is read afterwards, besides the aggregates
   */
  public Grouping(List<SortKey> keys, List<Aggregate> aggregates, List<Expr.Column> kept) {
    this.keys = keys;
    this.aggregates = aggregates;
    this.kept = kept;
    this.groups = new Groups(keys, aggregates, kept);
    this.hashKey = new HashKey(keys);
    this.codec =
        RowCodec.of(
            Streams.concat(
                kept.stream(),
                keys.stream().map(SortKey::expr),
                aggregates.stream().flatMap(Aggregate::expressions)));
  }

  /** Returns what the rows of a group share. */
  public List<SortKey> keys() {
    return keys;
  }

  /** Returns what it computes of each group. */
  public List<Aggregate> aggregates() {
    return aggregates;
  }

  /** Returns what it keeps of a group's first member. */
  public List<Expr.Column> kept() {
    return kept;
  }

  /** Groups rows whose groups come one after another. */
  public Iterator<Fields> ofAdjacent(Iterator<Fields> input, Workspace workspace) {
    PeekingIterator<Fields> rows = Iterators.peekingIterator(input);

    return new AbstractIterator<>() {
      private boolean owesOne = keys.isEmpty();

      @Override
      protected @Nullable Fields computeNext() {
        if (!rows.hasNext() && !owesOne) {
          return endOfData();
        }
        owesOne = false;
        Fields first = rows.hasNext() ? rows.peek() : Fields.NONE;
        List<@Nullable Object> key = SortKey.valuesOf(keys, first, workspace);
        Groups.Group group = groups.new Group(first, workspace);
        while (rows.hasNext()
            && (keys.isEmpty()
                || SortKey.compare(keys, key, SortKey.valuesOf(keys, rows.peek(), workspace))
                    == 0)) {
          group.add(rows.next());
        }
        return group.finish();
      }
    };
  }

  /**
   * Groups rows that come in any order, and gives the groups in that of their keys. As many groups
   * as fit are summed up in memory, and the rows of the others are sorted.
   */
  public Iterator<Fields> ofScattered(Iterator<Fields> input, Workspace workspace) {
    return Iterators.concat(
        Iterators.transform(Iterators.singletonIterator(input), rows -> gather(rows, workspace)));
  }

  private Iterator<Fields> gather(Iterator<Fields> rows, Workspace workspace) {
    Map<Object, Groups.Group> inMemory = new HashMap<>();
    Workspace.Allowance allowance = workspace.newAllowance();
    boolean hasRoom = aggregates.stream().noneMatch(Aggregate::sorts);
    ExternalSort others = null;
    while (rows.hasNext()) {
      Fields row = rows.next();
      Object key = hashKey.of(row, workspace);
      Groups.Group group = inMemory.get(key);
      if (group == null && hasRoom) {
        hasRoom =
            allowance.reserve(
                2 * codec.copy(row).heapBytes() + (long) OVERHEAD * (1 + aggregates.size()));
        if (hasRoom) {
          group = groups.new Group(row, workspace);
          inMemory.put(key, group);
        }
      }
      if (group != null) {
        group.add(row);
      } else {
        others = others != null ? others : workspace.newSort(1);
        others.add(SortKey.encode(keys, SortKey.valuesOf(keys, row, workspace)), codec.encode(row));
      }
    }
    Iterator<Fields> held =
        Iterators.transform(
            inMemory.values().stream()
                .map(
                    group ->
                        Map.entry(
                            SortKey.encode(keys, SortKey.valuesOf(keys, group.kept(), workspace)),
                            group))
                .sorted(Map.Entry.comparingByKey(Arrays::compareUnsigned))
                .toList()
                .iterator(),
            each -> each.getValue().finish());
    if (others == null) {
      return held;
    }
    Iterator<Fields> spilled =
        ofAdjacent(
            Iterators.transform(others.sorted(), each -> codec.decode(each.payload())), workspace);
    return Iterators.mergeSorted(
        List.of(held, spilled),
        (a, b) ->
            SortKey.compare(
                keys, SortKey.valuesOf(keys, a, workspace), SortKey.valuesOf(keys, b, workspace)));
  }
}
