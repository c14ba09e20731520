package dev.colonnade.internal.derive;

import com.google.common.collect.Lists;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts together the derivations that keep the results of a view's SELECT.
 *
 * <pre>
 * joined sources → Cascade ┐
 * first source ────────────┴→ Projection → Aggregation → results
 * </pre>
 *
 * Without groups the projection gives the results, and without joins the aggregation reads the
 * source itself. With neither, a {@link Mapping} is all.
 */
public final class ComputedView {
  /**
   * Makes the tables that a view needs for itself. The order of the calls is part of the format.
   */
  public interface Tables {
    /** Returns a new table; {@code purpose} says in a few words what it holds. */
    Layout add(String purpose, FamilySchema schema);

    /** Returns whether they are to be kept in {@linkplain Stepwise steps}. */
    boolean takeSteps();
  }

  private final @Nullable GroupPlan groups;
  private final Sources sources;
  private final ResultTable results;
  private final QualifiedName name;
  private final Tables tables;

  private ComputedView(
      Computation computation, List<Layout> sources, Layout results, Tables tables) {
    Rel.Project tree = PlanFormat.decode(computation);
    this.groups = GroupPlan.of(tree);
    this.sources = new Sources(tree, sources);
    this.results = new ResultTable(results);
    this.name = results.schema().name();
    this.tables = tables;
  }

  /** Returns the derivations, in the order in which they settle. */
  public static List<Derivation> of(
      Computation computation, List<Layout> sources, Layout results, Tables tables) {
    return new ComputedView(computation, sources, results, tables).derivations();
  }

  private List<Derivation> derivations() {
    GroupPlan groups = this.groups;
    if (groups == null) {
      return sources.size() == 1
          ? List.of(new Mapping(sources, new IntoResults()))
          : joins(new Projection(sources, new IntoResults()));
    } else if (sources.size() == 1) {
      return List.of(
          aggregation(sources.layout(0), record -> sources.valuesOf(record, List.of()), groups));
    }
    Layout rows = tables.add("joined rows", StateTable.schema(name, "record"));
    List<Derivation> all = joins(new Projection(sources, new IntoRows(rows, groups, results)));
    all.add(aggregation(rows, row -> RowCodec.decodeAll(StateTable.stateOf(row.cell())), groups));
    return all;
  }

  private List<Derivation> joins(Projection projection) {
    List<Derivation> all = new ArrayList<>();
    List<Cascade> cascades = new ArrayList<>();
    for (int parent = 1; parent < sources.size(); parent++) {
      String by = " by " + sources.layout(parent).schema().name().name();
      Referrers referrers =
          new Referrers(
              sources,
              parent,
              child ->
                  new StateTable(
                      tables.add(
                          child.schema().name().name() + by,
                          StateTable.schema(name, "parent", "child"))));
      referrers.index().ifPresent(all::add);
      Cascade next = referrers.child() == 0 ? null : cascades.get(referrers.child() - 1);
      cascades.add(new Cascade(sources, parent, referrers, projection, next));
    }
    all.addAll(Lists.reverse(cascades));
    all.add(projection);
    return all;
  }

  private Derivation aggregation(
      Layout source,
      Function<StoredRecord, @Nullable List<@Nullable Object>> valuesOf,
      GroupPlan groups) {
    StateTable states = new StateTable(tables.add("totals", StateTable.schema(name, "group")));
    GroupInputs inputs =
        groups.aggregates().stream().noneMatch(GroupInputs::keeps)
            ? null
            : new GroupInputs(
                new StateTable(tables.add("sorted inputs", GroupInputs.schema(name))),
                groups.aggregates());
    return new Aggregation(
        source,
        valuesOf,
        groups,
        states,
        inputs,
        results,
        tables.takeSteps() ? new Members(states) : null);
  }

  /** A result has the identity of its record, perhaps in another order. */
  private final class IntoResults implements RecordTarget {
    @Override
    public Layout layout() {
      return results.layout();
    }

    @Override
    public byte[] keyOf(StoredRecord record) {
      return results.keyOf(
          Sources.evaluate(
              sources.values().subList(0, layout().identitySize()), sources.rowOf(0, record)));
    }

    @Override
    public byte @Nullable [] payloadOf(List<@Nullable Object> values) {
      return results.payloadOf(values);
    }
  }

  private record IntoRows(Layout layout, GroupPlan groups, ResultTable results)
      implements RecordTarget {
    @Override
    public byte[] keyOf(StoredRecord record) {
      return StateTable.key(record.cell().key());
    }

    @Override
    public byte @Nullable [] payloadOf(List<@Nullable Object> values) {
      return Aggregation.groupOf(values, groups, results) == null
          ? null
          : StateTable.payloadOf(RowCodec.encode(values));
    }
  }
}
