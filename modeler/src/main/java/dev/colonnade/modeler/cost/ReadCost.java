package dev.colonnade.modeler.cost;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Conditions;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.ValueSet;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.modeler.bound.Buckets;
import dev.colonnade.query.physical.AdaptiveNode;
import dev.colonnade.query.physical.AroundNode;
import dev.colonnade.query.physical.CopiesNode;
import dev.colonnade.query.physical.FilterNode;
import dev.colonnade.query.physical.FullJoinNode;
import dev.colonnade.query.physical.GroupNode;
import dev.colonnade.query.physical.HashNode;
import dev.colonnade.query.physical.JoinNode;
import dev.colonnade.query.physical.LetNode;
import dev.colonnade.query.physical.LimitNode;
import dev.colonnade.query.physical.LookupNode;
import dev.colonnade.query.physical.MergeJoinNode;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.RowLimitNode;
import dev.colonnade.query.physical.SortNode;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.query.physical.TallyNode;
import dev.colonnade.query.physical.UnnestNode;
import dev.colonnade.query.physical.WindowNode;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Estimates a SELECT, by following its plan from the top with the number of rows that are wanted.
 */
public final class ReadCost {
  /** The share of the rows that a range keeps, and a test for equality with nothing to go by. */
  private static final double RANGE = 0.1;

  /** That of any other condition. */
  private static final double OTHER = 0.5;

  /** What a parameter is taken for, where it is a LIMIT or the list of an IN. */
  private static final double USUAL_COUNT = 10;

  private static final double ALL = Double.POSITIVE_INFINITY;

  /** A SELECT may filter and sort this many records, and still count as served. */
  private static final double FEW_RECORDS = 1000;

  private final Statistics statistics;
  private final Work work;

  /** The records of each table, at their positions in the statement. */
  private final List<Population> tables = new ArrayList<>();

  /** The records in all the slices that it opens, in the largest case. */
  private double reach;

  private ReadCost(Statistics statistics, Work work) {
    this.statistics = statistics;
    this.work = work;
  }

  /** Returns the work of a plan. */
  public static Work of(Plan.Ready plan, Statistics statistics) {
    Work work = new Work();
    new ReadCost(statistics, work).add(plan);
    return work;
  }

  /**
   * Returns whether EXPECT shows that a plan reads few records, whatever it then filters and sorts.
   */
  public static boolean readsFew(Plan.Ready plan, Statistics statistics) {
    ReadCost cost = new ReadCost(statistics, new Work());
    cost.add(plan);
    return cost.reach <= FEW_RECORDS;
  }

  /** Adds the work of a SELECT, and returns how many results it has. */
  static double add(Select select, Statistics statistics, Work work) {
    Schema schema = statistics.schema();
    return Planner.plan(select.withFiltering(true), new Scope(schema, null))
            instanceof Plan.Ready plan
        ? new ReadCost(statistics, work).add(plan)
        : Double.NaN;
  }

  static double recordsOf(TableSlice slice, Statistics statistics) {
    return new ReadCost(statistics, new Work()).recordsOf(slice);
  }

  @CanIgnoreReturnValue
  private double add(Plan.Ready plan) {
    plan.query()
        .tree()
        .items()
        .forEach(item -> tables.add(statistics.of(item.family().name()).at(item.offset())));
    double results = rowsOf(plan.root(), 1, ALL);
    Stream.concat(plan.query().ranksInViews(), plan.ranksLookedUp())
        .distinct()
        .forEach(
            rank -> {
              // The server counts what comes before it, which is half of a row.
              Population table = statistics.of(rank.table());
              Set<Integer> key = keyOf(statistics.schema().schemaOf(rank.table()));
              work.add(
                  rank.table(),
                  new Cost(1, results, results * table.matching(key, Double.NaN) / 2, 0, 0),
                  table.greatestShare(key));
            });
    return results;
  }

