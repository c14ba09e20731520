package dev.colonnade.modeler;

import dev.colonnade.ddl.dialect.ParsedFiles;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.Wording;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;

/** Where Cassandra asks more of a SELECT on one of its own tables than Colonnade does. */
final class CassandraRules {
  private CassandraRules() {}

  /** Returns whether the fields that are no slice of the table all have an index. */
  static boolean usesIndex(Select select, FamilySchema table, ParsedFiles.CqlTable known) {
    List<Condition> others =
        select.where().stream()
            .filter(
                each ->
                    !(each.operator() == Condition.Operator.EQUAL
                            ? known.indexed()
                            : known.rangeIndexed())
                        .contains(each.field().name()))
            .toList();
    return others.size() < select.where().size()
        && (others.isEmpty() || isSliceOfNamedRows(others, table))
        && !isSliceOfNamedRows(select.where(), table)
        && select.orderBy().isEmpty();
  }

  private static boolean isSliceOfNamedRows(List<Condition> conditions, FamilySchema table) {
    Where where = new Where(conditions, table);
    return where.obstacleIn(table) == null && where.listedPrefix(table) >= table.key().size();
  }

  /** Returns why Cassandra would refuse what {@code plan} answers. */
  static Optional<String> obstacle(Select select, FamilySchema table, Plan plan) {
    if (plan instanceof Plan.Unserved) {
      return Optional.empty();
    } else if (select.selects(Select.Output.RANK) || select.takesTies()) {
      return Optional.of("CQL has no rank() and no WITH TIES");
    }
    Plan.Read read = (Plan.Read) plan;
    List<Name> key = table.keyNames();
    if (!read.layout().name().equals(table.name())) {
      return Optional.of(
          "it never chooses a view by itself; name '" + read.layout().name().name() + "' in FROM");
    } else if (read.scansRows()
        && !(read.where().fields().isEmpty() && select.orderBy().isEmpty())) {
      return Optional.of(
          "a WHERE or an ORDER BY needs = or IN on the whole partition key ("
              + Wording.list(key)
              + ")");
    } else if (select.orderBy().stream().anyMatch(each -> key.contains(each.field().name()))) {
      return Optional.of("ORDER BY takes clustering columns only");
    } else if (!select.orderBy().isEmpty() && !key.stream().allMatch(read.where()::fixes)) {
      return Optional.of("it cannot page through an ORDER BY over several partitions");
    } else if (read.groupDepth() > 0 && read.groupDepth() < key.size() && read.scansRows()) {
      return Optional.of("GROUP BY needs the whole partition key");
    }
    return select.where().stream().anyMatch(each -> each.operator() == Condition.Operator.LIKE)
        ? Optional.of("LIKE needs an index")
        : Optional.empty();
  }
}
