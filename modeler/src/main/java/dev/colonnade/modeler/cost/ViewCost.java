package dev.colonnade.modeler.cost;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.stage.GroupPlan;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Follows a change through the stages of one view with a SELECT, as the store's derivations would
 * on a cluster.
 */
final class ViewCost {
  private final Statistics statistics;
  private final QualifiedName view;
  private final Computation computation;
  private final Work work;
  private final ListMultimap<Integer, Change> byTarget = ArrayListMultimap.create();

  private ViewCost(Statistics statistics, ViewSchema view, Work work) {
    this.statistics = statistics;
    this.view = view.name();
    this.computation = requireNonNull(view.computation());
    this.work = work;
  }

  /**
   * Adds the work, and returns the changes of its results. {@code changesOf} gives those of each
   * source.
   */
  static List<Change> of(
      ViewSchema view,
      Function<QualifiedName, List<Change>> changesOf,
      Statistics statistics,
      Work work) {
    ViewCost upkeep = new ViewCost(statistics, view, work);
    for (StageFlow flow : statistics.flowsOf(view.name())) {
      for (int i = 0; i < flow.inputs.size(); i++) {
        for (Change change : upkeep.changesOf(flow.stage.inputs().get(i), changesOf)) {
          upkeep.follow(flow, i, change);
        }
      }
    }
    return merged(upkeep.byTarget.get(Stage.RESULTS));
  }

  private static List<Change> merged(List<Change> changes) {
    Map<Change.Kind, Change> byKind = new EnumMap<>(Change.Kind.class);
    changes.forEach(each -> byKind.merge(each.kind(), each, Change::plus));
    return List.copyOf(byKind.values());
  }

  /** Returns the changes of what an input reads, with their columns at its positions. */
  private List<Change> changesOf(
      Stage.Input input, Function<QualifiedName, List<Change>> ofSources) {
    List<Change> changes = List.of();
    List<Integer> read = ContiguousSet.closedOpen(0, input.marker() - input.offset()).asList();
    if (input.feed() instanceof Stage.FromSource from) {
      Computation.Source source = computation.sources().get(from.number());
      changes = ofSources.apply(source.name());
      read = statistics.positionsOf(source.name(), Lists.transform(source.fields(), Field::name));
    } else if (input.feed() instanceof Stage.FromTable table) {
      changes = merged(byTarget.get(table.number()));
    }
    List<Integer> fields = read;
    return changes.stream()
        .filter(each -> each.touches(fields))
        .map(
            each ->
                each.as(
                    each.kind(),
                    each.columns().stream()
                        .filter(fields::contains)
                        .map(column -> input.offset() + fields.indexOf(column))
                        .collect(toImmutableSet())))
        .toList();
  }

  private void follow(StageFlow flow, int input, Change change) {
    if (flow.stage.groups() != null) {
      aggregate(flow, flow.stage.groups(), change.through(flow.stage.values()));
      return;
    }
    List<Stage.Input> inputs = flow.stage.inputs();
    index(flow, input, change);
    Change records = change;
    int fan = Iterables.indexOf(inputs, Stage.Input::fans);
    boolean passesFan = false;
    for (int i = input; i > 0; i = requireNonNull(inputs.get(i).link()).child()) {
      passesFan |= i == fan;
      records = referrersOf(flow, i, records);
    }
    Change rows =
        fan < 0 || passesFan
            ? records
            : records.times(flow.matches.get(fan), factorOf(flow, fan, /* isReference= */ false));
    if (inputs.stream().anyMatch(each -> each.link() != null)) {
      recompute(flow, records, rows, input);
    }
    store(flow, withEffects(flow, input, rows));
  }

  /** Keeps the indexes that list the records of an input. */
  private void index(StageFlow flow, int input, Change change) {
    List<Stage.Input> inputs = flow.stage.inputs();
    for (int i = 1; i < inputs.size(); i++) {
      Stage.Link link = inputs.get(i).link();
      Stage.Search search =
          link == null
              ? null
              : i == input ? link.matches() : link.child() == input ? link.referrers() : null;
      Set<Integer> sought = search == null ? Set.of() : Population.positionsOf(search.sought());
      if (search != null && search.isIndexed() && change.touches(sought)) {
        work.add(
            view,
            Cost.writing(change.writesUnder(sought), 0),
            flow.inputs.get(input).greatestShare(sought));
      }
    }
  }

