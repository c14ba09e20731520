package dev.colonnade.modeler;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import dev.colonnade.comparators.Direction;
import dev.colonnade.cql.CqlChecker;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.FieldTest.Form;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.cost.ReadCost;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether each query is served, and by what. */
final class QueryRules {
  /** A query, and the slice that answers it. */
  record Served(Query query, ReadNode read) {
    /** Returns whether the read starts at the least value of a field, with no bound below it. */
    boolean startsAtLeast(KeyField field) {
      Where where = read.slice().where();
      return where.find(field.name(), Form.EQUAL, Form.IN, Form.LOWER, Form.LIKE).isEmpty()
          && (field.direction() == Direction.ASC) != read.arrangement().namesReversed();
    }
  }

  private final BoundModel model;
  private final Statistics statistics;
  private final CqlTables tables;
  private final SetMultimap<Query, QualifiedName> tablesRead = LinkedHashMultimap.create();
  private final Scope scope;
  private final ViewFixes fixes;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Query, QualifiedName> servedBy = new LinkedHashMap<>();
  private final ListMultimap<QualifiedName, Served> reads = ArrayListMultimap.create();

  QueryRules(BoundModel model, Statistics statistics, List<Verdict> judged, CqlTables tables) {
    this.statistics = statistics;
    this.model = model;
    this.tables = tables;
    this.scope = new Scope(model.schema(), null);
    this.fixes = new ViewFixes(model, statistics);
    Map<Place, Verdict> verdicts = new HashMap<>();
    for (Verdict verdict : judged) {
      verdicts.put(verdict.place(), verdict);
      new VerdictRules(tables).check(verdict).ifPresent(findings::add);
    }
    Faults faults = new Faults();
    for (Query query : model.queries()) {
      try {
        Verdict verdict = verdicts.get(query.statement().place());
        if (verdict == null) {
          check(query);
        } else if (!verdict.isRefused()) {
          noteServedByCassandra(query);
        }
      } catch (ScriptException e) {
        faults.add(e);
      }
    }
    faults.throwIfAny();
  }

  List<Finding> findings() {
    return findings;
  }

  Map<Query, QualifiedName> servedBy() {
    return Collections.unmodifiableMap(servedBy);
  }

  SetMultimap<Query, QualifiedName> tablesRead() {
    return ImmutableSetMultimap.copyOf(tablesRead);
  }

  List<Served> readsOf(QualifiedName layout) {
    return reads.get(layout);
  }

  private void check(Query query) {
    if (query.isOnEntity()) {
      findings.add(
          new Finding(
              Finding.Code.UNSERVED_QUERY,
              query.from(),
              query.label() + " reads an entity, and entities are not stored",
              Advice.ofHelp("'colonnade design' prints the families that serve it"),
              query.statement().place()));
      return;
    }
    BoundSelect bound = BoundSelect.of(query.select(), scope);
    CqlTable table = tables.tableOf(query.from());
    if (table != null) {
      checkOnCassandra(query, new CqlQuery(bound, table));
      return;
    }
    Plan served = Planner.plan(bound, model.schema(), /* filters= */ false);
    if (!(served instanceof Plan.Unserved unserved)) {
      noteServed(query, (Plan.Ready) served);
      checkScans(query, (Plan.Ready) served);
    } else if (!(Planner.plan(bound, model.schema()) instanceof Plan.Ready filtering)) {
      report(Finding.Code.UNSERVED_QUERY, query, " needs more than a slice: " + unserved.reason());
    } else if (ReadCost.readsFew(filtering, statistics)) {
      noteServed(query, filtering);
    } else if (query.isNamed()) {
      // A SELECT that stands by itself in a script, and says so, is a question that is asked once.
      report(
          Finding.Code.UNSERVED_QUERY,
          query,
          " needs its ALLOW FILTERING, so it reads more than it returns: " + unserved.reason());
    }
  }

  private void checkOnCassandra(Query query, CqlQuery cql) {
    Place place = query.statement().place();
    Optional<Verdict> verdict =
        cql.text()
            .map(
                text ->
                    CqlChecker.on(model.parsed().cql().schema())
                        .run(Source.of("query", text))
                        .get(0));
    if (verdict.isEmpty()) {
      findings.add(
          new Finding(
              Finding.Code.UNSERVED_QUERY,
              query.from(),
              query.label()
                  + " would be refused by Cassandra: CQL has no JOIN, HAVING, OFFSET or ranks, and"
                  + " tests and sorts only by columns",
              Advice.ofHelp("read the rows with a plainer SELECT, and do the rest in the client"),
              place));
      return;
    }
    // The CQL is ours, so a refusal of any kind means only that the table does not serve the query.
    boolean isRefused = verdict.get().isRefused();
    new VerdictRules(tables)
        .check(verdict.get())
        .ifPresent(
            found ->
                findings.add(
                    new Finding(
                        isRefused ? Finding.Code.UNSERVED_QUERY : found.code(),
                        query.from(),
                        query.label() + ": " + found.message(),
                        // A corrected statement would be our CQL, which the user has never seen.
                        found.code() == Finding.Code.INVALID_CQL
                            ? Advice.ofHelp(found.advice().help())
                            : found.advice(),
                        place)));
    if (!isRefused) {
      noteServedByCassandra(query);
    }
  }

  /** Only the rule of churn asks how such a query reads, and that only where records expire. */
  private void noteServedByCassandra(Query query) {
    servedBy.put(query, query.from());
    tablesRead.put(query, query.from());
    if (model.schema().familyOf(query.from()).ttl() == 0) {
      return;
    }
    try {
      if (Planner.plan(BoundSelect.of(query.select(), scope), model.schema(), /* filters= */ false)
          instanceof Plan.Ready plan) {
        plan.reads().forEach(read -> reads.put(read.table().name(), new Served(query, read)));
      }
    } catch (InvalidInputException e) {
      // Cassandra takes values and tests that we do not, and its verdict stands.
    }
  }

  private void noteServed(Query query, Plan.Ready plan) {
    // One record's rank reads far more of the ranking than of the record's own row.
    Stream.concat(
            plan.ranksLookedUp().map(Expr.RankIn::table),
            plan.reads().map(read -> read.table().name()))
        .findFirst()
        .ifPresent(serving -> servedBy.put(query, serving));
    tablesRead.putAll(query, ReadCost.of(plan, statistics).byTable().keySet());
    plan.reads().forEach(read -> reads.put(read.table().name(), new Served(query, read)));
  }

  private void checkScans(Query query, Plan.Ready plan) {
    ReadNode read = plan.reads().filter(each -> each.slice().scansRows()).findFirst().orElse(null);
    if (query.isNamed() && read != null) {
      report(
          Finding.Code.FULL_SCAN,
          query,
          " does not give the whole row key of '"
              + read.table().name().name()
              + "', so on a cluster it scans the keys of every node");
    }
  }

  private void report(Finding.Code code, Query query, String what) {
    findings.add(
        new Finding(
            code,
            query.from(),
            query.label() + what,
            fixes.serving(query),
            query.statement().place()));
  }
}
