package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;

/** Binds {@code rank(view)}. */
final class Ranks {
  private Ranks() {}

  /**
   * The view is looked for among those of the families that the SELECT reads, so its name needs no
   * keyspace.
   */
  static Expr inView(Ranking.Measure measure, Reference view, List<FromItem> items, Schema schema) {
    List<Name> known = new ArrayList<>();
    List<Expr> found = new ArrayList<>();
    for (FromItem item : items) {
      for (FamilySchema table : namedTablesOf(item, schema)) {
        known.add(table.name().name());
        if (table.name().name().equals(view.name())
            && (view.keyspace() == null || view.keyspace().equals(table.name().keyspace()))) {
          List<Expr> identity = view.place().check(() -> item.columns(table.identityNames()));
          found.add(
              new Expr.RankIn(
                  measure,
                  table.name(),
                  identity,
                  table.key().size(),
                  Ranking.tieDepthOf(table, schema.familyOf(table.name())),
                  /* reversed= */ false));
        }
      }
    }
    if (found.isEmpty()) {
      throw view.place()
          .error(
              "'" + view.name() + "' is no view of what this SELECT reads",
              items.stream().anyMatch(each -> each.named().has(view.name()))
                  ? "to rank by a field, write "
                      + measure
                      + "() and ORDER BY "
                      + Printer.print(view.name())
                  : Wording.suggest(view.name().toString(), known));
    } else if (found.size() > 1) {
      throw view.place()
          .error(
              "this SELECT reads several records that have a place in '" + view.name() + "'",
              "ask for each rank in a SELECT of its own");
    }
    return found.get(0);
  }

  /** The results of a view have its name, which means the view itself. */
  private static List<FamilySchema> namedTablesOf(FromItem item, Schema schema) {
    return schema.tablesOf(item.named().name()).stream()
        .map(FamilySchema::name)
        .distinct()
        .map(schema::schemaOf)
        .toList();
  }
}
