package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds what follows HAVING in one SELECT: its order, its ranks without OVER, and its limits. */
final class Endings {
  private final Select select;
  private final Binder binder;
  private final Rel records;
  private final @Nullable List<Expr> groups;

  /** The family or view that FROM starts with, if it starts with one. */
  private final @Nullable FromItem from;

  /**
   * {@code records} are those that pass WHERE, and {@code groups} the keys by which they are
   * grouped, if they are.
   */
  Endings(Select select, Binder binder, Rel records, @Nullable List<Expr> groups) {
    this.select = select;
    this.binder = binder;
    this.records = records;
    this.groups = groups;
    boolean startsWithTable =
        select.source() != null
            && select.source().parts().findFirst().orElseThrow() instanceof From.Table;
    this.from = startsWithTable ? binder.names().items().get(0) : null;
  }

  Rel over(
      Rel results, List<SortKey> written, Map<Ranking.Measure, Integer> ranks, List<Expr> around) {
    Select.Limits limits = select.limits();
    List<SortKey> row = limits.perRow() == null ? List.of() : rowKeys(limits.perRow());
    List<SortKey> order = written.isEmpty() && limits.takeTies() ? impliedOrder() : written;
    SortOrder collation = row.isEmpty() ? SortOrder.of(order) : byRows(row, order);
    Rel rows = collation.isNone() ? results : new Rel.Sort(results, collation);
    if (!ranks.isEmpty()) {
      if (written.isEmpty()
          && (groups != null
              || from == null
              || from.named().identityNames().contains(FromItem.RECORD_NUMBER))) {
        throw select
            .place()
            .error(
                (groups != null ? "groups" : "these records") + " have no order to be ranked in",
                "add an ORDER BY");
      }
      rows = new Rel.Rank(rows, groups == null ? from : null, row, written, ranks);
    }
    List<SortKey> ties = Stream.concat(row.stream(), order.stream()).toList();
    Select.Limit perRow = limits.perRow();
    if (perRow != null) {
      rows =
          new Rel.Limit(
              rows, row, null, count(perRow.count(), "a limit"), perRow.withTies() ? ties : null);
    }
    Select.Limit total = limits.total();
    Expr count = total == null ? null : count(total.count(), "a limit");
    if (!around.isEmpty()) {
      return new Rel.Around(rows, requireNonNull(count), around);
    }
    Expr offset = limits.offset() == null ? null : count(limits.offset(), "an offset");
    return count == null && offset == null
        ? rows
        : new Rel.Limit(rows, null, offset, count, total != null && total.withTies() ? ties : null);
  }

  private Expr count(Literal written, String what) {
    return binder.literal(
        written, Types.BIGINT, (given, literals) -> literals.readCount(given, 0, what));
  }

  /** Returns what the records of one row share. */
  private List<SortKey> rowKeys(Select.Limit limit) {
    if (from == null || select.distinct()) {
      throw limit
          .count()
          .place()
          .error(
              "these results have no rows, which PER ROW LIMIT needs",
              "select row_number() OVER (PARTITION BY … ORDER BY …) in a subquery, and test that");
    }
    FamilySchema named = from.named();
    List<SortKey> row = new ArrayList<>();
    named
        .key()
        .forEach(
            field ->
                row.add(new SortKey(requireNonNull(from).column(field.name()), field.direction())));
    Bucket bucket = named.bucket();
    if (bucket != null) {
      row.add(
          new SortKey(
              from.periodOf(bucket),
              named.identity().get(named.indexOf(bucket.field())).direction()));
    }
    return row;
  }

  /**
   * Records tie on the first name field that WHERE does not fix, within a row of what FROM names.
   * Groups never do.
   */
  private List<SortKey> impliedOrder() {
    if (groups != null) {
      return SortKey.ascending(groups);
    } else if (from == null) {
      throw select
          .place()
          .error("these results have no order in which they could tie", "add an ORDER BY");
    }
    FromItem item = from;
    List<KeyField> identity = item.named().identity();
    return identity
        .subList(0, Math.min(Where.of(records, item).scopeIn(item.named()) + 1, identity.size()))
        .stream()
        .map(field -> new SortKey(item.column(field.name()), field.direction()))
        .toList();
  }

  /**
   * With PER ROW LIMIT, the leading items of the order that a row settles put the rows in order,
   * and the rest each row.
   */
  private SortOrder byRows(List<SortKey> row, List<SortKey> order) {
    Set<Expr> known = Where.of(records, requireNonNull(from)).constants();
    row.forEach(key -> known.add(key.expr()));
    Dependencies sources = Dependencies.of(records);
    int leading =
        (int) order.stream().takeWhile(key -> sources.determines(known, key.expr())).count();
    // Time buckets run in the direction of their time.
    List<SortKey> partition =
        row.stream()
            .map(
                key ->
                    order.stream()
                        .filter(each -> key.expr().operands().contains(each.expr()))
                        .findFirst()
                        .map(time -> new SortKey(key.expr(), time.direction()))
                        .orElse(key))
            .toList();
    return new SortOrder(
        order.subList(0, leading), partition, order.subList(leading, order.size()));
  }
}
