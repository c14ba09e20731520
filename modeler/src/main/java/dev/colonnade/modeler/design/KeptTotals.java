package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.query.plan.Precomputation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts lookups of totals in place of subqueries such as {@code (SELECT count(*) FROM bid WHERE
 * bid.item = item.id)}. A condition on the summed records alone becomes a FILTER, so that all the
 * totals of a table by one key can share a view.
 */
final class KeptTotals {
  /**
   * The totals of one table for one row.
   *
   * @param outer gives each of the {@code keys}
   */
  private record Link(Name label, QualifiedName table, List<Name> keys, List<Expression> outer) {
    Object identity() {
      return List.of(table, keys, outer.stream().map(Printer::print).toList());
    }
  }

  private record Total(Expression subquery, Link link, Expression.Invocation aggregate) {}

  private final BoundSelect bound;
  private final Select select;
  private final List<List<Total>> byLink;

  private KeptTotals(BoundSelect bound, List<Total> totals) {
    this.bound = bound;
    this.select = bound.select();
    this.byLink =
        Multimaps.index(totals, each -> each.link().identity()).asMap().values().stream()
            .map(List::copyOf)
            .toList();
  }

  /** Returns one for a SELECT that has such a subquery, and no groups of its own. */
  static Optional<KeptTotals> of(BoundSelect bound, Scope scope) {
    Select select = bound.select();
    if (select.source() == null
        || select.source() instanceof From.Compound
        || !select.groupBy().isEmpty()
        || select.expressions().flatMap(Expression::parts).anyMatch(Expression::isAggregate)
        || select.selectors().stream().anyMatch(each -> each.value() instanceof Expression.Star)) {
      return Optional.empty();
    }
    List<Total> totals = new ArrayList<>();
    Streams.concat(
            select.selectors().stream().map(Select.Selector::value),
            select.where().stream(),
            select.orderBy().stream().map(Select.Ordering::value))
        .forEach(each -> collect(each, scope, totals));
    return totals.isEmpty() ? Optional.empty() : Optional.of(new KeptTotals(bound, totals));
  }

  private static void collect(Expression text, Scope scope, List<Total> totals) {
    if (text instanceof Expression.Subquery subquery) {
      totalOf(subquery, scope).ifPresent(totals::add);
    } else if (!text.isSubquery()) {
      text.operands().forEach(each -> collect(each, scope, totals));
    }
  }

  private static Optional<Total> totalOf(Expression.Subquery subquery, Scope scope) {
    Select inner = subquery.select();
    if (!isOneTotal(inner)
        || inner.selectors().size() > 1
        || !inner.selectors().get(0).value().isAggregate()) {
      return Optional.empty();
    }
    From.Table table = (From.Table) requireNonNull(inner.source());
    FamilySchema family = scope.schemaOf(table.name());
    Predicate<Identifier> isOwn =
        field ->
            field.qualifier() == null
                ? family.has(field.name())
                : field.qualifier().equals(table.label().name());
    SortedMap<Name, Expression> keys = new TreeMap<>(Comparator.comparingInt(family::indexOf));
    List<Expression> filters = new ArrayList<>();
    for (Expression condition : inner.where()) {
      List<Identifier> sides = condition.fields().toList();
      if (sides.stream().allMatch(isOwn)) {
        filters.add(condition);
        continue;
      }
      boolean isLink =
          Syntax.EQUAL.isFormOf(condition)
              && condition.operands().stream().allMatch(Expression.FieldValue.class::isInstance)
              && sides.stream().anyMatch(isOwn);
      int own = isLink && isOwn.test(sides.get(0)) ? 0 : 1;
      if (!isLink || keys.put(sides.get(own).name(), condition.operands().get(1 - own)) != null) {
        return Optional.empty();
      }
    }
    Expression aggregate =
        filtered((Expression.Invocation) inner.selectors().get(0).value(), filters);
    return keys.isEmpty() || !aggregate.fields().allMatch(isOwn)
        ? Optional.empty()
        : Optional.of(
            new Total(
                subquery,
                new Link(
                    table.label().name(),
                    family.name(),
                    List.copyOf(keys.keySet()),
                    List.copyOf(keys.values())),
                (Expression.Invocation)
                    aggregate.withFields(field -> new Identifier(field.name(), field.place()))));
  }

  private static boolean isOneTotal(Select select) {
    return select.readsOneTable()
        && select.groupBy().isEmpty()
        && select.having().isEmpty()
        && select.limits().equals(Select.Limits.NONE)
        && select.selectors().stream()
            .flatMap(each -> each.value().parts())
            .anyMatch(Expression::isAggregate);
  }

  private static Expression.Invocation filtered(
      Expression.Invocation call, List<Expression> conditions) {
    List<Expression> all =
        Stream.concat(conditions.stream(), Stream.ofNullable(call.filter())).toList();
    return call.withFilter(
        all.size() > 1
            ? new Expression.Operation(Syntax.AND, all, call.place())
            : Iterables.getOnlyElement(all, null));
  }

