package dev.colonnade.query.plan;

import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Conditions;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The filters and joins at the top of a tree, taken apart, so that they can be put together in
 * another order. Inner joins give their operands as leaves and their conditions to all. Any other
 * join is a step, which may come at any time after what it reads. Immutable.
 *
 * @param units in the order of the text
 */
record JoinGraph(List<Unit> units, List<Expr> conditions) {
  /**
   * A leaf, or a step.
   *
   * @param kind {@link JoinKind#INNER} for a leaf
   * @param on the conditions of a step
   * @param added the positions that it gives a row
   */
  record Unit(JoinKind kind, Rel rows, List<Expr> on, Joining.@Nullable Mark mark, BitSet added) {
    static Unit leaf(Rel rows) {
      return new Unit(JoinKind.INNER, rows, List.of(), null, rows.defined());
    }

    boolean isLeaf() {
      return kind == JoinKind.INNER;
    }

    /** Returns the columns of other units that it reads. */
    Set<Expr.Column> reads() {
      return new Rel.Join(kind, new Rel.One(), rows, on, mark).free();
    }

    Unit map(UnaryOperator<Expr> change) {
      return new Unit(
          kind,
          rows.map(change),
          on.stream().map(change).toList(),
          mark == null ? null : mark.map(change),
          added);
    }
  }

  static JoinGraph of(Rel tree) {
    JoinGraph graph = new JoinGraph(new ArrayList<>(), new ArrayList<>());
    graph.add(tree);
    return graph;
  }

  private void add(Rel tree) {
    if (tree instanceof Rel.Filter filter) {
      add(filter.input());
      conditions.addAll(filter.conditions());
    } else if (tree instanceof Rel.Join join && join.kind() == JoinKind.INNER) {
      add(join.left());
      add(join.right());
      conditions.addAll(join.conditions());
    } else if (tree instanceof Rel.Join join && join.kind() != JoinKind.FULL) {
      add(join.left());
      units.add(new Unit(join.kind(), join.right(), join.conditions(), join.mark(), addedBy(join)));
    } else {
      units.add(Unit.leaf(tree));
    }
  }

  /**
   * Returns the positions that a join gives its left rows. A subquery that is a value has that at
   * its top.
   */
  static BitSet addedBy(Rel.Join join) {
    if (!join.kind().isOneToOne()) {
      return join.right().defined();
    }
    BitSet added = new BitSet();
    (join.kind() == JoinKind.MARK ? join : join.right()).defines().forEach(added::set);
    return added;
  }

  /** Returns the rest of the graph, with each of its expressions changed. */
  JoinGraph without(Unit unit, UnaryOperator<Expr> change) {
    return new JoinGraph(
        units.stream()
            .filter(each -> !each.added().equals(unit.added()) || each.kind() != unit.kind())
            .map(each -> each.map(change))
            .toList(),
        conditions.stream().map(change).toList());
  }

  /**
   * Returns it with a semi-join or an anti-join for each EXISTS and IN that is only a condition.
   */
  JoinGraph withSemiJoins(Set<Expr.Column> needed) {
    List<Unit> others = new ArrayList<>(units);
    List<Expr> rest = new ArrayList<>(conditions);
    for (int i = 0; i < units.size(); i++) {
      Unit unit = units.get(i);
      Joining.Mark mark = unit.mark();
      if (mark == null) {
        continue;
      }
      Expr.Column column = new Expr.Column(mark.position(), Types.BOOLEAN);
      List<Expr> tests =
          rest.stream().filter(each -> each.parts().anyMatch(column::equals)).toList();
      boolean isSemi = tests.equals(List.of(column));
      // NOT IN is no anti-join: a null makes it unknown.
      boolean isAnti =
          mark.test() == null
              && tests.equals(List.of(new Expr.Call(Operator.NOT, List.of(column), Types.BOOLEAN)));
      if ((isSemi || isAnti)
          && !needed.contains(column)
          && units.stream().noneMatch(each -> each.reads().contains(column))) {
        rest.removeAll(tests);
        List<Expr> on = Stream.ofNullable(mark.test()).flatMap(Equality::split).toList();
        others.set(
            i,
            new Unit(isSemi ? JoinKind.SEMI : JoinKind.ANTI, unit.rows(), on, null, unit.added()));
      }
    }
    return new JoinGraph(others, rest);
  }

  /**
   * Returns it with the distinct results of a subquery as a leaf, in place of each semi-join whose
   * values {@code namesRows}. Then the subquery can come first, and say which rows to read.
   */
  JoinGraph withInAsJoin(Predicate<Expr> namesRows) {
    List<Unit> others = new ArrayList<>();
    List<Expr> all = new ArrayList<>(conditions);
    for (Unit unit : units) {
      BitSet own = unit.rows().defined();
      Optional<Equality> key =
          unit.kind() == JoinKind.SEMI && unit.on().size() == 1 && unit.rows().free().isEmpty()
              ? Equality.of(
                      unit.on().get(0),
                      each -> each instanceof Expr.Column && Columns.areAmong(each, own),
                      namesRows)
                  .filter(each -> each.own().type().equals(each.other().type()))
              : Optional.empty();
      others.add(key.map(each -> Unit.leaf(distinct(unit.rows(), each.own()))).orElse(unit));
      key.ifPresent(each -> all.add(each.condition()));
    }
    return new JoinGraph(others, all);
  }

  /**
   * Returns it with what follows from each OR that reads several units: what all its branches say,
   * which may be the key of a join, and for each leaf what the branches say of it alone.
   */
  JoinGraph withConsequences() {
    List<Expr> all = new ArrayList<>(conditions);
    for (Expr condition : conditions) {
      if (condition instanceof Expr.Call or
          && or.operator() == Operator.OR
          && units.stream().noneMatch(unit -> Columns.areAmong(or, unit.added()))) {
        List<List<Expr>> branches = Conditions.branchesOf(or);
        List<Expr> common = Conditions.commonTo(branches);
        all.addAll(common);
        for (Unit unit : units) {
          List<List<Expr>> own =
              branches.stream()
                  .map(
                      branch ->
                          branch.stream()
                              .filter(
                                  each ->
                                      !common.contains(each)
                                          && Columns.areAmong(each, unit.added()))
                              .toList())
                  .toList();
          if (unit.isLeaf() && !own.contains(List.of())) {
            all.add(
                Conditions.connect(
                    Operator.OR,
                    own.stream().map(each -> Conditions.connect(Operator.AND, each)).toList()));
          }
        }
      }
    }
    return new JoinGraph(units, all);
  }

  private static Rel distinct(Rel rows, Expr value) {
    boolean isAlready =
        (rows instanceof Rel.Filter having ? having.input() : rows) instanceof Rel.Group group
            && group.keys().equals(List.of(value));
    // Under a projection of nothing, HAVING stays inside the leaf.
    return isAlready
        ? new Rel.Project(rows, 0, List.of())
        : new Rel.Group(rows, List.of(value), List.of());
  }
}
