package dev.colonnade.query;

import com.google.common.collect.Iterators;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.Printer;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.Handles;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs and explains SELECTs, on one catalog. */
final class Reads {
  private final RecordStore store;
  private final Catalog catalog;
  private final Scope scope;

  Reads(RecordStore store, @Nullable Name selected) {
    this.store = store;
    this.catalog = store.catalog();
    this.scope = new Scope(catalog.schema(), selected);
  }

  Rows run(Select select, Literals literals) {
    if (SystemCatalog.isNamedBy(select.from())) {
      return new Reads(Handles.records(SystemCatalog.of(scope.schema())), Schema.MAIN)
          .run(SystemCatalog.redirect(select), literals);
    }
    Plan plan = served(select);
    Plan.Read read = plan instanceof Plan.RankOfOne one ? one.lookup() : (Plan.Read) plan;
    long second = store.second();
    Projection projection =
        new Projection(select, scope.schemaOf(select.from()), read.layout(), literals, second);
    RecordReader reader = store.read();
    try {
      Iterator<List<@Nullable Object>> results =
          plan instanceof Plan.RankOfOne one
              ? rankOfOne(select, one, reader, literals, projection)
              : new SliceResults(
                  select, read, catalog.layout(read.layout().name()), reader, literals, projection);
      return new Rows(projection, results, warningFor(select, plan), reader);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  /** In SQL, such a SELECT would give the first of all records. */
  private @Nullable String warningFor(Select select, Plan plan) {
    if (!(plan instanceof Plan.Read read)
        || select.limit() == null
        || select.perRowLimit() != null) {
      return null;
    }
    List<Name> key = read.layout().keyNames();
    if (key.stream().allMatch(read.where()::fixes)) {
      return null;
    }
    Optional<Name> order =
        select.orderBy().stream()
            .map(each -> each.field().name())
            .filter(field -> !read.where().fixes(field))
            .findFirst();
    if (order.filter(field -> !key.contains(field)).isEmpty()) {
      return null;
    }
    FamilySchema family = scope.schema().familyOf(read.layout().name());
    return "warning: ORDER BY orders each row on its own, so these are not the first of all records"
        + "\n  help: PER ROW LIMIT takes the first of each row"
        + Planner.viewFor(select, family, scope.schema())
            .filter(view -> view.key().stream().allMatch(part -> read.where().fixes(part.field())))
            .map(
                view ->
                    "; for the first of all, read FROM a view:\n"
                        + Printer.print(view, scope.keyspace()).indent(4).stripTrailing())
            .orElse("");
  }

  private Iterator<List<@Nullable Object>> rankOfOne(
      Select select,
      Plan.RankOfOne plan,
      RecordReader reader,
      Literals literals,
      Projection projection) {
    FamilySchema holder = plan.lookup().layout();
    Plan.Read ranking = plan.ranking();
    RecordCursor found =
        reader.select(
            catalog.layout(holder.name()), Selections.of(ranking.where(), holder, literals), 1);
    StoredRecord record = found.hasNext() ? found.next() : null;
    Layout layout = catalog.layout(ranking.layout().name());
    Ranking order = ranking.rankingOn(layout);
    StoredRecord entry =
        record == null || record.layout() == layout ? record : catalog.view(layout).entryOf(record);
    if (entry == null
        || SliceResults.limitOf(select.limit(), order, literals).isSpent()
        || SliceResults.limitOf(select.perRowLimit(), order, literals).isSpent()) {
      return Collections.emptyIterator();
    }
    long rank = order.rankOf(entry, reader);
    return Iterators.singletonIterator(projection.resultFor(record, rank));
  }

  String explain(Select select, UnaryOperator<Literal> arguments) {
    if (SystemCatalog.isNamedBy(select.from())) {
      return "read the catalog, which is in memory\n";
    }
    return new Explanation(scope.schema(), arguments, store.context().engine().isShared())
        .of(select, served(select));
  }

  private Plan served(Select select) {
    Plan plan = Planner.plan(select, scope);
    if (plan instanceof Plan.Unserved unserved) {
      throw select.from().place().error(unserved.reason(), unserved.advice(scope.keyspace()));
    }
    return plan;
  }
}
