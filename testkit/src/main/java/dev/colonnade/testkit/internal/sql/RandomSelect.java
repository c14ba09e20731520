package dev.colonnade.testkit.internal.sql;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random SELECT of one family. Most are near to what some table serves, since that is where a
 * planner goes wrong.
 */
final class RandomSelect {
  private static final ImmutableList<String> MEASURES =
      ImmutableList.of("rank", "dense_rank", "percent_rank");
  private static final ImmutableList<Attribute> JOINED =
      ImmutableList.of(
          new Attribute("pv", Attribute.Domain.INTEGER, true),
          new Attribute("pt", Attribute.Domain.TEXT, true));

  private final Dice dice;
  private final RandomTable from;
  private final RandomExpressions expressions;
  private final List<Text> outputs = new ArrayList<>();
  private final List<Text> where = new ArrayList<>();
  private final List<Text> groups = new ArrayList<>();
  private final List<Text> having = new ArrayList<>();
  private final List<Text> order = new ArrayList<>();
  private final List<Boolean> descending = new ArrayList<>();

  private Text join = Text.NONE;

  /** The first outputs are what the records of one row share, if it has a PER ROW LIMIT. */
  private final List<Text> row;

  private final boolean isGrouped;
  private final boolean isPerRow;
  private final Question.Limit limit;
  private boolean namesView;
  private boolean ranksBeyondResults;

  /** The family is the first of {@code tables}. */
  RandomSelect(List<RandomTable> tables, Dice dice) {
    this.dice = dice;
    RandomTable family = tables.get(0);
    RandomTable target = dice.pick(tables);
    this.from = dice.oneIn(5) ? target : family;
    this.namesView = from.isView();
    this.isGrouped = dice.oneIn(4);
    this.isPerRow = dice.oneIn(6);
    this.row = isPerRow ? from.row() : List.of();
    List<Attribute> fields = new ArrayList<>(from.fields());
    if (fields.contains(family.values().get(0)) && dice.oneIn(6)) {
      join =
          Text.form(
              dice.pick(
                  List.of(
                      " JOIN p ON id = %s",
                      " LEFT JOIN p ON %s + 1 = id", " LEFT JOIN p ON id = %s AND pv > 0")),
              family.values().get(0).text());
      fields.addAll(JOINED);
    }
    this.expressions = new RandomExpressions(fields, dice);
    List<Attribute> next =
        restrict(dice.oneIn(8) ? dice.some(3, from.fields()) : target.identity());
    outputs.addAll(row);
    if (isGrouped) {
      group(next);
    } else {
      outputs.addAll(dice.several(1, 3, expressions::any));
      sort(next, target);
      rank(tables);
    }
    int count = isPerRow || dice.oneIn(2) ? dice.between(isPerRow ? 1 : 0, 4) : -1;
    int offset = !isPerRow && dice.oneIn(6) ? dice.between(1, 5) : 0;
    boolean withTies = count >= 0 && !order.isEmpty() && dice.oneIn(3);
    this.limit =
        new Question.Limit(
            count, withTies, offset, isPerRow ? OptionalInt.of(row.size()) : OptionalInt.empty());
  }

  /** Returns the fields that come after those that it lists. */
  private List<Attribute> restrict(List<Attribute> sorted) {
    int count = Math.min(dice.between(0, sorted.size()), dice.between(0, 3));
    for (Attribute field : sorted.subList(0, count)) {

      where.add(expressions.list(field));
    }
    List<Attribute> next = sorted.subList(count, sorted.size());
    if (!next.isEmpty() && dice.oneIn(3)) {
      where.add(
          next.size() > 1 && dice.oneIn(4)
              ? expressions.tuples(next.subList(0, 2), dice.pick(List.of("<", ">=")))
              : expressions.range(next.get(0)));
    }
    if (dice.oneIn(6)) {
      where.add(expressions.condition(dice.between(0, 2)));
    }
    return next;
  }

  private void group(List<Attribute> next) {
    groups.addAll(row);
    Stream.concat(
            next.stream().limit(dice.between(0, 2)),
            dice.some(dice.oneIn(3) ? 1 : 0, expressions.fields()).stream())
        .map(expressions::orPeriod)
        .forEach(groups::add);
    outputs.addAll(groups);
    outputs.addAll(dice.several(1, 2, expressions::aggregate));
    if (dice.oneIn(4)) {
      having.add(Text.form("count(*) > %s", Text.of(Integer.toString(dice.between(1, 3)))));
    }
    boolean reversed = dice.oneIn(2);
    for (Text key :
        dice.oneIn(3)
            ? dice.some(2, outputs)
            : groups.stream().limit(dice.between(0, 2)).toList()) {
      orderBy(key, reversed);
    }
  }

