package dev.colonnade.query.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.algebra.FieldTest.Form;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.SortOrder;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Rank;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.query.physical.FilterNode;
import dev.colonnade.query.physical.PlanNode;
import dev.colonnade.query.physical.RankNode;
import dev.colonnade.query.physical.ReadNode;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the ranks that have no OVER and name no view: each is looked up in a table, or counted as
 * the results pass. No view that is created later changes what one means.
 */
final class BareRanks {
  /** A {@link Ranking}, before there is a store. */
  private record Meaning(FamilySchema table, int scope, int tieDepth, boolean reversed) {
    boolean spansBuckets() {
      return table.bucket() == null || table.indexOf(table.bucket().field()) == scope;
    }
  }

  private final TreePlanner operators;
  private final Planning planning;
  private final Rel.Rank rank;
  private final Need need;

  BareRanks(TreePlanner operators, Rel.Rank rank, Need need) {
    this.operators = operators;
    this.planning = operators.planning();
    this.rank = rank;
    this.need = need;
  }

  /**
   * Returns whether it is the place of one record among others, in an order that the SELECT states.
   */
  static boolean ranksOne(Rel.Rank rank) {
    return rank.from() != null
        && !rank.order().isEmpty()
        && isOnlyOf(rank.from(), rank.input())
        && Where.of(rank.input(), rank.from()).identifiesOne();
  }

  /** Returns whether each of the rows is one record of a table, with what that looks up. */
  private static boolean isOnlyOf(FromItem from, Rel rows) {
    if (rows instanceof Rel.Join join) {
      boolean isLookup =
          Dependencies.of(join).joins().stream()
              .anyMatch(each -> join.right().defined().get(each.offset()));
      return (isLookup || join.kind().isOneToOne()) && isOnlyOf(from, join.left());
    }
    return (rows instanceof Rel.Filter || rows instanceof Rel.Sort)
        ? isOnlyOf(from, rows.inputs().get(0))
        : rows.equals(new Rel.Scan(from));
  }

  Planned plan() {
    FromItem from = rank.from();
    if (from == null) {
      return counted(rank.input(), List.of());
    }
    Where where = Where.of(rank.input(), from);
    if (rank.order().isEmpty()) {
      return lookedUp(asStored(where), from);
    } else if (ranksOne(rank)) {
      Optional<Meaning> oldest =
          planning.options.rankings().apply(from).stream()
              .flatMap(table -> Stream.ofNullable(meaningIn(table, where)))
              .findFirst();
      if (oldest.isPresent()) {
        return lookedUp(oldest.get(), from);
      }
      Request request =
          new Request(
              where, Dependencies.of(rank.input()), need.inOrder(SortOrder.of(rank.order())));
      planning.refuse(
          new Obstacle("no row is sorted as its ORDER BY asks", request, /* isFinal= */ true));
      return counted(rank.input(), List.of());
    }
    List<FieldTest> late = boundsOfOrder(where);
    List<Expr> conditions = late.stream().map(FieldTest::condition).toList();
    // What has no rank does not count, and need not be read.
    List<Expr> ranked =
        late.stream().map(test -> from.column(test.field()).isNotNull()).distinct().toList();
    Planning.Trial<Planned> counting =
        planning.attempt(
            () -> counted(without(rank.input(), conditions).where(ranked), conditions));
    Meaning same =
        counting.obstacle() == null && planning.mayTryAnother() && countsUnseen(late)
            ? sameInTable(counting.planned(), where)
            : null;
    Planning.Trial<Planned> looking =
        same == null ? null : planning.attempt(() -> lookedUp(same, from));
    return planning.take(looking != null && looking.obstacle() == null ? looking : counting);
  }

  private static Rel without(Rel rows, List<Expr> conditions) {
    UnaryOperator<List<Expr>> rest =
        all -> all.stream().filter(each -> !conditions.contains(each)).toList();
    if (conditions.isEmpty()) {
      return rows;
    } else if (rows instanceof Rel.Sort sort) {
      return new Rel.Sort(without(sort.input(), conditions), sort.order());
    } else if (rows instanceof Rel.Join join && join.kind() != JoinKind.FULL) {
      return new Rel.Join(
          join.kind(),
          without(join.left(), conditions),
          join.right(),
          join.kind() == JoinKind.INNER ? rest.apply(join.conditions()) : join.conditions(),
          join.mark());
    }
    return rows instanceof Rel.Filter filter
        ? without(filter.input(), conditions).where(rest.apply(filter.conditions()))
        : rows;
  }

  /** Returns whether counting would read records only to count them. */
  private boolean countsUnseen(List<FieldTest> late) {
    return !need.cuts().contains(Need.Cut.PER_ROW)
        && (!late.isEmpty()
            || need.cuts().contains(Need.Cut.OFFSET)
            || need.cuts().contains(Need.Cut.EACH_SIDE)
            || rank.positions().containsKey(Ranking.Measure.PERCENT_RANK));
  }

