package dev.colonnade.modeler;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlName;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks Cassandra's verdict on a SELECT of our own language that reads a table of CQL. */
record CqlQuery(BoundSelect query, CqlTable table) {
  /** Returns the statement in CQL with the same WHERE, GROUP BY and ORDER BY, if there is one. */
  Optional<String> text() {
    Select select = query.select();
    boolean isBeyondCql =
        select
                .expressions()
                .flatMap(Expression::parts)
                .anyMatch(Expression.RankCall.class::isInstance)
            || select.limits().takeTies()
            || select.limits().offset() != null
            || !select.limits().around().isEmpty()
            || !select.readsOneTable()
            || query.chain().isEmpty()
            || !select.having().isEmpty();
    List<Optional<String>> where =
        query.chain().stream()
            .flatMap(chain -> chain.where().stream())
            .map(each -> FieldTest.of(each, query.from(), Expr::isInvariant).map(this::relation))
            .toList();
    List<Optional<String>> groups = select.groupBy().stream().map(this::column).toList();
    List<Optional<String>> order =
        select.orderBy().stream()
            .map(each -> column(each.value()).map(name -> name + " " + each.direction().name()))
            .toList();
    if (isBeyondCql
        || Stream.of(where, groups, order).flatMap(List::stream).anyMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    return Optional.of(
        "SELECT * FROM "
            + table.qualifiedName()
            + clause(" WHERE ", " AND ", where)
            + clause(" GROUP BY ", ", ", groups)
            + clause(" ORDER BY ", ", ", order)
            + (select.allowsFiltering() ? " ALLOW FILTERING" : ""));
  }

  private static String clause(String keyword, String separator, List<Optional<String>> parts) {
    return parts.isEmpty()
        ? ""
        : parts.stream().map(Optional::orElseThrow).collect(joining(separator, keyword, ""));
  }

  private String relation(FieldTest test) {
    String columns = Wording.list(Lists.transform(test.fields(), this::nameOf));
    return (test.fields().size() == 1 ? columns : "(" + columns + ")")
        + switch (test.form()) {
          case EQUAL -> " = ?";
          case IN -> " IN ?";
          case LOWER -> " > ?";
          case UPPER -> " < ?";
          case LIKE -> " LIKE ?";
          case IS_NULL -> " IS NULL";
          case NOT_NULL -> " IS NOT NULL";
        };
  }

  private Optional<String> column(Expression value) {
    return value instanceof Expression.FieldValue field
        ? Optional.of(nameOf(field.field().name()))
        : Optional.empty();
  }

  private String nameOf(Name field) {
    return CqlTables.columnOf(table, field)
        .map(Column::name)
        .orElse(CqlName.of(field.toString(), table.place()))
        .toString();
  }
}