  private Spread spreadOf(Expr value) {
    Set<Integer> read = Population.positionsOf(List.of(value));
    return tables.stream()
        .filter(table -> table.columns().keySet().containsAll(read))
        .findFirst()
        .map(table -> table.spreadOf(value))
        .orElse(Spread.even(Quantity.UNKNOWN, value.type()));
  }

  private Set<Integer> keyOf(FamilySchema table) {
    return Set.copyOf(statistics.positionsOf(table.name(), table.keyNames()));
  }

  /**
   * Adds the work of opening a node so many {@code times}, and returns the rows that it gives each
   * time.
   */
  @CanIgnoreReturnValue
  private double rowsOf(PlanNode node, double times, double wanted) {
    if (node instanceof ReadNode read) {
      return read(read, times, wanted);
    } else if (node instanceof LookupNode lookup) {
      return lookUp(lookup, times);
    } else if (node instanceof FilterNode filter) {
      double share = shareThatMeets(filter.condition());
      return share * rowsOf(filter.input(), times, wanted / share);
    } else if (node instanceof LimitNode limit) {
      double skipped = limit.offset() == null ? 0 : valueOf(limit.offset());
      double most = Math.min(wanted, limit.count() == null ? ALL : valueOf(limit.count()));
      return Math.max(0, rowsOf(limit.input(), times, skipped + most) - skipped);
    } else if (node instanceof RowLimitNode limit) {
      double rows =
          limit.readUnder(each -> true).map(read -> partitionsOf(read.slice())).orElse(1.0);
      return rowsOf(limit.input(), times, Math.min(wanted, rows * valueOf(limit.count())));
    } else if (node instanceof AroundNode around) {
      return rowsOf(around.input(), times, 2 * valueOf(around.count()) + 1);
    } else if (node instanceof GroupNode group) {
      return groups(group, times, wanted);
    } else if (node instanceof TallyNode tally) {
      rowsOf(tally.input(), times, ALL);
      return 1;
    } else if (node instanceof JoinNode join) {
      return join(join, times, wanted);
    } else if (node instanceof MergeJoinNode merge) {
      double slices = rowsOf(merge.left(), times, ALL);
      return atMost(
          wanted, slices * rowsOf(merge.right(), times * slices, Math.floor(wanted / slices) + 1));
    } else if (node instanceof AdaptiveNode adaptive) {
      return rowsOf(adaptive.keyed(), times, wanted);
    } else if (node instanceof HashNode table) {
      double rows = rowsOf(table.input(), Math.min(times, 1), ALL);
      return table.equalities().stream()
          .mapToDouble(each -> shareOfOneValue(each.own()))
          .reduce(rows, (a, b) -> a * b);
    } else if (node instanceof LetNode let) {
      rowsOf(let.subquery(), times, 2);
      return rowsOf(let.body(), times, wanted);
    } else if (node instanceof UnnestNode unnest) {
      return unnest.equals(UnnestNode.ONE) ? 1 : spreadOf(unnest.collection()).elements();
    }
    boolean takesAll =
        node instanceof SortNode
            || node instanceof WindowNode
            || node instanceof FullJoinNode
            || node instanceof CopiesNode;
    return atMost(
        wanted,
        node.inputs().stream()
            .mapToDouble(each -> rowsOf(each, times, takesAll ? ALL : wanted))
            .sum());
  }

  /** However many rows there may be, a limit bounds them. */
  private static double atMost(double wanted, double rows) {
    return Double.isNaN(rows) && Double.isFinite(wanted) ? wanted : Math.min(wanted, rows);
  }

  private static double valueOf(Expr count) {
    return count instanceof Expr.Constant constant && constant.value() instanceof Number number
        ? number.doubleValue()
        : USUAL_COUNT;
  }

