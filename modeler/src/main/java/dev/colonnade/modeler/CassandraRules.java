package dev.colonnade.modeler;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.FieldTest;
import dev.colonnade.ddl.bind.FieldTest.Form;
import dev.colonnade.ddl.bind.FromItem;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.TableSlice;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where Cassandra asks more of a SELECT on one of its own tables than Colonnade does. */
final class CassandraRules {
  private CassandraRules() {}

  /** Returns whether the fields that are no slice of the table all have an index. */
  static boolean usesIndex(BoundSelect query, Reading.CqlTable known) {
    List<Expr> others =
        query.where().stream()
            .filter(
                each ->
                    FieldTest.of(each, query.from(), Expr::isInvariant)
                        .filter(
                            test ->
                                (test.form() == Form.EQUAL ? known.indexed() : known.rangeIndexed())
                                    .contains(test.field()))
                        .isEmpty())
            .toList();
    return others.size() < query.where().size()
        && (others.isEmpty() || isSliceOfNamedRows(others, query.from()))
        && !isSliceOfNamedRows(query.where(), query.from())
        && query.order().isEmpty();
  }

  private static boolean isSliceOfNamedRows(List<Expr> conditions, FromItem from) {
    TableSlice slice =
        new TableSlice(new Where(from, conditions), from.named(), /* filters= */ false);
    return slice.rest().isEmpty() && !slice.scansRows();
  }

  /** Returns why Cassandra would refuse what {@code read} serves. */
  static Optional<String> obstacle(Plan.Read read) {
    BoundSelect query = read.query();
    Select select = query.select();
    FamilySchema table = query.from().named();
    TableSlice slice = read.slice();
    List<Name> key = table.keyNames();
    Set<Name> grouped =
        select.groupBy().stream()
            .flatMap(Expression::fields)
            .map(Identifier::name)
            .collect(toImmutableSet());
    if (select
            .expressions()
            .flatMap(Expression::parts)
            .anyMatch(Expression.RankCall.class::isInstance)
        || select.limits().takeTies()) {
      return Optional.of("CQL has no rank() and no WITH TIES");
    } else if (!select.joins().isEmpty()
        || !select.having().isEmpty()
        || select.limits().offset() != null
        || !select.limits().around().isEmpty()) {
      return Optional.of("CQL has no JOIN, HAVING, OFFSET or EACH SIDE OF");
    } else if (!read.table().name().equals(table.name())) {
      return Optional.of(
          "it never chooses a view by itself; name '" + read.table().name().name() + "' in FROM");
    } else if (!slice.rest().isEmpty() && !select.allowsFiltering()) {
      return slice.obstacle();
    } else if (slice.scansRows() && !(select.where().isEmpty() && select.orderBy().isEmpty())) {
      return Optional.of(
          "a WHERE or an ORDER BY needs = or IN on the whole partition key ("
              + Wording.list(key)
              + ")");
    } else if (!query.order().stream()
        .allMatch(
            each ->
                query
                    .from()
                    .fieldOf(each.expr())
                    .filter(field -> table.identityNames().indexOf(field) >= key.size())
                    .isPresent())) {
      return Optional.of("ORDER BY takes clustering columns only");
    } else if (!select.orderBy().isEmpty() && !key.stream().allMatch(slice.where()::fixes)) {
      return Optional.of("it cannot page through an ORDER BY over several partitions");
    } else if (read.arrangement().merges() || read.gathers() || !read.sort().isEmpty()) {
      return Optional.of("ORDER BY and GROUP BY must follow the primary key");
    } else if (!grouped.isEmpty() && !grouped.containsAll(key) && slice.scansRows()) {
      return Optional.of("GROUP BY needs the whole partition key");
    }
    return select.where().stream().anyMatch(Syntax.LIKE::isFormOf)
        ? Optional.of("LIKE needs an index")
        : Optional.empty();
  }
}
