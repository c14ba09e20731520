package dev.colonnade.query.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.FieldTest;
import dev.colonnade.ddl.bind.FieldTest.Form;
import dev.colonnade.ddl.bind.FromItem;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles what a rank means that names no view. Where the views give it several meanings, it has
 * none.
 */
final class BareRanks {
  /** The rank has no one meaning in this schema. */
  static final class Unclear extends Exception {
    private static final long serialVersionUID = 1;

    /** What to write in its place; none if a view is lacking. */
    final ImmutableList<String> choices;

    Unclear(String reason, List<String> choices) {
      super(reason, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
      this.choices = ImmutableList.copyOf(choices);
    }
  }

  /** A {@link Ranking}, before there is a store. */
  private record Meaning(FamilySchema table, int scope, int tieDepth, boolean reversed) {
    /** Returns what the records that are ranked together share. */
    List<Object> peers() {

      return List.of(
          Set.copyOf(table.identityNames().subList(0, scope)),
          Optional.ofNullable(spansBuckets() ? null : table.bucket()));
    }

    boolean spansBuckets() {
      return table.bucket() == null || table.indexOf(table.bucket().field()) == scope;
    }
  }

  private final Demand plain;
  private final BoundSelect query;
  private final FromItem from;
  private final Where where;
  private final List<FamilySchema> tables;
  private final String function;

  private BareRanks(Demand plain, List<FamilySchema> tables) {
    this.plain = plain;
    this.query = plain.query();
    this.from = query.from();
    this.where = plain.where();
    this.tables = from.named().equals(from.family()) ? tables : List.of(from.named());
    this.function = Iterables.getFirst(query.ranks().keySet(), Ranking.Measure.RANK).toString();
  }

  /** {@code tables} are the family and its views. */
  static Demand resolve(Demand plain, List<FamilySchema> tables) throws Unclear {
    return plain.query().ranks().isEmpty() ? plain : new BareRanks(plain, tables).resolve();
  }

  /**
   * Returns whether a SELECT asks for the place of one record among others, in an order that it
   * states.
   */
  static boolean ranksOne(BoundSelect query, Where where) {
    return !query.ranks().isEmpty()
        && !query.order().isEmpty()
        && query.grouping() == null
        && where.identifiesOne();
  }

  /**
   * Returns a plan that looks its ranks up, if it would otherwise read records only to count them,
   * and they are those of one stretch of a row.
   */
  static Plan.Read lookingUp(Plan.Read plan) {
    Demand demand = plan.demand();
    BoundSelect query = plan.query();
    Select.Limits limits = query.select().limits();
    boolean countsUnseen =
        !demand.late().isEmpty()
            || limits.offset() != null
            || !query.around().isEmpty()
            || demand.counted().containsKey(Ranking.Measure.PERCENT_RANK);
    if (demand.counted().isEmpty()
        || !countsUnseen
        || query.grouping() != null
        || limits.perRow() != null
        || !query.sources().joins().isEmpty()
        || !plan.slice().isOneRange()
        || !plan.slice().rest().isEmpty()) {
      return plan;
    }
    FamilySchema table = plan.table();
    BareRanks ranks = new BareRanks(Demand.of(query), List.of(table));
    Meaning meaning = ranks.meaningIn(table);
    // A record that has a place, yet is in another part, would not be counted.
    boolean isSame =
        meaning != null
            && meaning.scope() == plan.slice().listed()
            && meaning.spansBuckets()
            && table.identityNames().subList(0, meaning.scope()).stream()
                .allMatch(ranks.where::excludesNulls)
            && table.identityNames().stream()
                .skip(meaning.tieDepth())
                .noneMatch(field -> query.from().family().field(field).nullable())
            && table.identityNames().subList(meaning.scope(), meaning.tieDepth()).stream()
                .noneMatch(ranks.where::fixes)
            && table.identityNames().subList(meaning.scope() + 1, meaning.tieDepth()).stream()
                .allMatch(field -> ranks.where.on(field).isEmpty());
    return !isSame
        ? plan
        : Candidate.of(ranks.lookUp(requireNonNull(meaning)), table)
            .filter(each -> each.obstacle().isEmpty())
            .map(Candidate::plan)
            .orElse(plan);
  }

