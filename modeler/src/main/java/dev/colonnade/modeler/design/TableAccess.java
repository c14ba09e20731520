package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;

import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Conditions;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a query asks of each of its tables, as a SELECT of that table alone would ask it. */
final class TableAccess {
  private final Query query;
  private final BoundSelect bound;
  private final Scope scope;

  /** In the order in which they can be read, with what is known of each by then. */
  private final Map<FromItem, Where> tests = new LinkedHashMap<>();

  TableAccess(Query query, BoundSelect bound, Scope scope) {
    this.query = query;
    this.bound = bound;
    this.scope = scope;
    List<Expr> conditions =
        bound
            .tree()
            .parts()
            .filter(node -> node instanceof Rel.Filter || node instanceof Rel.Join)
            .flatMap(Rel::expressions)
            .flatMap(Conditions::conjunctsOf)
            .toList();
    List<FromItem> left = new ArrayList<>(bound.tree().items().toList());
    BitSet known = new BitSet();
    while (!left.isEmpty()) {
      FromItem next =
          left.stream()
              .filter(item -> !listedBy(testsOf(item, known, conditions)).isEmpty())
              .findFirst()
              .orElse(left.get(0));
      tests.put(next, testsOf(next, known, conditions));
      known.set(next.offset(), next.end());
      left.remove(next);
    }
  }

  private static Where testsOf(FromItem item, BitSet known, List<Expr> conditions) {
    BitSet then = (BitSet) known.clone();
    then.set(item.offset(), item.end());
    return new Where(
        item,
        conditions.stream()
            .filter(each -> Columns.areAmong(each, then) && !Columns.areAmong(each, known))
            .map(
                each ->
                    each.replacing(
                        part ->
                            part instanceof Expr.Column column && known.get(column.position())
                                ? new Expr.Outer(column)
                                : null))
            .toList());
  }

  private static List<Name> listedBy(Where where) {
    return where.fields().stream().filter(where::lists).toList();
  }

  /**
   * Returns for each of some tables the slice in the order that is wanted, or that of its range.
   */
  List<AccessPattern> inOrder(Predicate<FromItem> isRead) {
    return sliced()
        .filter(isRead)
        .flatMap(
            item -> patternOf(item, orderOf(item)).or(() -> patternOf(item, List.of())).stream())
        .toList();
  }

  /** Returns for each table the slice that the equalities alone give. */
  List<AccessPattern> unsorted() {
    return sliced().flatMap(item -> patternOf(item, List.of()).stream()).toList();
  }

  /** A table that is looked up needs no order. */
  private Stream<FromItem> sliced() {
    return tests.keySet().stream().filter(item -> !whereOf(item).identifiesOne());
  }

  private Where whereOf(FromItem item) {
    return requireNonNull(tests.get(item));
  }

  private List<Select.Ordering> orderOf(FromItem item) {
    Where where = whereOf(item);
    List<Select.Ordering> order =
        bound
            .tree()
            .parts()
            .filter(Rel.Sort.class::isInstance)
            .map(
                sort ->
                    ((Rel.Sort) sort)
                        .order().directed().stream()
                            .takeWhile(key -> item.fieldOf(key.expr()).isPresent())
                            .map(
                                key ->
                                    new Select.Ordering(
                                        valueOf(item.fieldOf(key.expr()).orElseThrow()),
                                        key.direction()))
                            .toList())
            .filter(keys -> !keys.isEmpty())
            .findFirst()
            .orElse(List.of());
    return !order.isEmpty()
        ? order
        : where.fields().stream()
            .filter(field -> !where.lists(field))
            .limit(1)
            .map(field -> new Select.Ordering(valueOf(field), Direction.ASC))
            .toList();
  }

  private Optional<AccessPattern> patternOf(FromItem item, List<Select.Ordering> order) {
    Place place = query.select().place();
    List<Expression> where = new ArrayList<>();
    for (Name field : listedBy(whereOf(item))) {
      where.add(
          Syntax.EQUAL.of(place, valueOf(field), new Literal.Parameter(where.size(), null, place)));
    }
    List<Select.Selector> read =
        Stream.concat(
                Columns.in(bound.expressions()).stream()
                    .flatMap(column -> item.fieldOf(column).stream()),
                item.family().identityNames().stream())
            .filter(field -> !HiddenNames.contains(field.toString()))
            .distinct()
            .map(field -> new Select.Selector(valueOf(field), null))
            .toList();
    From table = new From.Table(Reference.to(item.named().name(), place), null);
    Select select =
        Select.of(read, table, where, List.of(), List.of(), place)
            .ending(order, Select.Limits.NONE, /* filters= */ false);
    return AccessPattern.of(query, BoundSelect.of(select, scope));
  }

  private Expression valueOf(Name field) {
    return new Expression.FieldValue(new Identifier(field, query.select().place()));
  }
}
