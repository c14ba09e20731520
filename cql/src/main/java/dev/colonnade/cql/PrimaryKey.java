package dev.colonnade.cql;

import com.google.common.collect.Iterables;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.grammar.CqlParser.OrderingContext;
import dev.colonnade.cql.grammar.CqlParser.PrimaryKeyContext;
import dev.colonnade.cql.grammar.CqlParser.PropertiesContext;
import dev.colonnade.internal.text.Wording;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PRIMARY KEY as it was written, which may be before its columns are. */
record PrimaryKey(List<CqlName> partition, List<CqlName> clustering) {
  static PrimaryKey read(PrimaryKeyContext context, TermReader reader) {
    return new PrimaryKey(reader.names(context.partition), reader.names(context.clustering));
  }

  Iterable<CqlName> all() {
    return Iterables.concat(partition, clustering);
  }

  /** Returns a table or view with this key, in the CLUSTERING ORDER that its properties give. */
  CqlTable applyTo(CqlTable table, @Nullable PropertiesContext properties, ColumnRules rules) {

    Map<CqlName, Boolean> descending = descending(properties, table.view() != null, rules);
    Map<CqlName, Column> columns = new LinkedHashMap<>();
    for (CqlName name : all()) {
      Column column = table.column(name);
      rules.checkKey(column, name.place());
      // Where a view states no order, it has that of its table.
      Column keyed =
          clustering.contains(name)
              ? column.as(
                  CqlTable.Role.CLUSTERING, descending.getOrDefault(name, column.descends()))
              : column.as(CqlTable.Role.PARTITION, /* descending= */ false);
      if (columns.put(name, keyed) != null) {
        throw Refusal.invalid(
            name.place(), name.cited() + " is in the PRIMARY KEY twice", "keep one");
      }
    }
    table.columns().forEach(columns::putIfAbsent);
    return table.withColumns(columns.values());
  }

  private Map<CqlName, Boolean> descending(
      @Nullable PropertiesContext properties, boolean needsAll, ColumnRules rules) {
    List<OrderingContext> orderings =
        properties == null
            ? List.of()
            : properties.property().stream().flatMap(each -> each.ordering().stream()).toList();
    Map<CqlName, Boolean> descending = new HashMap<>();
    String help =
        "name the clustering columns in their order, each with ASC or DESC: ("
            + Wording.list(clustering)
            + ")";
    for (int i = 0; i < orderings.size(); i++) {
      OrderingContext ordering = orderings.get(i);
      CqlName name = rules.reader().name(ordering.name());
      if (!clustering.contains(name)) {
        throw Refusal.invalid(
            name.place(),
            name.cited() + " is not a clustering column",
            "CLUSTERING ORDER takes the columns that follow the partition key in PRIMARY KEY");
      } else if (clustering.indexOf(name) != i
          || (needsAll && orderings.size() < clustering.size())) {
        rules
            .errors()
            .raise(name.place(), "CLUSTERING ORDER does not follow the primary key", help);
      } else if (ordering.ANN() != null || (ordering.ASC() == null && ordering.DESC() == null)) {
        rules.errors().raise(name.place(), name.cited() + " has no direction", help);
      }
      descending.put(name, ordering.DESC() != null);
    }
    return descending;
  }
}
