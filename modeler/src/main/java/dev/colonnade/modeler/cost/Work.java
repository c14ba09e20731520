package dev.colonnade.modeler.cost;

import dev.colonnade.schema.QualifiedName;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** What one run of a statement does to each family and view. Not thread-safe. */
public final class Work {
  private final Map<QualifiedName, Cost> costs = new LinkedHashMap<>();
  private final Map<QualifiedName, Cost> hottest = new HashMap<>();
  private final Map<QualifiedName, FanOut> fanOuts = new LinkedHashMap<>();

  /**
   * Notes work on a table, or on what a view keeps for itself, of which a {@code share} falls on
   * its busiest row.
   */
  void add(QualifiedName table, Cost cost, double share) {
    costs.merge(table, cost, Cost::plus);
    Cost onRow = cost.times(share);
    if (!Double.isNaN(onRow.units())) {
      hottest.merge(table, onRow, BinaryOperator.maxBy(Comparator.comparingDouble(Cost::units)));
    }
  }

  void add(FanOut fanOut) {
    fanOuts.merge(fanOut.view(), fanOut, FanOut::plus);
  }

  /** Returns the cost by table, in the order in which they are first used. */
  public Map<QualifiedName, Cost> byTable() {
    return Collections.unmodifiableMap(costs);
  }

  /** Returns the whole cost. */
  public Cost cost() {
    return costs.values().stream().reduce(Cost.NONE, Cost::plus);
  }

  /** Returns the part that falls on the busiest row of a table, as far as that is known. */
  public Cost onHottestRowOf(QualifiedName table) {
    return hottest.getOrDefault(table, Cost.NONE);
  }

  /** Returns the entries that a write changes in each view. */
  public List<FanOut> fanOuts() {
    return List.copyOf(fanOuts.values());
  }
}
