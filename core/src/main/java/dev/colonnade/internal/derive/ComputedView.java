package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.stage.GroupPlan;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.internal.stage.Stages;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts together the derivations that keep the {@link Stages} of a view. A stage has
 *
 * <ul>
 *   <li>an {@link Aggregation}, if it groups;
 *   <li>a {@link Mapping}, if it joins no table;
 *   <li>or else a {@link Projection}, and for each joined table a {@link Cascade} and up to two
 *       {@linkplain SearchIndex indexes}.
 * </ul>
 */
public final class ComputedView {
  /**
   * Makes the tables that a view needs for itself. The order of the calls is part of the format.
   */
  public interface Tables {
    /**
     * Returns a new table.
     *
     * @param purpose what it holds, in a few words
     * @param ofGroups whether -0.0 and 0.0 are one key in it
     */
    Layout add(String purpose, FamilySchema schema, boolean ofGroups);

    /** Returns whether they are to be kept in {@linkplain Stepwise steps}. */
    boolean takeSteps();
  }

  private final Computation computation;
  private final Stages plan;
  private final List<Layout> sources;
  private final QualifiedName name;
  private final Tables tables;
  private final Map<Integer, Layout> targets = new HashMap<>();
  private final Multiset<String> purposes = HashMultiset.create();
  private final List<Derivation> derivations = new ArrayList<>();

  private ComputedView(
      Computation computation, Stages plan, List<Layout> sources, Layout results, Tables tables) {
    this.computation = computation;
    this.plan = plan;
    this.sources = sources;
    this.name = results.schema().name();
    this.tables = tables;
    targets.put(Stage.RESULTS, results);
    plan.stages().forEach(this::add);
  }

  /** Returns the derivations, in the order in which they settle. */
  public static List<Derivation> of(
      Computation computation, Stages plan, List<Layout> sources, Layout results, Tables tables) {
    return new ComputedView(computation, plan, sources, results, tables).derivations;
  }

  private void add(Stage stage) {
    ResultTable target = new ResultTable(targets.computeIfAbsent(stage.target(), this::newTarget));
    List<@Nullable InputTable> inputs = new ArrayList<>();
    stage.inputs().forEach(each -> inputs.add(tableOf(each)));
    List<@Nullable Seeker> seekers = new ArrayList<>(Collections.nCopies(inputs.size(), null));
    StageRows rows = new StageRows(stage, target, inputs, seekers);
    if (stage.groups() != null) {
      derivations.add(aggregation(rows, stage.groups()));
      return;
    }
    Projection projection = new Projection(rows);
    Map<Integer, Cascade> cascades = new LinkedHashMap<>();
    for (int i = 1; i < inputs.size(); i++) {
      Stage.Link link = stage.inputs().get(i).link();
      if (link != null) {
        InputTable parent = requireNonNull(inputs.get(i));
        InputTable child = requireNonNull(inputs.get(link.child()));
        seekers.set(i, seeker(parent, link.matches(), parent.input().fans() ? rows::nameOf : null));
        Seeker referrers = seeker(child, link.referrers(), null);
        cascades.put(
            i, new Cascade(parent, child, referrers, rows, projection, cascades.get(link.child())));
      }
    }
    derivations.addAll(ImmutableList.copyOf(cascades.values()).reverse());
    derivations.add(cascades.isEmpty() ? new Mapping(rows) : projection);
  }

  private Layout newTarget(int number) {
    Stages.Target table = plan.tables().get(number);
    return newTable(
        table.purpose(),
        StateTable.schema(name, table.identity(), table.keySize()),
        plan.hasGroupsIn(number));
  }

  private @Nullable InputTable tableOf(Stage.Input input) {
    if (input.feed() instanceof Stage.FromSource source) {
      return new InputTable(
          input, sources.get(source.number()), computation.sources().get(source.number()).fields());
    }
    return input.feed() instanceof Stage.FromTable table
        ? new InputTable(input, requireNonNull(targets.get(table.number())), null)
        : null;
  }

  private String labelOf(InputTable table) {
    return table.input().feed() instanceof Stage.FromTable own
        ? plan.tables().get(own.number()).purpose()
        : table.layout().schema().name().name().toString();
  }

  private Seeker seeker(
      InputTable sought, Stage.Search search, @Nullable Function<Fields, byte[]> naming) {
    if (!search.isIndexed()) {
      return new Seeker(sought, search, null);
    }
    List<Name> fields =
        search.sought().stream()
            .flatMapToInt(Expr::positions)
            .boxed()
            .flatMap(each -> sought.nameAt(each).stream())
            .toList();
    String purpose =
        labelOf(sought) + (fields.isEmpty() ? ", indexed" : " by " + Wording.list(fields));
    SearchIndex index =
        new SearchIndex(sought, search, newState(purpose, "parent", "child"), naming);
    derivations.add(index);
    return new Seeker(sought, search, index);
  }

  private StateTable newState(String purpose, String... parts) {
    return new StateTable(newTable(purpose, StateTable.schema(name, parts), /* ofGroups= */ false));
  }

  private Layout newTable(String purpose, FamilySchema schema, boolean ofGroups) {
    int earlier = purposes.add(purpose, 1);
    return tables.add(earlier == 0 ? purpose : purpose + " " + (earlier + 1), schema, ofGroups);
  }

  private Derivation aggregation(StageRows rows, GroupPlan groups) {
    StateTable states = newState("totals", "group");
    GroupInputs inputs =
        groups.aggregates().stream().noneMatch(GroupInputs::keeps)
            ? null
            : new GroupInputs(
                newState("sorted inputs", "group", "aggregate", "value", "spelling", "record"),
                groups.aggregates());
    return new Aggregation(
        rows, groups, states, inputs, tables.takeSteps() ? new Members(states) : null);
  }
}