  /**
   * Returns the ranking of the table that a plan counts in, if its records are just those of one
   * stretch of a row there.
   */
  private @Nullable Meaning sameInTable(Planned counting, Where where) {
    PlanNode ranks = counting.node() instanceof FilterNode late ? late.input() : counting.node();
    if (!(ranks.inputs().get(0) instanceof ReadNode read) || !read.slice().isOneRange()) {
      return null;
    }
    FamilySchema table = read.table();
    List<Name> fields = table.identityNames();
    Meaning meaning = meaningIn(table, where);
    // A record that has a place, yet is in another part, would not be counted.
    boolean isSame =
        meaning != null
            && meaning.scope() == read.slice().listed()
            && meaning.spansBuckets()
            && fields.subList(0, meaning.scope()).stream().allMatch(where::excludesNulls)
            && fields.stream()
                .skip(meaning.tieDepth())
                .noneMatch(field -> where.item().family().field(field).nullable())
            && fields.subList(meaning.scope(), meaning.tieDepth()).stream().noneMatch(where::fixes)
            && fields.subList(meaning.scope() + 1, meaning.tieDepth()).stream()
                .allMatch(field -> where.on(field).isEmpty());
    return isSame ? meaning : null;
  }

  /**
   * With no ORDER BY, it is the place in the row of what FROM names, among those that share the
   * fields that WHERE fixes.
   */
  private static Meaning asStored(Where where) {
    FamilySchema named = where.item().named();
    int scope =
        where.scopeIn(named) == named.identity().size() ? named.key().size() : where.scopeIn(named);
    return new Meaning(
        named, scope, Math.min(scope + 1, named.identity().size()), /* reversed= */ false);
  }

  /** The name must start with the fields of ORDER BY, after any that WHERE fixes. */
  private @Nullable Meaning meaningIn(FamilySchema table, Where where) {
    List<SortKey> wanted = rank.order();
    int scope =
        Collections.indexOfSubList(
            where.item().columns(table.identityNames()), Lists.transform(wanted, SortKey::expr));
    if (scope < table.key().size() || scope > where.scopeIn(table)) {
      return null;
    }
    Set<Boolean> mirrored =
        IntStream.range(0, wanted.size())
            .mapToObj(i -> wanted.get(i).direction() != table.identity().get(scope + i).direction())
            .collect(toImmutableSet());
    return mirrored.size() > 1
        ? null
        : new Meaning(table, scope, scope + wanted.size(), mirrored.contains(true));
  }

  private Planned lookedUp(Meaning meaning, FromItem from) {
    Rel rows = rank.input();
    for (Map.Entry<Ranking.Measure, Integer> each : rank.positions().entrySet()) {
      FamilySchema table = meaning.table();
      Expr place =
          new Expr.RankIn(
              each.getKey(),
              table.name(),
              from.columns(table.identityNames()),
              meaning.scope(),
              meaning.tieDepth(),
              meaning.reversed());
      rows = new Rel.Project(rows, each.getValue(), List.of(place));
    }
    return operators.plan(rows, need);
  }

  /** {@code late} are the conditions that are tested only once the ranks have been counted. */
  private Planned counted(Rel rows, List<Expr> late) {
    Need ofInput = need.reading(Stream.concat(rank.expressions(), late.stream()));
    Planned input = operators.plan(rows, ofInput.inOrder(SortOrder.NONE));
    PlanNode ranks =
        new RankNode(
            input.node(),
            new Rank(rank.partition(), rank.order(), rank.positions()),
            ofInput.codec(rows.defined(), input.order()),
            late);
    return input
        .under(late.isEmpty() ? ranks : new FilterNode(ranks, FilterNode.allOf(late), ""))
        .meeting(false, false)
        .summedUp();
  }

  /**
   * Returns the tests that pick a part of the ranking, and so change no rank. A bound at the far
   * end can cut the read short all the same.
   */
  private List<FieldTest> boundsOfOrder(Where where) {
    FromItem from = where.item();
    List<FieldTest> late = new ArrayList<>();
    Set<Expr> row = where.constants();
    rank.partition().forEach(key -> row.add(key.expr()));
    List<SortKey> keys = rank.order().stream().filter(each -> !row.contains(each.expr())).toList();
    for (SortKey key : keys) {
      Name field = from.fieldOf(key.expr()).orElse(null);
      if (field == null) {
        break;
      }
      boolean mayCut =
          key.equals(keys.get(0)) && !rank.positions().containsKey(Ranking.Measure.PERCENT_RANK);
      Form far = key.direction() == Direction.ASC ? Form.UPPER : Form.LOWER;
      where.on(field).stream()
          .filter(
              test ->
                  !test.values().isEmpty()
                      && !(mayCut && test.form() == far && test.fields().size() == 1))
          .filter(test -> test.form() != Form.IN || !from.named().keyNames().contains(field))
          .forEach(late::add);
      if (!where.lists(field)) {
        break;
      }
    }
    return late;
  }
}
