package dev.colonnade.query.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.math.LongMath;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.Limit;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.operator.Merge;
import dev.colonnade.internal.operator.Rank;
import dev.colonnade.internal.operator.Sort;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.bind.BoundSelect;
import dev.colonnade.query.plan.Demand;
import dev.colonnade.query.plan.Plan;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts together the operators of one run. */
final class Pipeline {
  /** How many records are read at first where nothing says how many will be needed. */
  private static final long USUAL_CHUNK = 16;

  /**
   * Where a page ended.
   *
   * @param after the values of the plan's order in its last result
   * @param taken how many results all pages so far have held
   */
  record Bookmark(List<@Nullable Object> after, long taken) {}

  private final Program program;
  private final Plan.Read plan;
  private final BoundSelect query;
  private final Demand demand;
  private final @Nullable Selection selection;
  private final @Nullable Limit perRow;
  private final @Nullable Limit total;
  private final long offset;

  /** Checks the values of the run, and reads nothing. */
  Pipeline(Program program, Literals arguments, Context inputs) {
    this.program = program;
    this.plan = program.plan();
    this.query = plan.query();
    this.demand = plan.demand();
    Select.Limits limits = query.select().limits();
    this.selection = plan.slice().select(inputs).orElse(null);
    this.perRow = limitOf(limits.perRow(), arguments);
    this.total = limitOf(limits.total(), arguments);
    this.offset =
        limits.offset() == null ? 0 : arguments.readCount(limits.offset(), 0, "an offset");
  }

  private @Nullable Limit limitOf(Select.@Nullable Limit limit, Literals arguments) {
    if (limit == null) {
      return null;
    }
    return new Limit(
        arguments.readCount(limit.count(), 0, "a limit"),
        limit.withTies()
            ? ImmutableList.copyOf(Iterables.concat(query.row(), demand.order()))
            : null);
  }

  /** See {@link Run#rows}. */
  Iterator<Fields> open(Run run, RecordReader reader, long expected, @Nullable Bookmark bookmark) {
    // A page can start where the last ended if no operator has to see what came before.
    boolean seeks =
        bookmark != null
            && plan.sort().isEmpty()
            && !plan.gathers()
            && demand.counted().isEmpty()
            && perRow == null
            && (total == null || total.ties() == null);
    long skipped = seeks ? 0 : offset;
    Limit limit =
        total == null || bookmark == null || !seeks
            ? total
            : new Limit(Math.max(0, total.count() - bookmark.taken()), null);
    long wanted =
        LongMath.saturatedAdd(
            skipped,
            Math.min(
                limit == null ? Long.MAX_VALUE : limit.count(),
                bookmark == null || seeks ? expected : Long.MAX_VALUE));
    Merge records =
        program
            .scan()
            .open(
                selection,
                chunkFor(wanted),
                bookmark != null && seeks ? bookmark.after() : null,
                reader,
                run);
    Iterator<Fields> rows = ranked(grouped(joined(records, run, reader), run), wanted, run);
    if (perRow != null) {
      rows =
          perRow.overEach(query.row(), rows, last -> records.skipPartition(query.row(), last), run);
    }
    rows = seeks ? after(bookmark, rows, run) : rows;
    rows = skip(rows, skipped);
    rows = limit == null ? rows : limit.over(rows, run);
    rows = seeks ? rows : after(bookmark, rows, run);
    for (Map.Entry<Integer, Expr> rank : demand.lookedUp().entrySet()) {
      rows =
          Iterators.transform(
              rows, row -> row.with(rank.getKey(), rank.getValue().evaluate(row, run)));
    }
    return rows;
  }

  private long chunkFor(long wanted) {
    long records = Math.min(wanted, perRow == null ? Long.MAX_VALUE : perRow.count());
    if (records == Long.MAX_VALUE || query.grouping() != null || !plan.sort().isEmpty()) {
      return Math.min(
          USUAL_CHUNK, perRow == null ? Long.MAX_VALUE : LongMath.saturatedAdd(records, 1));
    }
    return records + (query.select().limits().takeTies() ? 1 : 0);
  }

  /** What can be tested of a record alone is tested before anything is looked up for it. */
  private Iterator<Fields> joined(Iterator<Fields> records, Run run, RecordReader reader) {
    List<Expr> conditions = plan.slice().rest();
    List<Lookup> joins = query.sources().joins();
    if (joins.isEmpty()) {
      return filter(records, conditions, run);
    }
    Map<Boolean, List<Expr>> byIsOwn =
        conditions.stream()
            .collect(partitioningBy(each -> each.positions().allMatch(query.from()::holds)));
    Iterator<Fields> rows = filter(records, requireNonNull(byIsOwn.get(true)), run);
    for (Lookup join : joins) {
      rows = join.over(rows, program.catalog().layout(join.table().name()), reader, run);
    }
    return filter(rows, requireNonNull(byIsOwn.get(false)), run);
  }

  private Iterator<Fields> grouped(Iterator<Fields> rows, Run run) {
    Grouping groups = query.grouping();
    return groups == null
        ? rows
        : filter(
            plan.gathers() ? groups.ofScattered(rows, run) : groups.ofAdjacent(rows, run),
            query.having(),
            run);
  }

  private Iterator<Fields> ranked(Iterator<Fields> input, long wanted, Run run) {
    boolean takesFirst =
        perRow == null
            && demand.late().isEmpty()
            && !demand.counted().containsKey(Ranking.Measure.PERCENT_RANK);
    Iterator<Fields> rows =
        plan.sort().isEmpty()
            ? input
            : new Sort(
                input, plan.sort(), program.codec(), takesFirst ? wanted : Long.MAX_VALUE, run);
    if (demand.counted().isEmpty()) {
      return rows;
    }
    return filter(
        new Rank(query.row(), demand.order(), demand.counted()).over(rows, program.codec(), run),
        demand.late(),
        run);
  }

  private static Iterator<Fields> filter(
      Iterator<Fields> rows, List<Expr> conditions, Context context) {
    if (conditions.isEmpty()) {
      return rows;
    }
    Expr all = new Expr.Call(Operator.AND, conditions, Types.BOOLEAN);
    return Iterators.filter(rows, row -> all.holds(row, context));
  }

  private static Iterator<Fields> skip(Iterator<Fields> rows, long count) {
    long[] seen = {0};
    return count == 0 ? rows : Iterators.filter(rows, row -> seen[0]++ >= count);
  }

  private Iterator<Fields> after(
      @Nullable Bookmark bookmark, Iterator<Fields> rows, Context context) {
    List<SortKey> order = program.order();
    return bookmark == null
        ? rows
        : Iterators.filter(
            rows,
            row ->
                SortKey.compare(order, SortKey.valuesOf(order, row, context), bookmark.after())
                    > 0);
  }
}