  private void sort(List<Attribute> next, RandomTable target) {
    boolean reversed = dice.oneIn(2);
    List<Attribute> keys =
        new ArrayList<>(
            next.stream()
                .filter(each -> !isPerRow || !from.key().contains(each) || dice.oneIn(3))
                .limit(dice.between(0, 3))
                .toList());
    if (dice.oneIn(4)) {
      keys.add(
          dice.between(0, keys.size()),
          dice.pick(dice.oneIn(2) ? target.identity() : expressions.fields()));
    }
    keys.forEach(
        key ->
            orderBy(
                expressions.orPeriod(key),
                (target.descending().contains(key) != reversed) != dice.oneIn(10)));
    Text computed = expressions.any();
    if (dice.oneIn(10)) {
      orderBy(computed, reversed);
    }
  }

  private void orderBy(Text key, boolean isDescending) {
    order.add(key);
    descending.add(isDescending);
  }

  /**
   * A bare rank is SQL's window function unless WHERE names the records, or picks a part of the
   * ranking.
   */
  private void rank(List<RandomTable> tables) {
    String measure = dice.pick(MEASURES);
    RandomTable view = dice.pick(tables);
    String conditions = Text.join("", " ", where).ours();
    boolean isWindow =
        !order.isEmpty()
            && !tables.get(0).identity().stream()
                .allMatch(field -> conditions.contains(field.name()))
            && expressions.fields().stream()
                .noneMatch(
                    field ->
                        conditions.contains(field.name())
                            && orderText().ours().contains(field.name()));
    if (isWindow && dice.oneIn(3)) {
      String placed =
          Text.join("", " AND ", Lists.transform(order, key -> Text.form("(%s) IS NOT NULL", key)))
              .sqlite();
      outputs.add(
          new Text(
              measure + "()",
              "CASE WHEN "
                  + placed
                  + " THEN "
                  + measure
                  + "() OVER (PARTITION BY "
                  + placed
                  + Text.join(", ", ", ", row).sqlite()
                  + orderText().sqlite()
                  + ") END"));
      ranksBeyondResults = measure.equals("percent_rank");
    } else if (view.isView() && dice.oneIn(6)) {
      outputs.add(
          new Text(
              measure + "(" + view.name() + ")",
              "(SELECT " + measure + " FROM " + view.name() + " WHERE record = t.rowid)"));
      namesView = true;
      ranksBeyondResults = true;
    }
  }

  private Text orderText() {
    return Text.join(
        " ORDER BY ",
        ", ",
        IntStream.range(0, order.size())
            .mapToObj(
                i -> {
                  String direction = descending.get(i) ? " DESC" : "";
                  return Text.forms(
                      "%s" + direction, "%s" + direction + " NULLS LAST", order.get(i));
                })
            .toList());
  }

  private Text whereText() {
    return new Text(
        Text.join(" WHERE ", " AND ", where).ours(),
        Text.join(
                " WHERE ",
                " AND ",
                Stream.concat(where.stream(), from.membership().stream()).toList())
            .sqlite());
  }

  private Text rest() {
    return Text.form(
        "%s%s%s%s",
        join,
        whereText(),
        Text.join(" GROUP BY ", ", ", groups),
        Text.join(" HAVING ", "", having));
  }

  Question question() {
    Text shown = Text.join("SELECT ", ", ", outputs);
    return new Question(
        new Text(
            shown.ours()
                + " FROM "
                + from.name()
                + rest().ours()
                + orderText().ours()
                + limit.ours(),
            String.format(
                "%s, dense_rank() OVER (%s) AS tie FROM t%s ORDER BY tie",
                shown.sqlite(), orderText().sqlite(), rest().sqlite())),
        limit,
        ranksBeyondResults ? Optional.empty() : Optional.of(cost()),
        Set.of(join.equals(Text.NONE) ? Form.ONE_FAMILY : Form.LOOKUP),
        namesView);
  }

  /** It may have to read all that WHERE selects in order to aggregate or join it. */
  private String cost() {
    int slices =
        where.stream()
            .filter(each -> each.ours().contains(" IN ("))
            .mapToInt(each -> 1 + CharMatcher.is(',').countIn(each.ours()))
            .reduce(1, Math::multiplyExact);
    return isGrouped || join.ours().startsWith(" JOIN")
        ? "SELECT count(*), "
            + slices
            + " FROM t LEFT JOIN (SELECT 1 AS pv, '' AS pt)"
            + whereText().sqlite()
        : "SELECT 0, " + slices;
  }
}
