package dev.colonnade.modeler;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.Scope;
import dev.colonnade.ddl.dialect.ParsedFiles;
import dev.colonnade.ddl.source.Faults;
import dev.colonnade.ddl.source.ScriptException;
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
      boolean unbounded =
          !read.where().fields().contains(field.name())
              || (!read.where().lists(field.name())
                  && read.where().on(field.name()).lower() == null);
      return unbounded && (field.direction() == Direction.ASC) != read.namesReversed();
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
    Plan plan = Planner.plan(query.select(), scope);
    ParsedFiles.CqlTable table = model.parsed().cqlTables().get(query.from());
    FamilySchema named = model.schema().schemaOf(query.from());
    if (table != null && CassandraRules.usesIndex(query.select(), named, table)) {
      servedBy.put(query, query.from());
      if (new Where(query.select().where(), named).listedPrefix(named) < named.key().size()) {
        report(
            Finding.Code.FULL_SCAN,
            query,
            " goes through a secondary index without a partition key, so it asks every node");
      }
      return;
    }
    Optional<String> refusal =
        table == null ? Optional.empty() : CassandraRules.obstacle(query.select(), named, plan);
    if (refusal.isPresent()) {
      report(
          Finding.Code.UNSERVED_QUERY, query, " would be refused by Cassandra: " + refusal.get());
    } else if (plan instanceof Plan.Unserved unserved) {
      report(Finding.Code.UNSERVED_QUERY, query, " needs more than a slice: " + unserved.reason());
    } else {
      Plan.Read read = plan instanceof Plan.RankOfOne one ? one.ranking() : (Plan.Read) plan;
      servedBy.put(query, read.layout().name());
      reads.put(read.layout().name(), new Served(query, read));
      if (query.isNamed() && plan instanceof Plan.Read && read.scansRows()) {
        report(
            Finding.Code.FULL_SCAN,
            query,
            " does not give the whole row key of '"
                + read.layout().name().name()
                + "', so on a cluster it scans the keys of every node");
      }
    }
  }

  private void report(Finding.Code code, Query query, String what) {
    findings.add(
        new Finding(code, query.from(), query.label() + what, fixes.serving(query), query));
  }
}
