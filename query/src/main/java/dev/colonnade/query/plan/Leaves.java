package dev.colonnade.query.plan;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.query.physical.AdaptiveNode;
import dev.colonnade.query.physical.FilterNode;
import dev.colonnade.query.physical.HashNode;
import dev.colonnade.query.physical.KeyMerge;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.physical.Site;
import dev.colonnade.query.physical.TallyNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Plans one leaf of a graph, with the conditions that read no other. If it is read many times, and
 * no key finds what is asked for each time, it is read once into a hash table.
 */
record Leaves(TreePlanner operators) {
  /** For how many left rows a leaf is read, as far as that is known. */
  enum Times {
    /** Reading it by key is surely cheapest. */
    FEW,
    UNKNOWN,
    /** About as many as it has itself, so that reading a subquery by key would save nothing. */
    ALL
  }

  Planned plan(Rel leaf, List<Expr> conditions, Dependencies sources, Need need, Times times) {
    Planning planning = operators.planning();
    boolean isSame =
        need.varying() != null && !need.varies(leaf) && leaf.items().findAny().isPresent();
    if (!isSame) {
      return direct(leaf, conditions, sources, need);
    }
    List<Expr> correlated =
        conditions.stream().filter(each -> need.varies(each) || Columns.isFresh(each)).toList();
    boolean mayBeKeyed =
        leaf instanceof Rel.Scan
            || (planning.mayTryAnother() && !correlated.isEmpty() && times != Times.ALL);
    Planning.Trial<Planned> keyed =
        mayBeKeyed ? planning.attempt(() -> direct(leaf, conditions, sources, need)) : null;
    if (keyed != null && isFoundByKey(keyed, correlated, need, times)) {
      Planned planned = planning.take(keyed);
      PlanNode node =
          (leaf instanceof Rel.Scan scan && times != Times.FEW)
              ? adaptive(planned.node(), scan, conditions, need)
              : planned.node();
      return node instanceof AdaptiveNode ? Planned.of(node, null, planned.size()) : planned;
    }
    Planning.Trial<Planned> whole = planning.attempt(() -> whole(leaf, conditions, need));
    if (leaf instanceof Rel.Scan && !whole.planned().isFew()) {
      Optional.ofNullable(requireNonNull(keyed).obstacle()).ifPresent(planning::refuse);
    }
    checkMayHold(planning.take(whole));
    return hashed(whole.planned(), leaf, conditions, need);
  }

  /**
   * With nothing that varies, a read that is served is as good as a copy of it, and stops early.
   */
  private boolean isFoundByKey(
      Planning.Trial<Planned> trial, List<Expr> correlated, Need need, Times times) {
    if (correlated.isEmpty()) {
      return trial.obstacle() == null
          && (!operators.planning().options.filters() || need.isArranged() || times == Times.FEW);
    } else if (trial.obstacle() == null) {
      return true;
    }
    return trial.planned().node().nodes().noneMatch(HashNode.class::isInstance)
        && trial
            .planned()
            .node()
            .nodes()
            .anyMatch(
                node ->
                    node instanceof ReadNode read
                        && !read.slice().scansRows()
                        && read.slice().tests().stream()
                            .anyMatch(test -> need.varies(test.condition())));
  }

  private Planned direct(Rel leaf, List<Expr> conditions, Dependencies sources, Need need) {
    Planning planning = operators.planning();
    if (leaf instanceof Rel.Scan scan) {
      return Candidate.choose(
          new Request(new Where(scan.item(), conditions), sources, need), planning);
    }
    Pushdown pushed = Pushdown.into(leaf, conditions, planning.excused);
    Need ofRows = need.reading(pushed.rest().stream());
    return filtered(
        pushed.node() instanceof Rel.Join join
            ? new RightSides(operators).fullJoin(join, ofRows)
            : operators.planOperator(pushed.node(), ofRows),
        pushed.rest());
  }

  /**
   * Tests rows that no slice could have spared, which is served only if something else bounds them.
   */
  Planned filtered(Planned rows, List<Expr> conditions) {
    if (rows.size() == Planned.Size.ANY && !operators.planning().excused.containsAll(conditions)) {
      operators
          .planning()
          .refuse(new Obstacle("no slice can test what a JOIN, a subquery or a UNION gives", null));
    }
    return rows.under(FilterNode.of(rows.node(), conditions));
  }

  void checkMayHold(Planned rows) {
    if (rows.size() == Planned.Size.ANY) {
      operators
          .planning()
          .refuse(
              new Obstacle(
                  "all the results of a subquery must be held, to find those that match", null));
    }
  }

  /** Returns the plan of all that a leaf has for any left row. */
  private Planned whole(Rel leaf, List<Expr> conditions, Need need) {
    return direct(
        leaf,
        conditions.stream().filter(each -> !need.varies(each) && !Columns.isFresh(each)).toList(),
        Dependencies.of(leaf),
        Need.of(need.reading(conditions.stream()).columns()));
  }

  private Planned hashed(Planned whole, Rel leaf, List<Expr> conditions, Need need) {
    List<Expr> rest = new ArrayList<>();
    HashNode table = table(whole, leaf, conditions, need, rest);
    return Planned.of(
        FilterNode.of(table, rest), null, whole.isFew() ? Planned.Size.FEW : Planned.Size.ANY);
  }

  /** Adds to {@code rest} the conditions that vary and give no key. */
  private HashNode table(
      Planned whole, Rel leaf, List<Expr> conditions, Need need, List<Expr> rest) {
    List<Equality> keys = new ArrayList<>();
    for (Expr condition : conditions) {
      if (need.varies(condition) || Columns.isFresh(condition)) {
        Equality.of(condition, each -> !each.isInvariant() && !need.varies(each), Expr::isInvariant)
            .ifPresentOrElse(keys::add, () -> rest.add(condition));
      }
    }
    return hash(
        whole,
        keys,
        need.reading(rest.stream()).codec(leaf.defined(), null),
        /* settlesIn= */ false);
  }

  HashNode hash(Planned rows, List<Equality> keys, RowCodec codec, boolean settlesIn) {
    return new HashNode(
        rows.node(),
        keys,
        Equality.keyOf(keys, Equality::own),
        Equality.keyOf(keys, Equality::other),
        codec,
        settlesIn);
  }

  /**
   * Lets a read by key give way to a hash table, if the SELECT allows a scan and needs no order of
   * it.
   */
  PlanNode adaptive(PlanNode keyed, Rel.Scan scan, List<Expr> conditions, Need need) {
    Planning planning = operators.planning();
    boolean counts =
        need.group() != null
            && keyed instanceof ReadNode read
            && TallyNode.suits(read, need.group().aggregates());
    if (!planning.options.filters() || need.isArranged() || counts) {
      return keyed;
    }
    List<Expr> rest = new ArrayList<>();
    HashNode table =
        table(
            planning.attempt(() -> whole(scan, conditions, need)).planned(),
            scan,
            conditions,
            need,
            rest);
    KeyMerge merge =
        planning.options.site() == Site.EMBEDDED
            ? KeyMerge.of(new Where(scan.item(), conditions))
            : null;
    return table.equalities().isEmpty() ? keyed : new AdaptiveNode(keyed, table, rest, merge);
  }
}
