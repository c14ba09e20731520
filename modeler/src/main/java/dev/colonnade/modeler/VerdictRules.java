package dev.colonnade.modeler;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Strings;
import dev.colonnade.cql.CqlChecker;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.dialect.CqlScript;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.schema.QualifiedName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns Cassandra's verdicts into findings. */
record VerdictRules(CqlTables tables) {
  /**
   * Returns the verdict on each statement of CQL. One that names a family of our own language is
   * judged against the table that {@code convert} prints for it.
   */
  static List<Verdict> verdictsOn(Reading files) {
    List<Verdict> verdicts = files.cql().verdicts();
    // The table of a Thrift family has columns that a conversion does not give it.
    if (verdicts.stream().noneMatch(VerdictRules::namesForeignTable)
        || !Set.of(Dialect.CQL, Dialect.DDL).containsAll(files.dialects().values())) {
      return verdicts;
    }
    Set<Place> open =
        verdicts.stream()
            .filter(each -> namesForeignTable(each) || each.effect() instanceof Effect.Use)
            .map(Verdict::place)
            .collect(toImmutableSet());
    CqlChecker converted = CqlChecker.on(CqlScript.schemaOf(files));
    Map<Place, Verdict> second = new HashMap<>();
    open.stream()
        .map(Place::source)
        .distinct()
        .forEach(
            source ->
                converted.run(source, open::contains, each -> second.put(each.place(), each)));
    return verdicts.stream()
        .map(each -> namesForeignTable(each) ? second.getOrDefault(each.place(), each) : each)
        .toList();
  }

  private static boolean namesForeignTable(Verdict verdict) {
    return verdict.effect() instanceof Effect.NoTable && !verdict.isRefused();
  }

  Optional<Finding> check(Verdict verdict) {
    QualifiedName family = tables.familyOf(verdict.table());
    Diagnostic reason = verdict.reason();
    if (reason == null) {
      return verdict.effect() instanceof Effect.Read read
          ? checkAccepted(read, family, verdict.place())
          : Optional.empty();
    }
    return Optional.of(
        switch (verdict.outcome()) {
          case NEEDS_FILTERING ->
              new Finding(
                  Finding.Code.UNSERVED_QUERY,
                  family,
                  "Cassandra asks for ALLOW FILTERING, because " + reason.problem(),
                  CqlQueryAdvice.of(((Effect.Read) verdict.effect()).select(), tables),
                  reason.place());
          case NOT_JUDGED ->
              new Finding(
                  Finding.Code.NOT_JUDGED,
                  family,
                  reason.problem(),
                  Advice.ofHelp(Strings.nullToEmpty(reason.help())),
                  reason.place());
          default ->
              new Finding(
                  Finding.Code.INVALID_CQL,
                  family,
                  reason.problem(),
                  new Advice(
                      Strings.nullToEmpty(reason.help()), Strings.nullToEmpty(verdict.fix())),
                  reason.place());
        });
  }

  private Optional<Finding> checkAccepted(
      Effect.Read read, @Nullable QualifiedName family, Place place) {
    if (read.select().sortsPartitionsTogether()) {
      return Optional.of(
          new Finding(
              Finding.Code.UNPAGED_SORT,
              family,
              "an ORDER BY over several partitions fails if it is paged, and drivers page by"
                  + " default",
              Advice.ofHelp(
                  "turn paging off for this statement; or send one SELECT for each partition, and"
                      + " merge them"),
              place));
    }
    return whyItScans(read)
        .map(
            why ->
                new Finding(
                    Finding.Code.FULL_SCAN,
                    family,
                    why,
                    CqlQueryAdvice.of(read.select(), tables),
                    place));
  }

  private static Optional<String> whyItScans(Effect.Read read) {
    // A range of tokens is one share of a job that means to read everything.
    boolean isMeant =
        read.select().isAnn()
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
}
