package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.query.plan.ComputedAdvice;
import dev.colonnade.query.plan.Precomputation;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parts a SELECT into one that finds its results, for a view to keep, and lookups of fields that it
 * only shows. The view then need not follow those fields.
 */
final class Narrowing {
  /**
   * The two parts.
   *
   * @param widen gives the whole answer, from a SELECT of one table that has the answer of {@code
   *     core}
   */
  record Narrow(Select core, UnaryOperator<Select> widen) {}

  private final BoundSelect bound;
  private final Select select;
  private final Scope scope;
  private final Place place;
  private final Dependencies dependencies;

  /** The columns that the view has anyway. */
  private final Set<Expr> sortedBy;

  private Narrowing(BoundSelect bound, Rel rows, Scope scope) {
    this.bound = bound;
    this.select = bound.select();
    this.scope = scope;
    this.place = select.place();
    this.dependencies = Dependencies.of(rows);
    this.sortedBy =
        Stream.concat(
                select.where().stream()
                    .flatMap(Expression::parts)
                    .flatMap(part -> bound.spelling().meaningOf(part).stream()),
                orderKeys().map(SortKey::expr))
            .collect(toImmutableSet());
  }

  /** Returns one for a SELECT whose results are rows of its FROM, in an order that is its own. */
  static Optional<Narrowing> of(BoundSelect bound, Scope scope) {
    Select select = bound.select();
    Rel rows = bound.tree();
    while (rows instanceof Rel.Limit || rows instanceof Rel.Sort) {
      rows = ((Rel.Unary) rows).input();
    }
    boolean isPlain =
        (rows instanceof Rel.Scan
                || rows instanceof Rel.Join
                || (rows instanceof Rel.Filter filter && !(filter.input() instanceof Rel.Group)))
            && !ComputedAdvice.dependsOnRows(bound)
            && bound.ranksInViews().findAny().isEmpty()
            && select.joins().stream()
                .noneMatch(
                    join ->
                        join.kind() == From.Join.Kind.RIGHT || join.kind() == From.Join.Kind.FULL)
            && select.selectors().stream()
                .noneMatch(each -> each.value() instanceof Expression.Star)
            && Precomputation.of(bound, scope.schema()).isPresent();
    return isPlain ? Optional.of(new Narrowing(bound, rows, scope)) : Optional.empty();
  }

  private Stream<SortKey> orderKeys() {
    return select.orderBy().isEmpty()
        ? Stream.of()
        : bound
            .tree()
            .parts()
            .filter(Rel.Sort.class::isInstance)
            .limit(1)
            .flatMap(sort -> ((Rel.Sort) sort).order().directed().stream());
  }

  /** Returns the tables of which it shows a field that it neither tests nor sorts by. */
  Set<FromItem> shownTables() {
    return select.selectors().stream()
        .flatMap(each -> each.value().parts())
        .filter(Expression.FieldValue.class::isInstance)
        .flatMap(part -> bound.spelling().meaningOf(part).stream())
        .flatMap(column -> ownerOf(column).filter(item -> !isKept(item, column)).stream())
        .collect(toImmutableSet());
  }

  private Optional<FromItem> ownerOf(Expr column) {
    return bound.tree().items().filter(item -> item.fieldOf(column).isPresent()).findFirst();
  }

  private boolean isKept(FromItem item, Expr column) {
    return sortedBy.contains(column)
        || item.columns(item.family().identityNames()).contains(column);
  }

  /** Returns the parts in which the fields of some of the {@link #shownTables} are looked up. */
  Optional<Narrow> lookingUp(Set<FromItem> tables) {
    Parts parts = new Parts(tables, Set.of());
    // A table leaves the view altogether if the rest makes sense without it.
    for (FromItem item : Lists.reverse(dependencies.items())) {
      if (tables.contains(item) && referenceTo(item).isPresent()) {
        Parts fewer = new Parts(tables, Sets.union(parts.dropped, Set.of(item)));
        parts = fewer.binds() ? fewer : parts;
      }
    }
    return Optional.of(parts)
        .filter(Parts::binds)
        .map(chosen -> new Narrow(chosen.core(), chosen::widen));
  }

  /** Returns the fields of other tables by which alone a table is looked up, if it is. */
  private Optional<List<Expr>> referenceTo(FromItem item) {
    return dependencies.joins().stream()
        .filter(lookup -> lookup.offset() == item.offset() && lookup.condition() == null)
        .map(Lookup::identity)
        .filter(identity -> identity.stream().allMatch(each -> ownerOf(each).isPresent()))
        .findFirst();
  }