  private double join(JoinNode join, double times, double wanted) {
    JoinKind kind = join.joining().kind();
    boolean takesAll = kind == JoinKind.INNER || kind == JoinKind.LEFT;
    double matches = rowsOf(join.right(), 0, takesAll ? wanted : 1);
    double each =
        switch (kind) {
          case INNER -> matches;
          case LEFT, FULL -> Math.max(1, matches);
          case SEMI, ANTI -> OTHER;
          case SINGLE, MARK -> 1;
        };
    double left = rowsOf(join.left(), times, Math.ceil(wanted / each));
    rowsOf(join.right(), times * left, takesAll ? wanted : 1);
    return atMost(wanted, left * each);
  }

  private double groups(GroupNode group, double times, double wanted) {
    List<Expr> keys = Lists.transform(group.grouping().keys(), SortKey::expr);
    double rows = rowsOf(group.input(), 0, ALL);
    Set<Expr> fixed =
        group
            .nodes()
            .filter(ReadNode.class::isInstance)
            .map(ReadNode.class::cast)
            .limit(1)
            .flatMap(read -> read.item().columns(read.slice().fixed()).stream())
            .collect(toImmutableSet());
    double values =
        keys.stream()
            .filter(key -> !fixed.contains(key))
            .mapToDouble(key -> spreadOf(key).distinct().size())
            .reduce(1, (a, b) -> a * b);
    double groups = values < rows ? values : keys.isEmpty() ? 1 : rows;
    rowsOf(
        group.input(), times, group.gathers() || wanted >= groups ? ALL : wanted * rows / groups);
    return atMost(wanted, groups);
  }

  private double lookUp(LookupNode node, double times) {
    Lookup lookup = node.lookup();
    Population table = statistics.of(lookup.table().name());
    // A record that is named again is remembered.
    double named = table.rows().size();
    double distinct =
        times <= 1 || Double.isNaN(named) ? times : -named * Math.expm1(-times / named);
    if (times != 0) {
      work.add(
          lookup.table().name(),
          new Cost(1, distinct, distinct, 0, 0),
          shareOf(lookup.identity(), table, keyOf(lookup.table())));
    }
    return lookup.condition() == null || lookup.outer() ? 1 : shareThatMeets(lookup.condition());
  }

  /**
   * Returns the share of the reads that go to the busiest row. Values that come from records are as
   * skewed as those.
   */
  private double shareOf(List<Expr> given, Population table, Set<Integer> key) {
    double even = 1 / Math.max(1, table.distinct(key).size());
    return given.stream()
        .mapToDouble(each -> spreadOf(each).skew())
        .filter(each -> !Double.isNaN(each))
        .min()
        .orElse(even);
  }

  private static List<FieldTest> listsOf(TableSlice slice) {
    return slice.tests().subList(0, slice.listed());
  }

  private static boolean hasRange(TableSlice slice) {
    return slice.narrowness() % 2 == 1;
  }

  private static double sizeOf(FieldTest list) {
    if (list.form() != FieldTest.Form.IN) {
      return 1;
    }
    Expr values = list.values().get(0);
    return values instanceof Expr.Constant constant && constant.value() instanceof ValueSet set
        ? set.members().size()
        : values.operands().isEmpty() ? USUAL_COUNT : values.operands().size();
  }

  private double recordsOf(TableSlice slice) {
    FamilySchema table = slice.table();
    List<FieldTest> lists = listsOf(slice);
    Set<Integer> listed =
        Set.copyOf(
            statistics.positionsOf(table.name(), table.identityNames().subList(0, lists.size())));
    double sought =
        lists.stream()
            .flatMap(each -> each.values().stream())
            .mapToDouble(each -> spreadOf(each).distinct().size())
            .reduce(1, (a, b) -> a * b);
    double each = slice.listsRecords() ? 1 : statistics.of(table.name()).matching(listed, sought);
    return each
        * lists.stream().mapToDouble(ReadCost::sizeOf).reduce(1, (a, b) -> a * b)
        * (hasRange(slice) ? RANGE : 1);
  }

