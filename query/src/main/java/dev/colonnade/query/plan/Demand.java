package dev.colonnade.query.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Grouping;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a SELECT asks of whatever serves it. It does not depend on which that is.
 *
 * @param where the conditions by which records are found
 * @param order that of ORDER BY; or without one, that in which WITH TIES compares
 * @param late the conditions that are tested only once the ranks have been counted
 * @param counted the ranks that are counted as the results pass, with their positions
 * @param lookedUp the others that name no view, by their positions
 */
public record Demand(
    BoundSelect query,
    Where where,
    List<SortKey> order,
    List<Expr> late,
    Map<Ranking.Measure, Integer> counted,
    Map<Integer, Expr> lookedUp) {
  /** Returns the demand of a SELECT, as it is if its ranks are left aside. */
  static Demand of(BoundSelect query) {
    Where where = new Where(query.from(), query.where());
    boolean isImplied = query.order().isEmpty() && query.select().limits().takeTies();
    return new Demand(
        query,
        where,
        isImplied ? impliedOrder(query, where) : query.order(),
        List.of(),
        Map.of(),
        Map.of());
  }

  /**
   * Records tie on the first name field that WHERE does not fix, within a row of what FROM names.
   * Groups never do.
   */
  private static List<SortKey> impliedOrder(BoundSelect query, Where where) {
    FamilySchema named = query.from().named();
    Grouping groups = query.grouping();
    List<KeyField> fields =
        named.identity().subList(0, Math.min(scopeIn(named, where) + 1, named.identity().size()));
    return groups != null
        ? groups.keys()
        : fields.stream()
            .map(field -> new SortKey(query.from().column(field.name()), field.direction()))
            .toList();
  }

  /** Returns the number of fields of the row key, and of the fixed ones that follow it. */
  static int scopeIn(FamilySchema table, Where where) {
    return table.key().size()
        + (int) table.columnName().stream().takeWhile(field -> where.fixes(field.name())).count();
  }

  /**
   * Returns the order in which counted ranks tie. Rows that IN merges make one ranking, whose
   * records tie as those of a view do.
   */
  public List<SortKey> rankOrder() {
    FromItem from = query.from();
    List<Expr> ordered = Lists.transform(order, SortKey::expr);
    boolean mergesRows =
        query.grouping() == null
            && query.select().limits().perRow() == null
            && where.fields().stream()
                .anyMatch(
                    field ->
                        where.lists(field)
                            && !where.fixes(field)
                            && !ordered.contains(from.column(field)));
    List<Expr> identity = from.columns(from.family().identityNames());
    Set<Expr> fixed = where.constants();
    int least = 1 + (int) ordered.stream().takeWhile(fixed::contains).count();
    int size = order.size();
    while (mergesRows && size > least && identity.contains(ordered.get(size - 1))) {
      size--;
    }
    return order.subList(0, size);
  }

  /** Returns the leading items of the order that put the rows of PER ROW LIMIT in order. */
  List<SortKey> orderOfRows() {
    Set<Expr> row = where.constants();
    query.row().forEach(key -> row.add(key.expr()));
    return query.row().isEmpty()
        ? List.of()
        : order.stream().takeWhile(key -> query.sources().determines(row, key.expr())).toList();
  }

  /** Returns keys that put the results in their order, whatever order they came in. */
  List<SortKey> sortKeys() {
    Stream<SortKey> row =
        query.row().stream()
            .map(
                key ->
                    order.stream()
                        .filter(each -> key.expr().operands().contains(each.expr()))
                        .findFirst()
                        .map(time -> new SortKey(key.expr(), time.direction()))
                        .orElse(key));
    return Streams.concat(orderOfRows().stream(), row, order.stream().skip(orderOfRows().size()))
        .toList();
  }
}
