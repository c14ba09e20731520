package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.Windowing;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT, once. Each clause puts its operators on top of those before, in SQL's order.
 */
final class SelectBinder {
  private final Select select;
  private final Binding binding;
  private final Binder binder;

  /** Those before it are of the SELECTs that this one is inside. */
  private final int firstPosition;

  private final Rel source;
  private final Selectors selectors;

  /** The subqueries that are computed for each record, and those for each group or result. */
  private final Subqueries ofRecords;

  private final Subqueries ofResults;
  private final Map<Aggregate, Aggregate> aggregates = new LinkedHashMap<>();
  private final Map<Ranking.Measure, Integer> ranks = new EnumMap<>(Ranking.Measure.class);
  private @Nullable Place firstWindow;

  SelectBinder(Select select, Surroundings outside, Binding binding) {
    Surroundings around = outside.with(select.with());
    this.select = select;
    this.binding = binding;
    this.firstPosition = binding.width();
    this.binder =
        new Binder(
            new Namespace(around.outer(), binding.mentions), binding.inputs, binding.written);
    this.source =
        select.source() == null
            ? new Rel.One()
            : new FromBinder(binder, around, binding, select.place()).bind(select.source());
    this.selectors = new Selectors(select.selectors(), binder, binding);
    this.ofRecords = new Subqueries(binder, around, binding);
    this.ofResults = new Subqueries(binder, around, binding);
  }

  /** A clause that sees single records. */
  private class OfRecords implements Clause {
    private final String name;

    OfRecords(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public Expr subquery(Expression expression) {
      return ofRecords.bind(expression);
    }

    @Override
    public Expr rank(Expression.RankCall call) {
      Ranking.Measure measure =
          Ranking.Measure.valueOf(Ascii.toUpperCase(call.function().folded()));
      if (call.view() != null) {
        return Ranks.inView(measure, call.view(), binder.names().items(), binding.scope.schema());
      } else if (!name.equals("SELECT")) {
        throw call.place()
            .error(
                measure + "() is a place among the results, so it cannot be in " + name,
                "write " + measure + "(view)");
      }
      return new Expr.Column(
          ranks.computeIfAbsent(measure, unused -> binding.newPositions(1)), Types.of(measure));
    }
  }

  /** A clause that sees groups, if there are any. */
  private final class OfResults extends OfRecords {
    OfResults(String name) {
      super(name);
    }

    @Override
    public boolean makesIds() {
      return name().equals("SELECT");
    }

    @Override
    public Optional<Expression> aliased(Name name) {
      return name().equals("SELECT") ? Optional.empty() : selectors.withAlias(name);
    }

    @Override
    public Expr subquery(Expression expression) {
      return ofResults.bind(expression);
    }

    @Override
    public Expr aggregate(Expression.Invocation call) {
      Aggregate made =
          binder.within(
              new OfRecords("an aggregate"), () -> new Functions(binder, call).aggregate(0));
      Set<Expr.Column> read = Columns.in(made.expressions());

      if (!read.isEmpty() && read.stream().allMatch(each -> each.position() < firstPosition)) {
        throw call.place()
            .error(
                "this aggregate has only fields of an outer SELECT",
                "compute it in that SELECT, in a subquery in FROM");
      }
      return aggregates.computeIfAbsent(made, unused -> made.at(binding.newPositions(1))).result();
    }

    @Override
    public Expr window(Expression.Invocation call) {
      if (name().equals("HAVING") || name().equals("OVER")) {
        return super.window(call);
      }
      binding.countOperator(call.place());
      firstWindow = requireNonNullElse(firstWindow, call.place());
      Windowing made =
          binder.within(
              new OfResults("OVER"),
              () -> WindowBinder.bind(binder, call, binding.newPositions(1)));
      ofResults.add(rows -> withWindow(rows, made));
      return made.calls().get(0).result();
    }
  }

  /** Calls that follow each other and have one window share its sort. */
  private static Rel withWindow(Rel rows, Windowing added) {
    if (rows instanceof Rel.Window last
        && last.windowing().partition().equals(added.partition())
        && last.windowing().order().equals(added.order())
        && added
            .expressions()
            .flatMapToInt(Expr::positions)
            .noneMatch(read -> last.defines().anyMatch(own -> own == read))) {
      return new Rel.Window(
          last.input(),
          new Windowing(
              added.partition(),
              added.order(),
              ImmutableList.copyOf(Iterables.concat(last.windowing().calls(), added.calls()))));
    }
    return new Rel.Window(rows, added);
  }

