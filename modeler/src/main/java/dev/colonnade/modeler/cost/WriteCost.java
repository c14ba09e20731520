package dev.colonnade.modeler.cost;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ContiguousSet;
import dev.colonnade.ddl.bind.BoundWrite;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.query.plan.WritePlan;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Estimates a write: what it does to its family, and what that sets off in the views. */
public final class WriteCost {
  private final Statistics statistics;
  private final Schema schema;
  private final Work work = new Work();

  /** For each family, and the results of each view. */
  private final Map<QualifiedName, List<Change>> changes = new HashMap<>();

  private WriteCost(Statistics statistics) {
    this.statistics = statistics;
    this.schema = statistics.schema();
  }

  /**
   * Returns the work of a statement. An INSERT is taken to add a record, and one with ON CONFLICT
   * DO UPDATE to find one.
   *
   * @throws ScriptException if it cannot run on its family
   */
  public static Work of(Statement.Write write, QualifiedName target, Statistics statistics) {
    WriteCost cost = new WriteCost(statistics);
    FamilySchema family = cost.schema.schemaOf(target);
    Set<Integer> set =
        BoundWrite.of(write, family).setters().stream()
            .map(each -> family.identity().size() + each.index())
            .collect(toImmutableSet());
    if (!(write instanceof Statement.Insert insert)) {
      TableSlice slice = WritePlan.of(write, family).slice();
      double records = ReadCost.recordsOf(slice, statistics);
      return cost.write(
          family,
          Change.of(
              write instanceof Statement.Update ? Change.Kind.UPDATE : Change.Kind.DELETE,
              records,
              set),
          slice.listsRecords() ? records : 1,
          /* reads= */ true,
          family.ttl() > 0);
    }
    double records =
        insert.select() == null
            ? insert.rows().size()
            : ReadCost.add(insert.select(), statistics, cost.work);
    return cost.write(
        family,
        Change.of(set.isEmpty() ? Change.Kind.INSERT : Change.Kind.UPDATE, records, set),
        records,
        insert.onConflict() != null,
        family.ttl() > 0 || insert.using().ttl() != null);
  }

  /** Returns the work of adding one record to a family. */
  public static Work ofInsert(FamilySchema family, Statistics statistics) {
    return new WriteCost(statistics)
        .write(
            family,
            Change.of(Change.Kind.INSERT, 1, Set.of()),
            1,
            /* reads= */ false,
            family.ttl() > 0);
  }

  /** Returns the work of setting all the values of one record. */
  public static Work ofUpdate(FamilySchema family, Statistics statistics) {
    Set<Integer> values =
        ContiguousSet.closedOpen(family.identity().size(), family.fields().size());
    return new WriteCost(statistics)
        .write(
            family,
            Change.of(Change.Kind.UPDATE, 1, values),
            1,
            /* reads= */ true,
            /* expires= */ false);
  }

  /**
   * Returns the work that the expiry of one record takes. It is none unless a view has to hear of
   * it.
   */
  public static Work ofExpiry(FamilySchema family, Statistics statistics) {
    WriteCost cost = new WriteCost(statistics);
    return cost.isScheduled(family)
        ? cost.write(
            family,
            Change.of(Change.Kind.DELETE, 1, Set.of()),
            1,
            /* reads= */ true,
            /* expires= */ true)
        : cost.work;
  }

  /** Returns the fan-out from each source of each view into that view. */
  public static List<FanOut> fanOuts(Statistics statistics) {
    List<ViewSchema> views = statistics.schema().all(ViewSchema.class);
    Map<QualifiedName, List<FanOut>> bySource = new HashMap<>();
    return views.stream()
        .flatMap(
            view ->
                view.sources().stream()
                    .flatMap(
                        source ->
                            bySource
                                .computeIfAbsent(source, unused -> fanOutsOf(source, statistics))
                                .stream()
                                .filter(each -> each.view().equals(view.name()))))
        .toList();
  }

  /**
   * Returns the fan-out from a family or view into each view that rests on it, for the write that
   * changes most.
   */
  public static List<FanOut> fanOutsOf(QualifiedName source, Statistics statistics) {
    WriteCost cost = new WriteCost(statistics);
    cost.follow(source, Change.of(Change.Kind.ANY, 1, Set.of()));
    return cost.work.fanOuts();
  }

  private boolean isScheduled(FamilySchema family) {
    return schema.all(ViewSchema.class).stream()
        .anyMatch(
            view ->
                (view.unique() || view.computation() != null)
                    && schema.familiesUnder(view.name()).contains(family.name()));
  }

  private Work write(
      FamilySchema family, Change change, double rows, boolean reads, boolean expires) {
    QualifiedName name = family.name();
    boolean hasViews =
        schema.all(ViewSchema.class).stream().anyMatch(view -> view.sources().contains(name));
    boolean isRead = !family.blindWrites() && (reads || hasViews);
    double scheduled =
        expires && change.kind() != Change.Kind.UPDATE && isScheduled(family) ? change.size() : 0;
    work.add(
        name,
        new Cost(
            isRead ? 1 : 0,
            isRead ? rows : 0,
            isRead && change.kind() != Change.Kind.INSERT ? change.size() : 0,
            (change.kind() == Change.Kind.DELETE ? rows : change.size()) + scheduled,
            family.blindWrites() ? 0 : rows),
        statistics
            .of(name)
            .greatestShare(Set.copyOf(statistics.positionsOf(name, family.keyNames()))));
    follow(name, change);
    return work;
  }

  /** Each view comes after its sources. */
  private void follow(QualifiedName source, Change change) {
    changes.put(schema.familyOf(source).name(), List.of(change));
    for (ViewSchema view : schema.all(ViewSchema.class)) {
      if (view.computation() != null
          && view.sources().stream().anyMatch(each -> !changesOf(each).isEmpty())) {
        changes.put(view.name(), ViewCost.of(view, this::changesOf, statistics, work));
      }
      if (!view.name().equals(source)) {
        changesOf(view.name()).forEach(each -> sort(source, view, each));
      }
    }
  }

  private List<Change> changesOf(QualifiedName table) {
    return changes.getOrDefault(schema.familyOf(table).name(), List.of());
  }

  /**
   * An entry has the timestamp of its record, so it is written also if none of its fields has
   * changed.
   */
  private void sort(QualifiedName source, ViewSchema view, Change change) {
    QualifiedName name = view.name();
    FamilySchema layout = schema.schemaOf(name);
    QualifiedName results = schema.familyOf(name).name();
    boolean isSummed =
        schema.computationOf(name).isPresent()
            && statistics.flowsOf(results).stream()
                .anyMatch(
                    flow -> flow.stage.target() == Stage.RESULTS && flow.stage.groups() != null);
    work.add(
        new FanOut(
            source, name, change.size(), change.count().largest(), change.factors(), isSummed));
    if (!layout.equals(schema.familyOf(name))) {
      List<Integer> sortedBy = statistics.positionsOf(name, layout.identityNames());
      double entries = change.writesUnder(sortedBy);
      // Each value that is taken or given up is a row of its own.
      Cost claims =
          view.unique() && change.touches(sortedBy)
              ? new Cost(
                  0, entries, change.kind() == Change.Kind.INSERT ? 0 : change.size(), 0, entries)
              : Cost.NONE;
      work.add(
          name,
          Cost.writing(entries, 0).plus(claims),
          statistics.of(name).greatestShare(Set.copyOf(sortedBy.subList(0, layout.key().size()))));
    }
  }
}
