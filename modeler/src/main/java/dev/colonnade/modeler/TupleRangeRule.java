package dev.colonnade.modeler;

import static java.util.stream.Collectors.joining;

import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.Relation;
import dev.colonnade.cql.Term;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cassandra compares a tuple of columns by their values, each ascending. Over columns of mixed
 * directions, {@code (a, b) > (?, ?)} is therefore not all that comes after some row.
 */
record TupleRangeRule(Workload workload) {
  /** Checks the WHERE of a SELECT or a DELETE. */
  Optional<Finding> check(CqlTable table, List<Relation> where) {
    return where.stream()
        .filter(each -> each.subject() instanceof Term.Sequence && each.operator().isBound())
        .filter(
            each -> columnsOf(each, table).stream().map(Column::descends).distinct().count() > 1)
        .findFirst()
        .map(bound -> finding(bound, table, where));
  }

  private Finding finding(Relation bound, CqlTable table, List<Relation> where) {
    List<Column> columns = columnsOf(bound, table);
    boolean isOnlyBound =
        where.stream()
                .filter(
                    each ->
                        each.operator().isBound() && each.columns().contains(columns.get(0).name()))
                .count()
            == 1;
    return new Finding(
        Finding.Code.TUPLE_RANGE,
        workload.tables.familyOf(table),
        "a tuple is compared by its values, but the table is in the order ("
            + Wording.list(
                columns.stream().map(each -> each + (each.descends() ? " DESC" : " ASC")).toList())
            + "), so this is not all the rows on one side of a row: a page that starts here repeats"
            + " some and skips others",
        Advice.ofHelp(
            (isOnlyBound
                    ? "send one statement with each of these tests in its place, from the nearest"
                        + " rows to the farthest: "
                        + piecesOf(bound, columns)
                    : "bound only '" + columns.get(0) + "', and cut the two ends in the client")
                + "; or give the columns one direction, in a new table"),
        bound.place());
  }

  /** Each piece fixes some columns and bounds the next, the other way round if it runs so. */
  private static String piecesOf(Relation bound, List<Column> columns) {
    List<?> values =
        bound.values().get(0) instanceof Term.Sequence tuple
            ? tuple.parts()
            : columns.stream().map(unused -> "?").toList();
    boolean isInclusive =
        bound.operator() == Relation.Operator.LE || bound.operator() == Relation.Operator.GE;
    List<String> pieces = new ArrayList<>();
    for (int last = columns.size() - 1; last >= 0; last--) {
      boolean runsAsFirst = columns.get(last).descends() == columns.get(0).descends();
      String sign =
          (bound.operator().isLowerBound() == runsAsFirst ? ">" : "<")
              + (isInclusive && pieces.isEmpty() ? "=" : "");
      pieces.add(
          Stream.concat(
                  IntStream.range(0, last).mapToObj(i -> columns.get(i) + " = " + values.get(i)),
                  Stream.of(columns.get(last) + " " + sign + " " + values.get(last)))
              .collect(joining(" AND ")));
    }
    return Wording.visible(String.join(", then ", pieces));
  }

  private static List<Column> columnsOf(Relation relation, CqlTable table) {
    return table.clustering().stream()
        .filter(each -> relation.columns().contains(each.name()))
        .toList();
  }
}