  /** One attempt. Until {@link #widen}, the fields of the view go by their numbers. */
  private final class Parts {
    final Set<FromItem> dropped;
    private final Set<FromItem> lookedUp;
    private final Name view =
        Name.firstFree(
            "v", name -> bound.tree().items().noneMatch(item -> item.name().equals(name)));
    private final List<Select.Selector> kept = new ArrayList<>();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final Map<FromItem, List<Expression>> joins = new LinkedHashMap<>();
    private final List<Expression> shown;

    Parts(Set<FromItem> lookedUp, Set<FromItem> dropped) {
      this.lookedUp = lookedUp;
      this.dropped = dropped;
      this.shown =
          select.selectors().stream()
              .map(each -> each.value().replacing(part -> valueFor(part, each)))
              .toList();
    }

    private @Nullable Expression valueFor(Expression part, Select.Selector within) {
      if (!(part instanceof Expression.FieldValue) && !part.isSubquery()) {
        return null;
      }
      Expr column = bound.spelling().meaningOf(part).orElse(null);
      FromItem item = column == null ? null : ownerOf(column).orElse(null);
      return column != null
              && item != null
              && (dropped.contains(item) || (lookedUp.contains(item) && !isKept(item, column)))
          ? lookUp(item, column)
          : keep(
              requireNonNullElse(column, part),
              part,
              part.equals(within.value()) ? within.alias() : null);
    }

    private Expression keep(Object key, Expression value, @Nullable Identifier alias) {
      if (numbers.putIfAbsent(key, kept.size()) == null) {
        kept.add(new Select.Selector(value, value instanceof Expression.FieldValue ? null : alias));
      }
      return new Expression.FieldValue(
          new Identifier(view, Name.of("n" + numbers.get(key)), place));
    }

    private Expression lookUp(FromItem item, Expr column) {
      if (!joins.containsKey(item)) {
        List<Expr> own = item.columns(item.family().identityNames());
        List<Expr> given = referenceTo(item).orElse(own);
        joins.put(
            item,
            Streams.zip(
                    own.stream(),
                    given.stream(),
                    (key, value) -> Syntax.EQUAL.of(place, textOf(key), keyFrom(value)))
                .toList());
      }
      return textOf(column);
    }

    private Expression keyFrom(Expr column) {
      FromItem owner = ownerOf(column).orElseThrow();
      return dropped.contains(owner) ? lookUp(owner, column) : keep(column, textOf(column), null);
    }

    private Expression textOf(Expr column) {
      FromItem item = ownerOf(column).orElseThrow();
      return new Expression.FieldValue(
          new Identifier(item.name(), item.fieldOf(column).orElseThrow(), place));
    }

    Select core() {
      List<Select.Ordering> order =
          orderKeys()
              .map(
                  key ->
                      new Select.Ordering(
                          bound.spelling().of(key.expr()), key.direction(), key.nullsFirst()))
              .toList();
      return select
          .withSelectors(kept)
          .withSource(pruned(requireNonNull(select.source())))
          .ending(order, select.limits(), /* filters= */ false)
          .withPlainFields();
    }

    private From pruned(From source) {
      if (!(source instanceof From.Join join)) {
        return source;
      }
      return join.right() instanceof From.Table table
              && dropped.stream().anyMatch(item -> item.name().equals(table.label().name()))
          ? pruned(join.left())
          : new From.Join(join.kind(), pruned(join.left()), join.right(), join.using(), join.on());
    }

    /** It must also have lost the tables that it drops, and no others. */
    boolean binds() {
      try {
        return BoundSelect.of(core(), scope).tree().items().count() + dropped.size()
            == bound.tree().items().count();
      } catch (InvalidInputException e) {
        return false;
      }
    }

    Select widen(Select reading) {
      Select narrow =
          reading.withExpressions(
              each -> each.withFields(field -> new Identifier(view, field.name(), place)));
      UnaryOperator<Expression> named =
          text ->
              text.replacing(
                  part ->
                      part instanceof Expression.FieldValue value
                              && view.equals(value.field().qualifier())
                          ? narrow
                              .selectors()
                              .get(Integer.parseInt(value.field().name().toString().substring(1)))
                              .value()
                          : null);
      From source = new From.Table(reading.from(), new Identifier(view, place));
      for (Map.Entry<FromItem, List<Expression>> join : joins.entrySet()) {
        FromItem item = join.getKey();
        source =
            new From.Join(
                dependencies.padded().contains(item) ? From.Join.Kind.LEFT : From.Join.Kind.INNER,
                source,
                new From.Table(
                    Reference.to(item.named().name(), place),
                    item.name().equals(item.named().name().name())
                        ? null
                        : new Identifier(item.name(), place)),
                List.of(),
                join.getValue().stream().map(named).toList());
      }
      return narrow
          .withSelectors(
              Streams.zip(
                      shown.stream().map(named),
                      bound.outputs().stream(),
                      (value, output) -> Printer.headed(value, output.heading()))
                  .toList())
          .withSource(source);
    }
  }
}
