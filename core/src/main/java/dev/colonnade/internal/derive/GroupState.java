package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Total;
import dev.colonnade.internal.stage.GroupPlan;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one group. It depends only on the rows that the group has now. Not thread-safe.
 */
final class GroupState {
  private final GroupPlan groups;
  private long rows;

  /** For each shared value, how many rows spell it in each way, as 1.0 and 1.00 do. */
  private final List<Map<@Nullable Object, Long>> shared = new ArrayList<>();

  /** Each aggregate has either a total or an extreme. */
  private final @Nullable Total[] totals;

  private final @Nullable Object[] extremes;

  /** Reads what {@link #toBytes} wrote; with null, starts an empty group. */
  GroupState(GroupPlan groups, byte @Nullable [] stored) {
    int size = groups.aggregates().size();
    this.groups = groups;
    this.totals = new Total[size];
    this.extremes = new Object[size];
    Iterator<@Nullable Object> in = stored == null ? null : RowCodec.decodeAll(stored).iterator();
    rows = countIn(in);
    for (int i = 0; i < groups.shared(); i++) {
      Map<@Nullable Object, Long> spellings = new HashMap<>(4);
      for (long left = rows; left > 0; ) {
        long count = countIn(in);
        spellings.put(requireNonNull(in).next(), count);
        left -= count;
      }
      shared.add(spellings);
    }
    for (int i = 0; i < size; i++) {
      Aggregate aggregate = groups.aggregates().get(i);
      Total total = aggregate.isExtreme() ? null : aggregate.newTotal();
      totals[i] = total;
      if (in != null && total != null) {
        total.read(in);
      } else if (in != null) {
        extremes[i] = in.next();
      }
    }
  }

  private static long countIn(@Nullable Iterator<@Nullable Object> in) {
    return in == null ? 0 : (Long) requireNonNull(in.next());
  }

  /** Returns its stored form, or null if it has no rows. */
  byte @Nullable [] toBytes() {
    if (rows == 0) {
      return null;
    }
    List<@Nullable Object> out = new ArrayList<>();
    out.add(rows);
    for (Map<@Nullable Object, Long> spellings : shared) {
      for (Object spelling : inOrder(spellings)) {
        out.add(spellings.get(spelling));
        out.add(spelling);
      }
    }
    for (int i = 0; i < totals.length; i++) {
      if (totals[i] != null) {
        totals[i].write(out);
      } else {
        out.add(extremes[i]);
      }
    }
    return RowCodec.encode(out);
  }

  /** The first is the one that {@link Types#plainer} picks. */
  private static List<@Nullable Object> inOrder(Map<@Nullable Object, Long> spellings) {
    List<@Nullable Object> all = new ArrayList<>(spellings.keySet());
    all.sort(Comparator.nullsLast(Comparator.comparing(Values::toText)));
    return all;
  }

  /** Takes in the values of a row, or with a {@code sign} of -1 takes them out. */
  void change(List<@Nullable Object> values, int sign) {
    rows += sign;
    for (int i = 0; i < shared.size(); i++) {
      shared.get(i).merge(values.get(i), (long) sign, (a, b) -> a + b == 0 ? null : a + b);
    }
    for (int i = 0; i < totals.length; i++) {
      Aggregate aggregate = groups.aggregates().get(i);
      Object value =
          aggregate.argument() == null
              ? values
              : aggregate.argument().evaluate(values::get, Context.NONE);
      if (value != null && !GroupInputs.keeps(aggregate)) {
        requireNonNull(totals[i]).change(value, sign);
      }
    }
  }

  /** Returns false if rows were taken out that it never had. */
  boolean isSound() {
    return rows >= 0
        && Iterables.all(shared, each -> Iterables.all(each.values(), count -> count > 0));
  }

  boolean isEmpty() {
    return rows == 0;
  }

  /** Counts a distinct value in, with 1, or out, with -1. */
  void count(int aggregate, Object value, int by) {
    requireNonNull(totals[aggregate]).change(value, by);
  }

  @Nullable Object extreme(int aggregate) {
    return extremes[aggregate];
  }

  void setExtreme(int aggregate, @Nullable Object value) {
    extremes[aggregate] = value;
  }

  /** Returns the values that its rows share. */
  List<@Nullable Object> sharedValues() {
    List<@Nullable Object> values = new ArrayList<>(shared.size() + totals.length);
    shared.forEach(spellings -> values.add(Iterables.getFirst(inOrder(spellings), null)));
    return values;
  }

  /** Returns the group's row: the shared values, then the aggregates. */
  Fields row() {
    List<@Nullable Object> row = sharedValues();
    for (int i = 0; i < totals.length; i++) {
      row.add(totals[i] != null ? totals[i].result() : extremes[i]);
    }
    return row::get;
  }
}