  private Demand resolve() throws Unclear {
    if (query.order().isEmpty()) {
      return lookUp(asStored());
    } else if (query.grouping() != null) {
      return count(List.of());
    }
    List<Meaning> meanings =
        tables.stream().flatMap(table -> Stream.ofNullable(meaningIn(table))).toList();
    if (ranksOne(query, where)) {
      if (meanings.isEmpty()) {
        throw new Unclear("no row is sorted as its ORDER BY asks", List.of());
      } else if (meanings.stream().map(Meaning::peers).distinct().count() > 1) {
        throw new Unclear(
            function + "() could be this record's place in several views",
            choices(meanings.stream().map(Meaning::table)));
      }
      return lookUp(meanings.get(0));
    }
    boolean picksRecords =
        from.family().identityNames().stream().allMatch(where::lists)
            && from.fieldOf(query.order().get(0).expr()).filter(where::lists).isEmpty();
    if (picksRecords && !meanings.isEmpty()) {
      throw new Unclear(
          function + "() could be a place among the records that IN lists, or among all",
          choices(meanings.stream().map(Meaning::table)));
    }
    return count(boundsOfOrder());
  }

  /**
   * With no ORDER BY, it is the place in the row of what FROM names, among those that share the
   * fields that WHERE fixes.
   */
  private Meaning asStored() throws Unclear {
    FamilySchema named = from.named();
    if (query.grouping() != null) {
      throw query.select().place().error("groups have no order to be ranked in", "add an ORDER BY");
    }
    List<String> rivals =
        choices(
            tables.stream()
                .skip(1)
                .filter(view -> !from.family().identityNames().containsAll(view.identityNames())));
    if (!rivals.isEmpty()) {
      throw new Unclear(
          "with no ORDER BY, "
              + function
              + "() could be a place in '"
              + named.name().name()
              + "' or in a view",
          ImmutableList.<String>builder().addAll(rivals).addAll(choices(Stream.of(named))).build());
    }
    int scope =
        Demand.scopeIn(named, where) == named.identity().size()
            ? named.key().size()
            : Demand.scopeIn(named, where);
    return new Meaning(
        named, scope, Math.min(scope + 1, named.identity().size()), /* reversed= */ false);
  }

  /** The name must start with the fields of ORDER BY, after any that WHERE fixes. */
  private @Nullable Meaning meaningIn(FamilySchema table) {
    List<SortKey> wanted = query.order();
    List<Expr> stored = from.columns(table.identityNames());
    int scope = Collections.indexOfSubList(stored, Lists.transform(wanted, SortKey::expr));
    if (scope < table.key().size() || scope > Demand.scopeIn(table, where)) {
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

  private List<String> choices(Stream<FamilySchema> among) {
    return among.map(table -> function + "(" + Printer.print(table.name().name()) + ")").toList();
  }

  private Demand lookUp(Meaning meaning) {
    Map<Integer, Expr> ranks = new LinkedHashMap<>();
    query
        .ranks()
        .forEach(
            (measure, position) ->
                ranks.put(
                    position,
                    new Expr.RankIn(
                        measure,
                        meaning.table().name(),
                        from.columns(meaning.table().identityNames()),
                        meaning.scope(),
                        meaning.tieDepth(),
                        meaning.reversed())));
    return new Demand(query, where, plain.order(), List.of(), Map.of(), ranks);
  }

  private Demand count(List<FieldTest> late) {
    List<Expr> conditions = late.stream().map(FieldTest::condition).toList();
    // What has no rank does not count, and need not be read.
    Stream<Expr> ranked =
        late.stream().map(test -> from.column(test.field()).isNotNull()).distinct();
    List<Expr> early =
        Stream.concat(
                where.conditions().stream().filter(each -> !conditions.contains(each)), ranked)
            .toList();
    return new Demand(
        query, new Where(from, early), plain.order(), conditions, query.ranks(), Map.of());
  }

  /**
   * Returns the tests that pick a part of the ranking, and so change no rank. A bound at the far
   * end can cut the read short all the same.
   */
  private List<FieldTest> boundsOfOrder() {
    List<FieldTest> late = new ArrayList<>();
    Set<Expr> row = where.constants();
    query.row().forEach(key -> row.add(key.expr()));
    List<SortKey> keys = query.order().stream().filter(each -> !row.contains(each.expr())).toList();
    for (SortKey key : keys) {
      Name field = from.fieldOf(key.expr()).orElse(null);
      if (field == null) {
        break;
      }
      boolean mayCut =
          key.equals(keys.get(0)) && !query.ranks().containsKey(Ranking.Measure.PERCENT_RANK);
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
