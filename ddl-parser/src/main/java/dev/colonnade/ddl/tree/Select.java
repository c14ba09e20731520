package dev.colonnade.ddl.tree;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT.
 *
 * @param source null if it has no FROM
 * @param where the conditions that AND joins
 */
public record Select(
    List<Named> with,
    boolean distinct,
    List<Selector> selectors,
    @Nullable From source,
    List<Expression> where,
    List<Expression> groupBy,
    List<Expression> having,
    List<Ordering> orderBy,
    Limits limits,
    boolean allowsFiltering,
    Place place)
    implements Statement {
  /** One item after WITH. {@code fields} rename the first of its SELECT's own. */
  public record Named(Identifier name, List<Identifier> fields, Select select) {}

  /** One item after SELECT. */
  public record Selector(Expression value, @Nullable Identifier alias) {}

  /** One item after ORDER BY. */
  public record Ordering(Expression value, Direction direction, boolean nullsFirst) {
    /** With nulls last. */
    public Ordering(Expression value, Direction direction) {
      this(value, direction, /* nullsFirst= */ false);
    }

    /** Returns the same order of another value. */
    public Ordering of(Expression other) {
      return new Ordering(other, direction, nullsFirst);
    }
  }

  /** A LIMIT, or a PER ROW LIMIT. */
  public record Limit(Literal count, boolean withTies) {}

  /**
   * Which of the results are taken.
   *
   * @param around the conditions after EACH SIDE OF, if there are any
   */
  public record Limits(
      @Nullable Limit perRow,
      @Nullable Limit total,
      @Nullable Literal offset,
      List<Expression> around) {
    /** Takes them all. */
    public static final Limits NONE = new Limits(null, null, null, List.of());

    /** Returns whether either limit is WITH TIES. */
    public boolean takeTies() {
      return (perRow != null && perRow.withTies()) || (total != null && total.withTies());
    }
  }

  /** Returns a SELECT that has only these clauses. */
  public static Select of(
      List<Selector> selectors,
      @Nullable From source,
      List<Expression> where,
      List<Expression> groupBy,
      List<Expression> having,
      Place place) {
    return new Select(
        List.of(),
        false,
        selectors,
        source,
        where,
        groupBy,
        having,
        List.of(),
        Limits.NONE,
        false,
        place);
  }

  /** Returns the same SELECT with other clauses after HAVING. */
  public Select ending(List<Ordering> order, Limits taken, boolean filters) {
    return new Select(
        with, distinct, selectors, source, where, groupBy, having, order, taken, filters, place);
  }

  /** Returns the same SELECT with or without ALLOW FILTERING. */
  public Select withFiltering(boolean allowed) {
    return ending(orderBy, limits, allowed);
  }

  /** Returns the same SELECT with other items after the word. */
  public Select withSelectors(List<Selector> others) {
    return with(with, others, source);
  }

  /** Returns the same SELECT with something else after FROM. */
  public Select withSource(From other) {
    return with(with, selectors, other);
  }

  private Select with(List<Named> named, List<Selector> selected, @Nullable From read) {
    return new Select(
        named,
        distinct,
        selected,
        read,
        where,
        groupBy,
        having,
        orderBy,
        limits,
        allowsFiltering,
        place);
  }

  /**
   * Returns the first family, view or file that it names. That gives its keyspace to a view or a
   * named query.
   *
   * @throws ScriptException if it names none
   */
  public Reference from() {
    return sources()
        .findFirst()
        .orElseThrow(() -> place.error("this SELECT reads no family", "give it a FROM"))
        .name();
  }

  /** Returns whether FROM names one table, and it has no subquery. */
  public boolean readsOneTable() {
    return source instanceof From.Table && isFlat();
  }

  /** Returns whether it has no subquery, and joins only tables, one by one. */
  public boolean isFlat() {
    return source != null
        && selects().count() == 1
        && parts()
            .allMatch(
                part ->
                    part instanceof From.Table
                        || (part instanceof From.Join join && join.right() instanceof From.Table));
  }

  /** Returns the alias of the first table of a {@linkplain #isFlat flat} SELECT, if it has one. */
  public @Nullable Identifier alias() {
    return sources().findFirst().orElseThrow().alias();
  }

  /** Returns a {@linkplain #isFlat flat} SELECT with another table in place of its first. */
  public Select withFrom(Reference table, @Nullable Identifier alias) {
    From first = parts().findFirst().orElseThrow();
    return withSource(
        requireNonNull(source)
            .withLeaves(leaf -> leaf.equals(first) ? new From.Table(table, alias) : leaf));
  }

  /** Returns the same SELECT with other names for all its {@link #sources}. */
  public Select withTables(UnaryOperator<Reference> change) {
    return withSources(table -> new From.Table(change.apply(table.name()), table.alias()));
  }

  /** Returns the same SELECT with others in place of all its {@link #sources}. */
  public Select withSources(UnaryOperator<From.Table> change) {
    return withSelects(
        each ->
            each.source == null
                ? each
                : each.withSource(
                    each.source.withLeaves(
                        leaf -> leaf instanceof From.Table table ? change.apply(table) : leaf)));
  }

  /** Returns it with each of its {@link #selects} changed, after those inside that one. */
  public Select withSelects(UnaryOperator<Select> change) {
    return change.apply(withInner(each -> each.withSelects(change)));
  }

  private Select withInner(UnaryOperator<Select> inner) {
    UnaryOperator<From> ofLeaf =
        leaf -> {
          if (leaf instanceof From.Derived derived) {
            return new From.Derived(
                inner.apply(derived.select()), derived.alias(), derived.fields());
          }
          return leaf instanceof From.Compound compound
              ? new From.Compound(
                  compound.operator(),
                  compound.all(),
                  compound.operands().stream().map(inner).toList())
              : leaf;
        };
    return with(
            with.stream()
                .map(each -> new Named(each.name, each.fields, inner.apply(each.select)))
                .toList(),
            selectors,
            source == null ? null : source.withLeaves(ofLeaf))
        .withExpressions(
            each ->
                each.withLeaves(
                    leaf ->
                        leaf instanceof Expression.Subquery subquery
                            ? new Expression.Subquery(inner.apply(subquery.select()), leaf.place())
                            : leaf));
  }

  /** Returns the same SELECT as it is written while a keyspace is in use. */
  public Select within(Name keyspace) {
    Set<Name> hiding =
        selects()
            .flatMap(each -> each.with.stream())
            .map(each -> each.name.name())
            .collect(toImmutableSet());
    return withTables(
        table ->
            keyspace.equals(table.keyspace()) && !hiding.contains(table.name())
                ? table.in(null)
                : table);
  }

  /** Returns the same SELECT with each of its {@link #expressions} changed. */
  public Select withExpressions(UnaryOperator<Expression> change) {
    UnaryOperator<List<Expression>> all = list -> list.stream().map(change).toList();
    return new Select(
        with,
        distinct,
        selectors.stream().map(each -> new Selector(change.apply(each.value), each.alias)).toList(),
        source == null ? null : source.withExpressions(change),
        all.apply(where),
        all.apply(groupBy),
        all.apply(having),
        orderBy.stream().map(each -> each.of(change.apply(each.value))).toList(),
        new Limits(limits.perRow, limits.total, limits.offset, all.apply(limits.around)),
        allowsFiltering,
        place);
  }

  /**
   * Returns the same SELECT, without the name of its family before a field where that says nothing.
   */
  public Select withPlainFields() {
    if (!readsOneTable() || !(source instanceof From.Table table) || table.alias() != null) {
      return this;
    }
    Set<Name> aliases = aliases();
    Name family = table.name().name();
    return withExpressions(
        each ->
            each.withLeaves(
                leaf -> {
                  if (leaf instanceof Expression.FieldValue value
                      && family.equals(value.field().qualifier())
                      && !aliases.contains(value.field().name())) {
                    return new Expression.FieldValue(
                        new Identifier(value.field().name(), leaf.place()));
                  }
                  return leaf instanceof Expression.Star star && family.equals(star.qualifier())
                      ? new Expression.Star(null, leaf.place())
                      : leaf;
                }));
  }

  /** Returns the names that AS gives to something other than the field of that name. */
  public Set<Name> aliases() {
    return selectors.stream()
        .filter(
            each ->
                each.alias != null
                    && !(each.value instanceof Expression.FieldValue value
                        && value.field().name().equals(each.alias.name())))
        .map(each -> requireNonNull(each.alias).name())
        .collect(toImmutableSet());
  }

  /** Returns the same SELECT with these fields in place of each {@code *}. */
  public Select withStarAs(List<Name> fields) {
    return withSelectors(
        selectors.stream()
            .flatMap(
                each ->
                    each.value instanceof Expression.Star star
                        ? fields.stream()
                            .map(
                                field ->
                                    new Selector(
                                        new Expression.FieldValue(
                                            new Identifier(field, star.place())),
                                        null))
                        : Stream.of(each))
            .toList());
  }

  private Stream<From> parts() {
    return Stream.ofNullable(source).flatMap(From::parts);
  }

  /** Returns the joins of its own FROM, each after those inside it. */
  public List<From.Join> joins() {
    return parts().filter(From.Join.class::isInstance).map(From.Join.class::cast).toList();
  }

  /** Returns the expressions of its own clauses. */
  public Stream<Expression> expressions() {
    return Streams.concat(
        selectors.stream().map(Selector::value),
        parts()
            .flatMap(
                part ->
                    part instanceof From.Join join
                        ? join.on().stream()
                        : Stream.ofNullable(
                            part instanceof From.Unnest unnest ? unnest.collection() : null)),
        where.stream(),
        groupBy.stream(),
        having.stream(),
        orderBy.stream().map(Ordering::value),
        limits.around.stream());
  }

  /** Returns it and every SELECT inside it, at any depth. */
  public Stream<Select> selects() {
    return Streams.stream(Traverser.forTree(Select::subqueries).depthFirstPreOrder(this));
  }

  private List<Select> subqueries() {
    List<Select> inner = new ArrayList<>(Lists.transform(with, Named::select));
    for (From part : parts().toList()) {
      if (part instanceof From.Derived derived) {
        inner.add(derived.select());
      } else if (part instanceof From.Compound compound) {
        inner.addAll(compound.operands());
      }
    }
    expressions()
        .flatMap(Expression::parts)
        .filter(Expression.Subquery.class::isInstance)
        .forEach(each -> inner.add(((Expression.Subquery) each).select()));
    return inner;
  }

  /** Returns the families, views and files after any FROM or JOIN, at any depth. */
  public Stream<From.Table> sources() {
    return selects()
        .flatMap(Select::parts)
        .filter(From.Table.class::isInstance)
        .map(From.Table.class::cast);
  }

  /** Returns whether one of its {@link #sources} is a file. */
  public boolean readsFiles() {
    return sources().anyMatch(each -> each.name().file() != null);
  }

  /** Returns the families and views that it names: its {@link #sources}, then those of ranks. */
  public List<Reference> tables() {
    Stream<Reference> ranked =
        selects()
            .flatMap(Select::expressions)
            .flatMap(Expression::parts)
            .flatMap(
                each ->
                    Stream.ofNullable(
                        each instanceof Expression.RankCall rank ? rank.view() : null));
    return Stream.concat(sources().map(From.Table::name), ranked).toList();
  }
}
