package dev.colonnade.query.plan;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the units of a graph in order. It knows no sizes, so it guesses them from the keys: a table
 * that refers to another is the larger, and each condition keeps a fixed share. A wrong guess costs
 * little, as a join chooses between lookups and a hash table while it runs.
 */
final class JoinOrder {
  private static final double SMALLEST_TABLE = 1000;
  private static final double CHILDREN = 8;

  /** In the time of a scan of one record. */
  private static final double READ_BY_KEY = 12;

  private static final double HASHING = 3;
  private static final int MOST_STARTS = 8;

  /**
   * An equality that gives a value of a leaf.
   *
   * @param field that value, if it is a field
   * @param needs the units that {@code other} reads
   */
  private record Edge(@Nullable Name field, Expr other, BitSet needs) {}

  /** What a leaf costs for all the rows so far, and how many rows it makes of each. */
  private record Estimate(double cost, double matches, boolean isKeyed) {}

  private final List<JoinGraph.Unit> units;

  /** For each unit, the row keys by which a table finds its records. */
  private final List<List<List<Name>>> rowKeys = new ArrayList<>();

  private final List<BitSet> prerequisites = new ArrayList<>();
  private final List<List<Edge>> edges = new ArrayList<>();

  /** For each condition that reads several units, which. */
  private final List<BitSet> links = new ArrayList<>();

  private final double[] sizes;
  private final double[] shares;

  JoinOrder(JoinGraph graph, Function<FromItem, List<FamilySchema>> tables) {
    this.units = graph.units();

    this.sizes = new double[units.size()];
    this.shares = new double[units.size()];
    Arrays.fill(shares, 1);
    for (JoinGraph.Unit unit : units) {
      prerequisites.add(unitsOf(unit.reads().stream().mapToInt(Expr.Column::position)));
      edges.add(new ArrayList<>());
      rowKeys.add(
          unit.rows() instanceof Rel.Scan scan
              ? tables.apply(scan.item()).stream()
                  .map(FamilySchema::keyNames)
                  .filter(key -> !key.isEmpty())
                  .toList()
              : List.of());
    }
    graph.conditions().forEach(this::add);
    for (int i = 0; i < units.size(); i++) {
      Rel rows = units.get(i).rows();
      boolean isSmall = rows.items().findAny().isEmpty() || rows instanceof Rel.Limit;
      if (!(rows instanceof Rel.Scan) && rows.parts().anyMatch(Rel.Filter.class::isInstance)) {
        shares[i] *= 0.1;
      }
      sizes[i] =
          isSmall
              ? CHILDREN
              : SMALLEST_TABLE
                  * (rows instanceof Rel.Scan scan && !scan.item().family().columnName().isEmpty()
                      ? 2
                      : 1);
    }
    for (int round = 0; round < 4; round++) {
      IntStream.range(0, units.size()).forEach(this::enlargeChildrenOf);
    }
  }

  private BitSet unitsOf(IntStream positions) {
    BitSet read = new BitSet();
    positions.forEach(
        position -> read.set(Iterables.indexOf(units, unit -> unit.added().get(position))));
    return read;
  }

  private void add(Expr condition) {
    BitSet read = unitsOf(condition.positions());
    if (read.cardinality() > 1) {
      links.add(read);
    } else if (!read.isEmpty()) {
      shares[read.nextSetBit(0)] *= shareOf(condition);
    }
    for (int i : read.stream().toArray()) {
      BitSet own = units.get(i).added();
      Equality.of(
              condition,
              each -> !each.isInvariant() && Columns.areAmong(each, own),
              each -> each.positions().noneMatch(own::get))
          .ifPresent(
              each ->
                  edges
                      .get(i)
                      .add(
                          new Edge(
                              fieldOf(each.own(), i),
                              each.other(),
                              unitsOf(each.other().positions()))));
    }
  }

  private static double shareOf(Expr condition) {
    if (condition instanceof Expr.Comparison comparison) {
      return comparison.relation() == ComparisonOperator.EQUAL
          ? 0.1
          : comparison.relation().needsOrder() ? 0.4 : 0.9;
    }
    Operator operator = condition instanceof Expr.Call call ? call.operator() : null;
    return operator == Operator.NOT ? 0.9 : operator == Operator.LIKE ? 0.1 : 0.25;
  }

  /**
   * A unit that gives the whole identity of a leaf, without being identified by it in turn, is
   * larger.
   */
  private void enlargeChildrenOf(int parent) {
    for (int child = 0; child < units.size(); child++) {
      if (identifies(child, parent) && !identifies(parent, child)) {
        sizes[child] = Math.max(sizes[child], Math.min(CHILDREN * sizes[parent], 1e9));
      }
    }
  }

  private boolean identifies(int child, int parent) {
    return units.get(parent).rows() instanceof Rel.Scan scan
        && edges.get(parent).stream().anyMatch(edge -> edge.needs().get(child))
        && edges.get(parent).stream()
            .filter(edge -> edge.needs().get(child))
            .map(Edge::field)
            .toList()
            .containsAll(scan.item().family().identityNames());
  }

  private static boolean covers(BitSet known, BitSet needed) {
    return needed.stream().allMatch(known::get);
  }