  Subtree bind() {
    // An expression is bound where it is first met, so the clauses that allow least come first.
    List<Expr> where = binder.conditions(new OfRecords("WHERE"), select.where());
    Rel records = ofRecords.joinedTo(source).where(where);
    List<Expr> keys =
        binder.within(
            new OfRecords("GROUP BY"),
            () ->
                select.groupBy().stream()
                    .map(each -> binder.bind(selectors.meantBy(each, /* fieldsFirst= */ true)))
                    .distinct()
                    .toList());
    binder.within(
        new OfResults("SELECT"),
        () -> selectors.bind(value -> value.parts().noneMatch(SelectBinder::followsHaving)));
    List<Expr> having = binder.conditions(new OfResults("HAVING"), select.having());
    ofResults.add(rows -> rows.where(having));
    binder.within(new OfResults("SELECT"), () -> selectors.bind(value -> !hasBareRank(value)));
    List<Expr> around = binder.conditions(new OfResults("EACH SIDE OF"), select.limits().around());
    List<SortKey> order =
        binder.within(
            new OfResults("ORDER BY"), () -> select.orderBy().stream().map(this::sortKey).toList());
    List<BoundSelect.Output> outputs = binder.within(new OfResults("SELECT"), selectors::outputs);
    List<Expr> values = Lists.transform(outputs, BoundSelect.Output::value);

    records = ofRecords.joinedTo(records);
    boolean groups = !keys.isEmpty() || !aggregates.isEmpty();
    if (!groups && !having.isEmpty()) {
      throw select
          .having()
          .get(0)
          .place()
          .error("HAVING tests groups, and this SELECT has none", "test records with WHERE");
    }
    checkRanks();
    Rel rows =
        ofResults.joinedTo(
            groups ? new Rel.Group(records, keys, List.copyOf(aggregates.values())) : records);
    List<Expr> distinct = values.stream().distinct().toList();
    Rel results = select.distinct() ? new Rel.Group(rows, distinct, List.of()) : rows;
    Rel ended =
        new Endings(select, binder, records, select.distinct() ? distinct : groups ? keys : null)
            .over(results, order, ranks, around);
    if (groups) {
      checkGrouped(ended, values, records, keys);
    }
    if (select.distinct()) {
      checkSelected(order, distinct, records);
    }
    binding.meanings = binder.meanings();
    return new Subtree(ended, outputs);
  }

  private static boolean followsHaving(Expression part) {
    return part instanceof Expression.Subquery
        || part instanceof Expression.RankCall
        || (part instanceof Expression.Invocation call && call.window() != null);
  }

  private static boolean hasBareRank(Expression expression) {
    return expression
        .parts()
        .anyMatch(each -> each instanceof Expression.RankCall call && call.view() == null);
  }

  /** Such a rank is counted last of all, when nothing else can use it any more. */
  private void checkRanks() {
    boolean isUsed =
        select.selectors().stream()
            .flatMap(each -> each.value().parts())
            .anyMatch(each -> Syntax.IN_SELECT.isFormOf(each) && hasBareRank(each));
    if (!ranks.isEmpty() && (select.distinct() || firstWindow != null || isUsed)) {
      Ranking.Measure measure = ranks.keySet().iterator().next();
      throw requireNonNullElse(firstWindow, select.place())
          .error(
              measure + "() with no OVER does not go with DISTINCT, OVER or IN (SELECT …)",
              "write " + measure + "() OVER (ORDER BY …)");
    }
  }

  private SortKey sortKey(Select.Ordering ordering) {
    Expression value = selectors.meantBy(ordering.value(), /* fieldsFirst= */ false);
    return new SortKey(
        Functions.checkOrdered(value, binder.bind(value)),
        ordering.direction(),
        ordering.nullsFirst());
  }

  /**
   * What is read of the records after they have been grouped must be the same throughout a group.
   */
  private void checkGrouped(Rel tree, List<Expr> values, Rel records, List<Expr> keys) {
    List<Expr> read = new ArrayList<>(values);
    for (Rel node = tree;
        !(node instanceof Rel.Group group && group.input().equals(records));
        node = node.inputs().get(0)) {
      node.expressions().forEach(read::add);
      if (node instanceof Rel.Join join) {
        read.addAll(join.right().free());
      }
    }
    BitSet own = records.defined();
    Set<Expr> known = new HashSet<>(keys);
    known.addAll(Sets.filter(Columns.in(read.stream()), each -> !own.get(each.position())));
    records.items().forEach(item -> known.addAll(Where.of(records, item).constants()));
    Dependencies sources = Dependencies.of(records);
    for (Expr each : read) {
      Expr loose = sources.firstLoose(known, each, /* bySpelling= */ false).orElse(null);
      if (loose != null) {
        throw looseInGroup(loose, records);
      }
    }
  }

  private ScriptException looseInGroup(Expr loose, Rel records) {
    Expression written = binding.written.get(loose);
    String field = new Spelling(binding, records, select.place()).describe(loose);
    return written == null
        ? select
            .place()
            .error(
                "a group can have records of several rows, since "
                    + field
                    + " can differ within it",
                "add that to GROUP BY, or take out PER ROW LIMIT")
        : written
            .place()
            .error(
                field + " can differ within a group",
                "add it to GROUP BY, or put it in min(…) or max(…)");
  }

  private void checkSelected(List<SortKey> order, List<Expr> selected, Rel records) {
    Dependencies sources = Dependencies.of(records);
    for (int i = 0; i < order.size(); i++) {
      if (sources
          .firstLoose(Set.copyOf(selected), order.get(i).expr(), /* bySpelling= */ false)
          .isPresent()) {
        throw select
            .orderBy()
            .get(i)
            .value()
            .place()
            .error(
                "this can differ among the records that DISTINCT makes one",
                "add it after SELECT, or take it out of ORDER BY");
      }
    }
  }
}
