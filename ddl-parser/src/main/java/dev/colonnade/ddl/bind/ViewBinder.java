package dev.colonnade.ddl.bind;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.derive.ViewTree;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the definition of a view from its SELECT. */
public final class ViewBinder {
  private final LookupChain chain;
  private final List<FromItem> items;

  /** The columns that are read. Their order here is that of what is stored, and must not change. */
  private final List<Expr.Column> mentioned;

  private final List<Computation.Source> sources;

  /** The tables as the stored tree has them, with only the fields that are read. */
  private final List<FromItem> narrowed;

  private ViewBinder(BoundSelect query, LookupChain chain) {
    this.chain = chain;
    this.items = chain.sources().items();
    this.mentioned =
        List.copyOf(
            Columns.in(
                Streams.concat(
                    query.outputs().stream().map(BoundSelect.Output::value),
                    chain.having().stream(),
                    chain.where().stream(),
                    chain.sources().joins().stream()
                        .flatMap(
                            join ->
                                Stream.concat(
                                    join.identity().stream(), Stream.ofNullable(join.condition()))),
                    Stream.ofNullable(chain.group()).flatMap(Rel::expressions))));
    this.sources = IntStream.range(0, items.size()).mapToObj(this::source).toList();
    this.narrowed = ViewTree.itemsOf(sources);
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
    BoundSelect query = BoundSelect.of(select, scope);
    LookupChain chain = ViewLimits.chainOf(query);
    ViewBinder binder = new ViewBinder(query, chain);
    ResultShape results = new ResultShape(name, query, chain, shape);
    FamilySchema layout = results.layout(shape);
    Rel.Project tree =
        binder.tree(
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
            binder.sources,
            chain.group() != null,
            layout,
            ViewTree.toBytes(tree)));
  }

  /**
   * Returns the {@link ViewTree}. {@code fields} are those of a result, and start with its
   * identity.
   */
  private Rel.Project tree(List<Expr> fields, int identitySize) {
    Rel rows = new Rel.Scan(narrowed.get(0));
    for (int i = 1; i < items.size(); i++) {
      Lookup join = chain.sources().joins().get(i - 1);
      rows =
          ViewTree.lookingUp(
              rows,
              narrowed.get(i),
              narrowed(join.identity()),
              join.condition() == null ? null : narrowed(join.condition()),
              join.outer());
    }
    rows = rows.where(narrowed(chain.where()));
    int first = Iterables.getLast(narrowed).end();
    Rel.Group group = chain.group();
    if (group == null) {
      return new Rel.Project(rows, first, narrowed(fields));
    }
    // What a group's row needs of its members comes first among the values, then the arguments.
    List<Expr> values = new ArrayList<>(fields.subList(0, identitySize));
    UnaryOperator<Expr> among =
        value -> {
          if (!values.contains(value)) {
            values.add(value);
          }
          return new Expr.Column(first + values.indexOf(value), value.type());
        };
    Function<Expr, @Nullable Expr> shared =
        each ->
            group.keys().contains(each)
                    || (each instanceof Expr.Column column && itemOf(column) >= 0)
                ? among.apply(each)
                : null;
    Iterables.concat(fields, chain.having()).forEach(each -> each.replacing(shared));
    int sharedCount = values.size();
    List<Aggregate> aggregates = new ArrayList<>();
    for (Aggregate each : group.aggregates()) {
      aggregates.add(
          new Aggregate(
              each.function(),
              each.argument() == null ? null : among.apply(each.argument()),
              each.distinct() && !each.isExtreme(),
              each.position()));
    }
    List<Integer> positions = aggregates.stream().map(Aggregate::position).toList();
    int results = first + values.size();
    UnaryOperator<Expr> overGroup =
        expr ->
            expr.replacing(
                part ->
                    part instanceof Expr.Column column && positions.contains(column.position())
                        ? new Expr.Column(
                            results + positions.indexOf(column.position()), column.type())
                        : shared.apply(part));
    Rel.Project members = new Rel.Project(rows, first, narrowed(values));
    Rel groups =
        new Rel.Group(
            members,
            IntStream.range(0, sharedCount).<Expr>mapToObj(members::column).toList(),
            IntStream.range(0, aggregates.size())
                .mapToObj(i -> aggregates.get(i).at(results + i))
                .toList());
    return new Rel.Project(
        groups.where(chain.having().stream().map(overGroup).toList()),
        results + aggregates.size(),
        fields.stream().map(overGroup).toList());
  }

  private int itemOf(Expr.Column column) {
    return Iterables.indexOf(items, item -> item.holds(column.position()));
  }

  private Computation.Source source(int index) {
    FromItem item = items.get(index);
    List<Name> identity =
        (index == 0 ? item.family() : chain.sources().joins().get(index - 1).table())
            .identityNames();
    return new Computation.Source(
        item.named().name(),
        identity,
        Stream.concat(
                identity.stream(), mentioned.stream().flatMap(each -> item.fieldOf(each).stream()))
            .distinct()
            .map(field -> item.family().field(field).withoutDefault())
            .toList());
  }

  private List<Expr> narrowed(List<Expr> exprs) {
    return exprs.stream().map(this::narrowed).toList();
  }

  private Expr narrowed(Expr expr) {
    return expr.replacing(
        part ->
            part instanceof Expr.Column column
                ? narrowed
                    .get(itemOf(column))
                    .column(items.get(itemOf(column)).fieldOf(column).orElseThrow())
                : null);
  }
}