  private Estimate estimate(int leaf, int start, BitSet known, double rows) {
    List<Edge> given =
        edges.get(leaf).stream().filter(edge -> covers(known, edge.needs())).toList();
    List<@Nullable Name> fields = given.stream().map(Edge::field).toList();
    double size = sizes[leaf];
    double matches = size * shares[leaf];
    // The fields of one reference count once.
    for (int other :
        given.stream().mapToInt(edge -> edge.needs().nextSetBit(0)).distinct().toArray()) {
      if (other >= 0) {
        // Two fields that are no keys may have few values.
        matches /=
            identifies(leaf, other)
                ? sizes[other]
                : identifies(other, leaf) || !(units.get(leaf).rows() instanceof Rel.Scan)
                    ? size
                    : 30;
      }
    }
    boolean isKeyed = rowKeys.get(leaf).stream().anyMatch(fields::containsAll);
    if (units.get(leaf).rows() instanceof Rel.Scan scan) {
      boolean findsOne = fields.containsAll(scan.item().family().identityNames());
      matches =
          findsOne
              ? Math.min(1, shares[leaf] * (known.isEmpty() ? 10 : 1))
              : (isKeyed && known.isEmpty()) ? Math.min(matches, CHILDREN) : matches;
    }
    double whole = size + (known.isEmpty() ? 0 : HASHING * size * shares[leaf]);
    if (!isKeyed) {
      return new Estimate(whole + (known.isEmpty() ? 0 : rows), matches, /* isKeyed= */ false);
    }
    // Many reads by key give way to a hash table, or to a merge, which needs none.
    boolean merges =
        given.stream()
            .anyMatch(
                edge -> leads(edge.field(), leaf) && leads(fieldOf(edge.other(), start), start));
    return new Estimate(
        Math.min((merges ? size : whole) + rows, rows * (READ_BY_KEY + matches)),
        matches,
        /* isKeyed= */ true);
  }

  private @Nullable Name fieldOf(Expr value, int unit) {
    return units.get(unit).rows() instanceof Rel.Scan scan
        ? scan.item().fieldOf(value).orElse(null)
        : null;
  }

  /** Returns whether a scan of a unit gives its rows in the order of this field. */
  private boolean leads(@Nullable Name field, int unit) {
    return field != null
        && units.get(unit).rows() instanceof Rel.Scan scan
        && scan.item().family().identityNames().indexOf(field) == 0;
  }

  /** Returns the leaves that can come first, in the order of the text. */
  private List<Integer> starts() {
    return IntStream.range(0, units.size())
        .filter(i -> units.get(i).isLeaf() && prerequisites.get(i).isEmpty())
        .boxed()
        .toList();
  }

  /**
   * Returns the orders that may be served: from each start, one that keeps to the text as far as
   * each leaf can then be found by its key; and that of the text itself, which no view can change.
   *
   * @param onlyNarrow whether to leave out the later starts that would be scanned whole
   */
  Stream<List<Integer>> likelyServed(boolean onlyNarrow) {
    List<Integer> starts = starts();
    Stream<List<Integer>> keyed =
        starts.stream()
            .filter(
                start ->
                    !onlyNarrow
                        || start.equals(starts.get(0))
                        || !(units.get(start).rows() instanceof Rel.Scan)
                        || shares[start] < 1)
            .map(start -> from(start, /* byCost= */ false).order());
    return Stream.concat(keyed, Stream.of(IntStream.range(0, units.size()).boxed().toList()))
        .distinct();
  }

  /**
   * Returns the order that seems cheapest. The first leaf of the text stays first unless another is
   * clearly better.
   */
  List<Integer> cheapest() {
    List<Integer> starts = starts();
    Sequence best = from(starts.get(0), /* byCost= */ true);
    double least = 0.9 * best.cost();
    for (int start :
        starts.stream()
            .skip(1)
            .sorted(Comparator.comparingDouble(i -> shares[i]))
            .limit(MOST_STARTS)
            .toList()) {
      Sequence other = from(start, /* byCost= */ true);
      if (other.cost() < least) {
        best = other;
        least = other.cost();
      }
    }
    return best.order();
  }

  private record Sequence(List<Integer> order, double cost) {}

  /**
   * Leaves that a condition links to the rows so far come next, then steps, and a cross join only
   * if nothing else can.
   */
  private Sequence from(int start, boolean byCost) {
    BitSet known = new BitSet();
    List<Integer> order = new ArrayList<>();
    double rows = 1;
    double cost = 0;
    for (int next = start; next >= 0; next = nextAfter(start, known, rows, byCost)) {
      if (units.get(next).isLeaf()) {
        Estimate estimate = estimate(next, start, known, rows);
        rows = Math.max(1, rows * estimate.matches());
        cost += estimate.cost() + rows;
      }
      known.set(next);
      order.add(next);
    }
    return new Sequence(order, cost);
  }

  private int nextAfter(int start, BitSet known, double rows, boolean byCost) {
    int best = -1;
    double bestRank = Double.POSITIVE_INFINITY;
    double bestMatches = 0;
    for (int i = known.nextClearBit(0); i < units.size(); i = known.nextClearBit(i + 1)) {
      if (covers(known, prerequisites.get(i))) {
        Estimate estimate = units.get(i).isLeaf() ? estimate(i, start, known, rows) : null;
        int rank =
            estimate == null
                ? (byCost ? 2 : 0)
                : !isLinked(i, known) ? 3 : byCost || !estimate.isKeyed() ? 1 : 0;
        double matches = estimate == null || !byCost ? 0 : estimate.matches();
        if (rank < bestRank || (rank == bestRank && matches < bestMatches)) {
          best = i;
          bestRank = rank;
          bestMatches = matches;
        }
      }
    }
    return best;
  }

  private boolean isLinked(int leaf, BitSet known) {
    return !prerequisites.get(leaf).isEmpty()
        || links.stream()
            .anyMatch(
                link ->
                    link.get(leaf)
                        && link.stream().allMatch(each -> each == leaf || known.get(each)));
  }
}