  /**
   * For a total that is asked with a parameter, returns the same with its other conditions as
   * FILTERs, if it has any.
   */
  static Optional<Select> withFilters(Select select) {
    Map<Boolean, List<Expression>> byVarying =
        select.where().stream().collect(partitioningBy(Precomputation::varies));
    List<Expression> tests = requireNonNull(byVarying.get(true));
    List<Expression> filters = requireNonNull(byVarying.get(false));
    if (!isOneTotal(select) || tests.isEmpty() || filters.isEmpty()) {
      return Optional.empty();
    }
    List<Select.Selector> selectors =
        select.selectors().stream()
            .map(
                each ->
                    Printer.headed(
                        each.value()
                            .replacing(
                                part ->
                                    part.isAggregate()
                                        ? filtered((Expression.Invocation) part, filters)
                                        : null),
                        each.alias() != null
                            ? each.alias().name()
                            : Name.abridged(Printer.print(each.value()))))
            .toList();
    return Optional.of(
        Select.of(selectors, select.source(), tests, List.of(), List.of(), select.place()));
  }

  /** Returns whether a table is read only for such a total. */
  boolean sumsUp(FromItem item) {
    return byLink.stream()
            .flatMap(List::stream)
            .anyMatch(total -> total.link().label().equals(item.name()))
        && bound
            .tree()
            .parts()
            .filter(Rel.Group.class::isInstance)
            .flatMap(Rel::items)
            .anyMatch(item::equals);
  }

  /** Returns for each lookup a SELECT of its keys and then its totals. */
  List<Select> selects() {
    return byLink.stream().map(this::selectOf).toList();
  }

  private Select selectOf(List<Total> totals) {
    Link link = totals.get(0).link();
    Place place = select.place();
    List<Expression> keys =
        link.keys().stream()
            .<Expression>map(key -> new Expression.FieldValue(new Identifier(key, place)))
            .toList();
    return Select.of(
        Stream.concat(
                keys.stream().map(key -> new Select.Selector(key, null)),
                totals.stream()
                    .map(total -> new Select.Selector(total.aggregate(), aliasOf(total))))
            .toList(),
        new From.Table(Reference.to(link.table(), place), null),
        Streams.mapWithIndex(
                keys.stream(),
                (key, i) ->
                    Syntax.EQUAL.of(place, key, new Literal.Parameter((int) i, null, place)))
            .toList(),
        keys,
        List.of(),
        place);
  }

  private @Nullable Identifier aliasOf(Total total) {
    return select.selectors().stream()
        .filter(each -> each.value().equals(total.subquery()))
        .findFirst()
        .map(Select.Selector::alias)
        .orElse(null);
  }

  /** Returns the SELECT with lookups, given what reads each of the {@link #selects} from a view. */
  Select joining(List<Select> readings) {
    Place place = select.place();
    Set<Name> labels =
        bound
            .tree()
            .items()
            .filter(item -> !sumsUp(item))
            .map(FromItem::name)
            .collect(toCollection(HashSet::new));
    Map<Expression, Expression> lookups = new HashMap<>();
    From source = requireNonNull(select.source());
    for (int i = 0; i < byLink.size(); i++) {
      List<Total> totals = byLink.get(i);
      Link link = totals.get(0).link();
      Name label = Name.firstFree(link.label().toString(), labels::add);
      Iterator<Expression> fields =
          readings.get(i).selectors().stream()
              .map(
                  each ->
                      each.value().withFields(field -> new Identifier(label, field.name(), place)))
              .iterator();
      List<Expression> on =
          link.outer().stream()
              .<Expression>map(outer -> Syntax.EQUAL.of(place, fields.next(), qualified(outer)))
              .toList();
      totals.forEach(
          total -> lookups.put(total.subquery(), orNone(total.aggregate(), fields.next())));
      source =
          new From.Join(
              From.Join.Kind.LEFT,
              source,
              new From.Table(readings.get(i).from(), new Identifier(label, place)),
              List.of(),
              on);
    }
    Select replaced =
        select.withExpressions(
            each ->
                each.replacing(
                    part ->
                        part instanceof Expression.FieldValue
                            ? qualified(part)
                            : lookups.get(part)));
    return replaced
        .withSelectors(
            Streams.zip(
                    replaced.selectors().stream(),
                    bound.outputs().stream(),
                    (each, output) -> Printer.headed(each.value(), output.heading()))
                .toList())
        .withSource(source);
  }

  /** A record that nothing refers to has no group. */
  private static Expression orNone(Expression.Invocation aggregate, Expression field) {
    return aggregate.function().equals(Name.of("count"))
        ? new Expression.Invocation(
            Name.of("coalesce"),
            false,
            List.of(field, new Literal.Numeric("0", field.place())),
            field.place())
        : field;
  }

  /** The view may have a field of the same name. */
  private Expression qualified(Expression value) {
    return value.withFields(
        field ->
            field.qualifier() != null || select.aliases().contains(field.name())
                ? field
                : bound
                    .tree()
                    .items()
                    .filter(item -> !sumsUp(item) && item.named().has(field.name()))
                    .findFirst()
                    .map(item -> new Identifier(item.name(), field.name(), field.place()))
                    .orElse(field));
  }
}