  private double partitionsOf(TableSlice slice) {
    FamilySchema table = slice.table();
    return slice.scansRows()
        ? statistics.of(table.name()).distinct(keyOf(table)).size()
        : listsOf(slice).stream()
            .limit(table.key().size())
            .mapToDouble(ReadCost::sizeOf)
            .reduce(1, (a, b) -> a * b);
  }

  private double read(ReadNode read, double times, double wanted) {
    TableSlice slice = read.slice();
    FamilySchema table = slice.table();
    Population all = statistics.of(table.name());
    double there = recordsOf(slice);
    double records = atMost(wanted, there);
    double partitions =
        partitionsOf(slice) * (slice.scansAllRows() && records < there ? records / there : 1);
    boolean walksBuckets = table.bucket() != null && !slice.listsRecords();
    // The list of a row's buckets is one more partition. Before a range, a bucket's first record is
    // read too, and the list again.
    double buckets =
        walksBuckets
            ? partitions * bucketsIn(slice, all, records / there, records / partitions)
            : 0;
    if (times != 0) {
      double skewed =
          all.skewOf(
                  Set.copyOf(
                      statistics.positionsOf(
                          table.name(), table.identityNames().subList(0, slice.listed()))))
              * all.rows().size();
      double whole = there / (hasRange(slice) ? RANGE : 1);
      reach += slice.scansRows() ? ALL : times * (skewed > whole ? skewed : whole);
      List<Expr> given =
          listsOf(slice).stream()
              .limit(table.key().size())
              .flatMap(each -> each.values().stream())
              .toList();
      work.add(
          table.name(),
          Cost.reading(
                  partitions * read.parts().size() + buckets,
                  records + buckets * (hasRange(slice) ? 3 : 1))
              .times(times)
              .plus(new Cost(walksBuckets ? 2 : 1, 0, 0, 0, 0)),
          slice.scansRows() ? Double.NaN : shareOf(given, all, keyOf(table)));
    }
    return records;
  }

  /**
   * Returns how many buckets of a row hold a {@code share} of a slice, which is so many {@code
   * records}.
   */
  private static double bucketsIn(TableSlice slice, Population all, double share, double records) {
    double seconds =
        all.rows().rate() > 0
            ? all.rows().size() / all.rows().rate()
            : all.horizon() == null ? Double.NaN : (double) all.horizon().toSeconds();
    double spanned =
        share
            * (hasRange(slice) ? RANGE : 1)
            * seconds
            / Buckets.secondsIn(requireNonNull(slice.table().bucket()).unit());
    return Double.isNaN(spanned) ? 1 : Math.max(1, Math.min(records, 0.5 + spanned));
  }

  private double shareOfOneValue(Expr value) {
    double distinct = spreadOf(value).distinct().size();
    return Double.isNaN(distinct) ? RANGE : 1 / Math.max(1, distinct);
  }

  /** The two bounds of a range count as one condition. */
  private double shareThatMeets(Expr condition) {
    Map<Set<Integer>, Double> byColumns = new HashMap<>();
    Conditions.conjunctsOf(condition)
        .forEach(
            each ->
                byColumns.merge(
                    Population.positionsOf(List.of(each)), shareOfOne(each), Math::min));
    return byColumns.values().stream().reduce(1.0, (a, b) -> a * b);
  }

  private double shareOfOne(Expr condition) {
    if (condition instanceof Expr.Comparison comparison) {
      return switch (comparison.relation()) {
        case EQUAL ->
            condition.operands().stream()
                .filter(side -> side.positions().findAny().isPresent())
                .mapToDouble(this::shareOfOneValue)
                .min()
                .orElse(1);
        case NOT_EQUAL -> 1;
        default -> RANGE;
      };
    }
    return condition
                .parts()
                .anyMatch(
                    part ->
                        part instanceof Expr.Call call && call.operator().equals(Operator.IS_NULL))
            && condition instanceof Expr.Call outer
            && outer.operator().equals(Operator.NOT)
        ? 1
        : OTHER;
  }
}
