package dev.colonnade.ddl.bind;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.derive.ViewPlan;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the definition of a view from its SELECT. */
public final class ViewBinder {
  private final BoundSelect query;
  private final List<FromItem> items;

  /** For each item, the fields that are read. Their order is that of the plan's rows. */
  private final List<Set<Name>> read = new ArrayList<>();

  private ViewBinder(BoundSelect query) {
    this.query = query;
    this.items = query.sources().items();
  }

  /**
   * Returns the view.
   *
   * @param shape its KEY and COLUMN; with null, it is keyed by what identifies a result
   * @throws InvalidInputException if it makes no sense, or cannot be kept
   */
  public static ViewSchema bind(
      QualifiedName name, @Nullable ViewSchema shape, Select select, Scope scope) {
    ViewLimits.check(select);
    ViewBinder binder = new ViewBinder(BoundSelect.of(select, scope));
    ResultShape results = new ResultShape(name, binder.query, shape);
    FamilySchema layout = results.layout(shape);
    ViewPlan plan =
        binder.plan(
            Lists.transform(layout.fieldNames(), results::valueOf), layout.identity().size());
    ViewSchema order =
        shape != null
            ? shape
            : new ViewSchema(
                name,
                name,
                ViewSchema.Part.of(layout.key()),
                layout.bucket(),
                ViewSchema.Part.of(layout.columnName()),
                0,
                null);
    return order.of(
        new Computation(
            SchemaBinder.textOf(select.withFiltering(false), scope),
            IntStream.range(0, binder.items.size()).mapToObj(binder::source).toList(),
            plan.groups() != null,
            layout,
            plan.toBytes()));
  }

  /** {@code fields} are those of a result, and start with its identity. */
  private ViewPlan plan(List<Expr> fields, int identitySize) {
    noteFieldsRead();
    List<ViewPlan.Join> joins =
        query.sources().joins().stream()
            .map(
                join ->
                    new ViewPlan.Join(
                        overRead(join.identity()),
                        join.condition() == null ? null : overRead(join.condition()),
                        join.outer()))
            .toList();
    Grouping grouping = query.grouping();
    if (grouping == null) {
      return new ViewPlan(joins, overRead(query.where()), overRead(fields), null);
    }

    // What a group's row needs of its members comes first among the values, then the arguments.
    List<Expr> values = new ArrayList<>(fields.subList(0, identitySize));
    Set<Expr> keys = Set.copyOf(Lists.transform(grouping.keys(), SortKey::expr));
    Function<Expr, @Nullable Expr> shared =
        each ->
            keys.contains(each) || (each instanceof Expr.Column column && itemOf(column) >= 0)
                ? among(values, each)
                : null;
    Iterables.concat(fields, query.having()).forEach(each -> each.replacing(shared));
    int sharedCount = values.size();
    List<Aggregate> aggregates = new ArrayList<>();
    Map<Expr, Expr> results = new HashMap<>();
    for (Aggregate each : grouping.aggregates()) {
      Aggregate kept =
          new Aggregate(
              each.function(),
              each.argument() == null ? null : among(values, each.argument()),
              each.distinct() && !each.isExtreme(),
              sharedCount + aggregates.size());
      aggregates.add(kept);
      results.put(each.result(), kept.result());
    }
    UnaryOperator<List<Expr>> overGroup =
        all ->
            all.stream()
                .map(
                    each ->
                        each.replacing(
                            part ->
                                results.containsKey(part) ? results.get(part) : shared.apply(part)))
                .toList();
    return new ViewPlan(
        joins,
        overRead(query.where()),
        overRead(values),
        new ViewPlan.Groups(
            sharedCount, aggregates, overGroup.apply(query.having()), overGroup.apply(fields)));
  }

  /** Returns a value as a position of a list, to which it is added if it is not there. */
  private static Expr among(List<Expr> values, Expr value) {
    if (!values.contains(value)) {
      values.add(value);
    }
    return new Expr.Column(values.indexOf(value), value.type());
  }

  private FamilySchema tableOf(int item) {
    return item == 0 ? items.get(0).family() : query.sources().joins().get(item - 1).table();
  }

  private int itemOf(Expr.Column column) {
    return Iterables.indexOf(items, item -> item.holds(column.position()));
  }

  private void noteFieldsRead() {
    for (int i = 0; i < items.size(); i++) {
      FromItem item = items.get(i);
      Set<Name> names = new LinkedHashSet<>(tableOf(i).identityNames());
      query
          .expressions()
          .flatMap(Expr::parts)
          .flatMap(each -> item.fieldOf(each).stream())
          .forEach(names::add);
      read.add(names);
    }
  }

  private Computation.Source source(int index) {
    FromItem item = items.get(index);
    return new Computation.Source(
        item.named().name(),
        tableOf(index).identityNames(),
        read.get(index).stream()
            .map(field -> item.family().field(field).withoutDefault())
            .toList());
  }

  private List<Expr> overRead(List<Expr> exprs) {
    return exprs.stream().map(this::overRead).toList();
  }

  /** Returns an expression for rows that have only the fields that are read. */
  private Expr overRead(Expr expr) {
    return expr.replacing(
        part -> {
          if (!(part instanceof Expr.Column column)) {
            return null;
          }
          int item = itemOf(column);
          Name field = items.get(item).fieldOf(column).orElseThrow();
          int offset = read.stream().limit(item).mapToInt(Set::size).sum();
          return new Expr.Column(
              offset + Iterables.indexOf(read.get(item), field::equals), column.type());
        });
  }
}
