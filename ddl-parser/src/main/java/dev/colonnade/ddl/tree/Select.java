package dev.colonnade.ddl.tree;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT.
 *
 * @param where the conditions that AND joins
 */
public record Select(
    List<Selector> selectors,
    Reference from,
    @Nullable Identifier alias,
    List<Join> joins,
    List<Expression> where,
    List<Expression> groupBy,
    List<Expression> having,
    List<Ordering> orderBy,
    Limits limits,
    boolean allowsFiltering,
    Place place)
    implements Statement {

  /** One item after SELECT. */
  public record Selector(Expression value, @Nullable Identifier alias) {}

  /** A JOIN, which has either {@code using} or {@code on}. */
  public record Join(
      boolean outer,
      Reference table,
      @Nullable Identifier alias,
      List<Identifier> using,
      List<Expression> on) {}

  /** One item after ORDER BY. */
  public record Ordering(Expression value, Direction direction) {}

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

  /** Returns the same SELECT on another family. */
  public Select withFrom(Reference other) {
    return new Select(
        selectors,
        other,
        alias,
        joins,
        where,
        groupBy,
        having,
        orderBy,
        limits,
        allowsFiltering,
        place);
  }

  /** Returns the same SELECT with an alias after what FROM names. */
  public Select withAlias(Identifier other) {
    return new Select(
        selectors,
        from,
        other,
        joins,
        where,
        groupBy,
        having,
        orderBy,
        limits,
        allowsFiltering,
        place);
  }

  /** Returns the same SELECT with other JOINs. */
  public Select withJoins(List<Join> others) {
    return new Select(
        selectors,
        from,
        alias,
        others,
        where,
        groupBy,
        having,
        orderBy,
        limits,
        allowsFiltering,
        place);
  }

  /** Returns the same SELECT with other items after the word. */
  public Select withSelectors(List<Selector> others) {
    return new Select(
        others,
        from,
        alias,
        joins,
        where,
        groupBy,
        having,
        orderBy,
        limits,
        allowsFiltering,
        place);
  }

  /** Returns the same SELECT with or without ALLOW FILTERING. */
  public Select withFiltering(boolean allowed) {
    return new Select(
        selectors, from, alias, joins, where, groupBy, having, orderBy, limits, allowed, place);
  }

  /** Returns the same SELECT with other names after FROM and JOIN. */
  public Select withTables(UnaryOperator<Reference> change) {
    List<Join> changed =
        joins.stream()
            .map(
                each ->
                    new Join(each.outer, change.apply(each.table), each.alias, each.using, each.on))
            .toList();
    return withJoins(changed).withFrom(change.apply(from));
  }

  /** Returns the same SELECT as it is written while a keyspace is in use. */
  public Select within(Name keyspace) {
    return withTables(table -> keyspace.equals(table.keyspace()) ? table.in(null) : table);
  }

  /** Returns the same SELECT with each of its {@link #expressions} changed. */
  public Select withExpressions(UnaryOperator<Expression> change) {
    UnaryOperator<List<Expression>> all = list -> list.stream().map(change).toList();
    return new Select(
        selectors.stream().map(each -> new Selector(change.apply(each.value), each.alias)).toList(),
        from,
        alias,
        joins.stream()
            .map(
                each ->
                    new Join(each.outer, each.table, each.alias, each.using, all.apply(each.on)))
            .toList(),
        all.apply(where),
        all.apply(groupBy),
        all.apply(having),
        orderBy.stream()
            .map(each -> new Ordering(change.apply(each.value), each.direction))
            .toList(),
        new Limits(limits.perRow, limits.total, limits.offset, all.apply(limits.around)),
        allowsFiltering,
        place);
  }

  /**
   * Returns the same SELECT, without the name of its family before a field where that says nothing.
   */
  public Select withPlainFields() {
    Set<Name> aliases = aliases();
    return alias != null || !joins.isEmpty()
        ? this
        : withExpressions(
            each ->
                each.withLeaves(
                    leaf -> {
                      if (leaf instanceof Expression.FieldValue value
                          && from.name().equals(value.field().qualifier())
                          && !aliases.contains(value.field().name())) {
                        return new Expression.FieldValue(
                            new Identifier(value.field().name(), leaf.place()));
                      }
                      return leaf instanceof Expression.Star star
                              && from.name().equals(star.qualifier())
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

  /** Returns the expressions of all its clauses. */
  public Stream<Expression> expressions() {
    return Streams.concat(
        selectors.stream().map(Selector::value),
        joins.stream().flatMap(each -> each.on.stream()),
        where.stream(),
        groupBy.stream(),
        having.stream(),
        orderBy.stream().map(Ordering::value),
        limits.around.stream());
  }

  /** Returns whether FROM or a JOIN names a file. */
  public boolean readsFiles() {
    return from.file() != null || joins.stream().anyMatch(each -> each.table.file() != null);
  }

  /** Returns the families and views that it names. */
  public List<Reference> tables() {
    Stream<Reference> ranked =
        expressions()
            .flatMap(Expression::parts)
            .flatMap(
                each ->
                    Stream.ofNullable(
                        each instanceof Expression.RankCall rank ? rank.view() : null));
    return Streams.concat(Stream.of(from), joins.stream().map(Join::table), ranked).toList();
  }
}
