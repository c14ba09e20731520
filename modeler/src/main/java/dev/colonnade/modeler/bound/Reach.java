package dev.colonnade.modeler.bound;

import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Conditions;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.schema.FamilySchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The way from one record of a table, along the equalities of a SELECT, to all that it is joined
 * with. A subquery in an expression adds no rows, so it is entered only to start from. Immutable.
 */
final class Reach {
  private static final Set<JoinKind> OF_SUBQUERIES =
      Set.of(JoinKind.SEMI, JoinKind.ANTI, JoinKind.MARK, JoinKind.SINGLE);

  /**
   * One more thing that is joined.
   *
   * @param operand a table, the elements of a collection, groups, or a UNION or its like
   * @param keys those of its values that are given, each by a constant or by earlier operands
   * @param isSingle whether a row has at most one match in it
   */
  record Hop(Rel operand, Map<Expr, Expr> keys, boolean isSingle) {
    Optional<FromItem> table() {
      return operand instanceof Rel.Scan scan ? Optional.of(scan.item()) : Optional.empty();
    }

    /** Returns the keys that are not constant. */
    List<Expr> links() {
      return keys.entrySet().stream()
          .filter(each -> !isConstant(each.getValue()))
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  private final FromItem start;
  private final List<Rel> waiting = new ArrayList<>();
  private final List<Map.Entry<Expr, Expr>> equalities = new ArrayList<>();
  private final Map<Expr, Expr> given = new LinkedHashMap<>();
  private final BitSet reached = new BitSet();
  private final List<Hop> hops = new ArrayList<>();
  private boolean mergesRows;

  Reach(Rel tree, FromItem start) {
    this.start = start;
    collect(tree);
    reached.set(start.offset(), start.end());
    while (!waiting.isEmpty()) {
      followEqualities();
      Hop next =
          Collections.min(
              waiting.stream().map(this::hopTo).toList(),
              Comparator.comparing((Hop hop) -> !hop.isSingle())
                  .thenComparing(hop -> !isLinked(hop)));
      hops.add(next);
      waiting.remove(next.operand());
      reached.or(next.operand().defined());
    }
  }

  private boolean hasStart(Rel node) {
    return node.items().anyMatch(start::equals);
  }

  private void collect(Rel node) {
    boolean merges = node instanceof Rel.Group || node instanceof Rel.SetOperation;
    if (!hasStart(node) && (merges || node instanceof Rel.Scan || node instanceof Rel.Unnest)) {
      waiting.add(node);
    } else if (node instanceof Rel.Join join
        && OF_SUBQUERIES.contains(join.kind())
        && !hasStart(join.right())) {
      collect(join.left());
    } else if (node instanceof Rel.SetOperation set) {
      mergesRows = true;
      for (Rel.SetOperation.Branch branch : set.branches()) {
        if (hasStart(branch.rows())) {
          for (int i = 0; i < set.columns().size(); i++) {
            equate(set.columns().get(i), branch.values().get(i));
          }
          collect(branch.rows());
        }
      }
    } else {
      mergesRows |=
          merges || (node instanceof Rel.Join join && OF_SUBQUERIES.contains(join.kind()));
      collectEqualities(node);
      node.inputs().forEach(this::collect);
    }
  }

  private void collectEqualities(Rel node) {
    if (node instanceof Rel.Project project) {
      for (int i = 0; i < project.values().size(); i++) {
        equate(project.column(i), project.values().get(i));
      }
    } else if (node instanceof Rel.Filter || node instanceof Rel.Join) {
      node.expressions()
          .flatMap(Conditions::conjunctsOf)
          .flatMap(Equality::split)
          .flatMap(each -> Equality.of(each, side -> true, side -> true).stream())
          .forEach(each -> equate(each.own(), each.other()));
    }
  }

  private void equate(Expr one, Expr other) {
    equalities.add(Map.entry(local(one), local(other)));
    equalities.add(Map.entry(local(other), local(one)));
  }

  private static Expr local(Expr expr) {
    return expr.replacing(part -> part instanceof Expr.Outer outer ? outer.column() : null);
  }

  private void followEqualities() {
    boolean hasLearnt;
    do {
      hasLearnt = false;
      for (Map.Entry<Expr, Expr> each : equalities) {
        Expr own = each.getKey();
        Expr value = resolved(each.getValue());
        // A join says more than a constant, since every record is taken to pass WHERE.
        if (!Columns.areAmong(own, reached)
            && Columns.areAmong(value, reached)
            && (!isKnown(own) || (isConstant(resolved(own)) && !isConstant(value)))) {
          given.put(own, value);
          hasLearnt = true;
        }
      }
    } while (hasLearnt);
  }

  private static boolean isConstant(Expr value) {
    return value.positions().findAny().isEmpty();
  }

  /** Returns a value in terms of the operands that have been reached, as far as it can be. */
  private Expr resolved(Expr value) {
    return value.replacing(part -> Columns.areAmong(part, reached) ? part : given.get(part));
  }

  private boolean isKnown(Expr value) {
    return Columns.areAmong(resolved(local(value)), reached);
  }

  private Hop hopTo(Rel operand) {
    BitSet own = operand.defined();
    Map<Expr, Expr> keys = new LinkedHashMap<>(given);
    keys.keySet().removeIf(each -> !Columns.areAmong(each, own));
    return new Hop(operand, keys, isIdentified(operand));
  }

  private boolean isIdentified(Rel operand) {
    if (operand instanceof Rel.Scan scan) {
      FromItem item = scan.item();
      return Stream.of(item.family(), item.named())
          .anyMatch(
              layout ->
                  layout.identityNames().stream()
                      .allMatch(each -> isKnown(item.column(FamilySchema.originalOf(each)))));
    } else if (operand instanceof Rel.Group group) {
      return group.keys().stream().allMatch(this::isKnown);
    } else if (operand instanceof Rel.SetOperation set) {
      return !set.all() && set.columns().stream().allMatch(this::isKnown);
    }
    Rel.Unnest elements = (Rel.Unnest) operand;
    return isKnown(elements.collection()) && isKnown(elements.columns().get(0));
  }

  private boolean isLinked(Hop hop) {
    return hop.operand() instanceof Rel.Unnest elements
        ? isKnown(elements.collection())
        : !hop.links().isEmpty();
  }

  /** Returns the table that it starts from, and then those that it reaches. */
  Stream<FromItem> tables() {
    return Stream.concat(Stream.of(start), hops.stream().flatMap(hop -> hop.table().stream()));
  }

  /** Returns the hops that can have several matches. */
  List<Hop> fans() {
    return hops.stream().filter(hop -> !hop.isSingle()).toList();
  }

  /** Returns whether the results are something else than the joined rows, as groups are. */
  boolean mergesRows() {
    return mergesRows;
  }

  /** Returns the columns by which, in the end, a column's record is looked up; or else itself. */
  Stream<Expr> rootsOf(Expr.Column column) {
    return hops.stream()
        .filter(hop -> hop.isSingle() && hop.operand().defined().get(column.position()))
        .findFirst()
        .map(hop -> Columns.in(hop.keys().values().stream()).stream().flatMap(this::rootsOf))
        .orElseGet(() -> Stream.of(column));
  }

  /** Returns the table that is looked up by a column alone, if there is one. */
  Optional<FromItem> tableNamedBy(Expr column) {
    return hops.stream()
        .filter(hop -> hop.isSingle() && List.copyOf(hop.keys().values()).equals(List.of(column)))
        .flatMap(hop -> hop.table().stream())
        .findFirst();
  }
}
