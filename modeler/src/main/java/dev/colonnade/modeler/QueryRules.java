package dev.colonnade.modeler;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.FieldTest.Form;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.query.plan.Plan;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether each query is served, and by what. */
final class QueryRules {
  /** A query, and the slice that answers it. */
  record Served(Query query, Plan.Read read) {
    /** Returns whether the read starts at the least value of a field, with no bound below it. */
    boolean startsAtLeast(KeyField field) {
      Where where = read.slice().where();
      return where.find(field.name(), Form.EQUAL, Form.IN, Form.LOWER, Form.LIKE).isEmpty()
          && (field.direction() == Direction.ASC) != read.arrangement().namesReversed();
    }
  }

  private final Model model;
  private final Scope scope;
  private final ViewFixes fixes;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Query, QualifiedName> servedBy = new LinkedHashMap<>();
  private final ListMultimap<QualifiedName, Served> reads = ArrayListMultimap.create();

  QueryRules(Model model) {
    this.model = model;
    this.scope = new Scope(model.schema(), null);
    this.fixes = new ViewFixes(model);
    Faults faults = new Faults();
    for (Query query : model.queries()) {
      try {
        check(query);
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
              "-- 'colonnade design' prints the families that serve it.",
              query));
      return;
    }
    BoundSelect bound = BoundSelect.of(query.select(), scope);
    Plan plan = Planner.plan(bound, model.schema());
    Reading.CqlTable table = model.parsed().cqlTables().get(query.from());
    FamilySchema named = model.schema().schemaOf(query.from());
    if (table != null && CassandraRules.usesIndex(bound, table)) {
      servedBy.put(query, query.from());
      if (new Where(bound.from(), bound.where()).listedPrefix(named) < named.key().size()) {
        report(
            Finding.Code.FULL_SCAN,
            query,
            " goes through a secondary index without a partition key, so it asks every node");
      }
      return;
    }
    Plan.Unserved unserved = plan instanceof Plan.Read read ? read.need() : (Plan.Unserved) plan;
    if (unserved == null) {
      checkServed(query, (Plan.Read) plan, table != null);
    } else if (plan instanceof Plan.Unserved) {
      report(Finding.Code.UNSERVED_QUERY, query, " needs more than a slice: " + unserved.reason());
    } else if (query.isNamed() || table != null) {
      // A SELECT that stands by itself in a script, and says so, is a question that is asked once.
      report(
          Finding.Code.UNSERVED_QUERY,
          query,
          " needs its ALLOW FILTERING, so it reads more than it returns: " + unserved.reason());
    }
  }

  private void checkServed(Query query, Plan.Read read, boolean isCql) {
    Optional<String> refusal = isCql ? CassandraRules.obstacle(read) : Optional.empty();
    if (refusal.isPresent()) {
      report(
          Finding.Code.UNSERVED_QUERY, query, " would be refused by Cassandra: " + refusal.get());
      return;
    }
    // One record's rank reads far more of the ranking than of the record's own row.
    QualifiedName serving =
        read.demand().lookedUp().values().stream()
            .map(each -> ((Expr.RankIn) each).table())
            .findFirst()
            .orElse(read.table().name());
    servedBy.put(query, serving);
    reads.put(read.table().name(), new Served(query, read));
    if (query.isNamed() && read.slice().scansRows()) {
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
        new Finding(code, query.from(), query.label() + what, fixes.serving(query), query));
  }
}