  /** Goes from changed records of an input to those of its child. */
  private Change referrersOf(StageFlow flow, int number, Change change) {
    Stage.Input input = flow.stage.inputs().get(number);
    Stage.Link link = requireNonNull(input.link());
    boolean isReference =
        !input.fans() && input.feed() instanceof Stage.FromSource && input.kind() != JoinKind.SEMI;
    StageFlow.Matches each = flow.referrers.get(number);
    Set<Integer> sought = Population.positionsOf(link.matches().sought());
    Change found =
        each.equals(StageFlow.Matches.ONE)
                && flow.inputs.get(link.child()).keys().stream()
                    .anyMatch(Population.positionsOf(link.referrers().sought())::containsAll)
            ? change
            : change.times(each, factorOf(flow, link.child(), isReference && !isView(input)));
    if (change.kind() == Change.Kind.INSERT
        && flow.inputs.get(number).keys().contains(sought)
        && !isView(input)
        && input.feed() instanceof Stage.FromSource) {
      found = found.times(0);
    } else if (change.kind() == Change.Kind.UPDATE && change.touches(sought)) {
      found = found.times(2);
    }
    boolean readsEach = link.child() > 0 && link.referrers().isIndexed();
    work.add(
        view,
        Cost.reading(
            change.size() + (readsEach ? found.size() : 0), found.size() * (readsEach ? 2 : 1)),
        flow.inputs.get(number).greatestShare(sought));
    return found;
  }

  private boolean isView(Stage.Input input) {
    return input.feed() instanceof Stage.FromSource source
        && statistics
            .schema()
            .computationOf(computation.sources().get(source.number()).name())
            .isPresent();
  }

  private FanOut.Factor factorOf(StageFlow flow, int number, boolean isReference) {
    Stage.Feed feed = flow.stage.inputs().get(number).feed();
    if (feed instanceof Stage.FromSource source) {
      QualifiedName name = computation.sources().get(source.number()).name();
      return new FanOut.Factor(
          name.name().toString(),
          FanOut.nounFor(name) + (isReference ? " that refers to it" : " that it joins"),
          isReference);
    } else if (feed instanceof Stage.FromElements elements) {
      return new FanOut.Factor(
          "element",
          "element" + nameOf(elements.collection(), flow).map(name -> " of " + name).orElse(""),
          /* isReference= */ false);
    }
    return new FanOut.Factor("match", "row that it joins", /* isReference= */ false);
  }

  private Optional<Name> nameOf(Expr value, StageFlow flow) {
    for (Stage.Input input : flow.stage.inputs()) {
      if (value instanceof Expr.Column column
          && input.holds(column.position())
          && input.feed() instanceof Stage.FromSource source) {
        return Optional.of(
            computation
                .sources()
                .get(source.number())
                .fields()
                .get(column.position() - input.offset())
                .name());
      }
    }
    return Optional.empty();
  }

  /**
   * A step reads a record of the driver, what that joins, and the rows that are stored for it; and
   * commits.
   */
  private void recompute(StageFlow flow, Change records, Change rows, int changed) {
    List<Stage.Input> inputs = flow.stage.inputs();
    double steps = records.size();
    double partitions = 2 * steps;
    double read = steps + (rows.kind() == Change.Kind.INSERT ? 0 : rows.size());
    boolean isPastFan = false;
    for (int i = 1; i < inputs.size(); i++) {
      Stage.Link link = inputs.get(i).link();
      if (link != null) {
        double lookups = isPastFan ? rows.size() : steps;
        double found = inputs.get(i).fans() ? rows.size() : lookups;
        partitions += lookups + (link.matches().isIndexed() ? found : 0);
        read += found * (link.matches().isIndexed() ? 2 : 1);
      }
      isPastFan |= inputs.get(i).fans();
    }
    Population driver = flow.inputs.get(0);
    work.add(
        view,
        new Cost(0, partitions, read, 0, steps),
        changed == 0 ? 1 / driver.rows().size() : Double.NaN);
  }

