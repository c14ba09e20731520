package dev.colonnade.modeler;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.ddl.cql.CqlName;
import dev.colonnade.ddl.cql.CqlSelect;
import dev.colonnade.ddl.cql.CqlTable;
import dev.colonnade.ddl.cql.CqlTable.Column;
import dev.colonnade.ddl.cql.Effect;
import dev.colonnade.ddl.cql.Relation.Operator;
import dev.colonnade.ddl.cql.Verdict;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.errors.Wording;
import dev.colonnade.schema.QualifiedName;
import java.util.Optional;
import java.util.Set;

/** Turns Cassandra's verdicts into findings. */
record VerdictRules(CqlTables tables) {
  Optional<Finding> check(Verdict verdict) {
    QualifiedName family = tables.familyOf(verdict.table());
    Diagnostic reason = verdict.reason();
    if (reason == null
        && verdict.effect() instanceof Effect.Read read
        && read.select().sortsPartitionsTogether()) {
      return Optional.of(
          new Finding(
              Finding.Code.UNPAGED_SORT,
              family,
              "an ORDER BY over several partitions fails if it is paged, and drivers page by"
                  + " default",
              "-- Turn paging off for this statement; or send one SELECT for each partition, and"
                  + " merge them.",
              verdict.place()));
    } else if (reason == null) {
      return verdict.effect() instanceof Effect.Read read
          ? whyItScans(read)
              .map(
                  why ->
                      new Finding(
                          Finding.Code.FULL_SCAN,
                          family,
                          why,
                          serving(read.select()),
                          verdict.place()))
          : Optional.empty();
    }
    return Optional.of(
        switch (verdict.outcome()) {
          case NEEDS_FILTERING ->
              new Finding(
                  Finding.Code.UNSERVED_QUERY,
                  family,
                  "Cassandra asks for ALLOW FILTERING, because " + reason.problem(),
                  serving(((Effect.Read) verdict.effect()).select()),
                  reason.place());
          case NOT_JUDGED ->
              new Finding(Finding.Code.NOT_JUDGED, family, reason.problem(), "", reason.place());
          default ->
              new Finding(
                  Finding.Code.INVALID_CQL,
                  family,
                  reason.problem(),
                  CqlFixes.of(reason.help()),
                  reason.place());
        });
  }

  private static Optional<String> whyItScans(Effect.Read read) {
    // A range of tokens is one share of a job that means to read everything.
    boolean isMeant =
        read.select().isNearest()
            || read.select().where().stream()
                .anyMatch(
                    each ->
                        each.isOnToken()
                            || (each.isContainment() && read.access() == Effect.Access.INDEX));
    return isMeant
        ? Optional.empty()
        : switch (read.access()) {
          case INDEX ->
              Optional.of(
                  "this SELECT goes through a secondary index without the whole partition key, so"
                      + " it asks every node");
          case FILTERED_SCAN ->
              Optional.of(
                  "this SELECT needs its ALLOW FILTERING, so it reads every partition of the"
                      + " table");
          case PARTITIONS, SCAN -> Optional.empty();
        };
  }

  /** Cassandra never chooses a view or another table by itself, so one may be there already. */
  private String serving(CqlSelect select) {
    CqlTable table = select.table();
    Set<CqlName> equal =
        select.where().stream()
            .filter(each -> each.operator() == Operator.EQ && !each.isOnToken())
            .flatMap(each -> each.columns().stream())
            .collect(toImmutableSet());
    return tables.all().stream()
        .filter(
            view ->
                view.view() != null
                    && view.keyspace().equals(table.keyspace())
                    && view.view().base().equals(table.name()))
        .filter(
            view ->
                equal.size() == select.where().size() && equal.size() >= view.partitionKey().size())
        .filter(
            view ->
                view.primaryKey().stream()
                    .limit(equal.size())
                    .map(Column::name)
                    .collect(toImmutableSet())
                    .equals(equal))
        .findFirst()
        .map(view -> "-- Read it FROM " + Wording.visible(view.name().toString()) + ".")
        .orElseGet(() -> CqlFixes.serving(select));
  }
}