  /** Returns what becomes of the rows in which the record of an input has changed. */
  private static Change withEffects(StageFlow flow, int number, Change rows) {
    List<Stage.Input> inputs = flow.stage.inputs();
    Stage.Input input = inputs.get(number);
    boolean padsOrFills =
        rows.kind() != Change.Kind.UPDATE && input.kind() != JoinKind.INNER && !input.fans();
    Set<Integer> columns = new HashSet<>(padsOrFills ? positionsOf(input) : rows.columns());
    for (Stage.Input later : inputs.subList(number + 1, inputs.size())) {
      List<Expr> finding =
          later.feed() instanceof Stage.FromElements elements
              ? List.of(elements.collection())
              : later.on();
      if (!Collections.disjoint(columns, Population.positionsOf(finding))) {
        columns.addAll(positionsOf(later));
      }
    }
    Change change = rows.as(padsOrFills ? Change.Kind.UPDATE : rows.kind(), columns);
    boolean isTested =
        inputs.stream()
            .anyMatch(
                each -> !Collections.disjoint(columns, Population.positionsOf(each.filters())));
    Change stored = change.through(flow.stage.values());
    // A row that a condition may now drop, or admit, counts as one write.
    return change.kind() == Change.Kind.UPDATE && stored.columns().isEmpty()
        ? stored.as(Change.Kind.DELETE, Set.of()).times(isTested ? 1 : 0)
        : stored;
  }

  private static Set<Integer> positionsOf(Stage.Input input) {
    return ContiguousSet.closed(input.offset(), input.marker());
  }

  private void store(StageFlow flow, Change change) {
    if (change.size() != 0) {
      Set<Integer> identity = flow.output.keys().get(0);
      work.add(view, Cost.writing(change.writesUnder(identity), 0), 1 / flow.output.rows().size());
      byTarget.put(flow.stage.target(), change);
    }
  }

  /**
   * A step reads the row, the state of its group and what the row last brought to that; and
   * commits.
   */
  private void aggregate(StageFlow flow, GroupPlan groups, Change members) {
    if (members.kind() == Change.Kind.UPDATE && members.columns().isEmpty()) {
      return;
    }
    Set<Integer> identity = flow.output.keys().get(0);
    double rows = members.writesUnder(identity);
    double share =
        rows <= flow.output.rows().size() || Double.isNaN(rows + flow.output.rows().size())
            ? rows / members.size()
            : flow.output.rows().size() / members.size();
    Change touched = Double.isNaN(share) ? members : members.times(share);
    double sorted =
        groups.aggregates().stream()
            .filter(StageFlow::keepsInputs)
            .map(each -> Population.positionsOf(List.of(requireNonNull(each.argument()))))
            .filter(argument -> members.touches(Sets.union(argument, identity)))
            .mapToDouble(argument -> members.writesUnder(Sets.union(argument, identity)))
            .sum();
    boolean isNew = members.kind() == Change.Kind.INSERT;
    work.add(
        view,
        new Cost(
            0,
            2 * rows + touched.size(),
            (isNew ? 1 : 2) * rows + touched.size(),
            rows + sorted + touched.size(),
            touched.size()),
        flow.members().greatestShare(identity));
    // In a table that grows, so many of the new rows begin a group.
    double beginning =
        isNew && flow.output.rows().rate() > 0
            ? Math.min(1, flow.output.rows().rate() / flow.rows.rows().rate())
            : 0;
    Set<Integer> totals =
        ContiguousSet.closedOpen(groups.shared(), groups.shared() + groups.aggregates().size());
    Change updated = touched.as(Change.Kind.UPDATE, totals).through(groups.fields());
    store(flow, touched.times(beginning));
    store(
        flow,
        updated.kind() == Change.Kind.UPDATE && updated.columns().isEmpty()
            ? updated.times(0)
            : updated.times(1 - beginning));
  }
}
