package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.List;
import java.util.stream.Stream;

/**
 * Random aggregates and window functions over some fields. They take no field of an outer query,
 * which would make them that query's.
 */
record RandomAggregates(RandomValues values) {
  private static final ImmutableList<String> FRAMES =
      ImmutableList.of(
          "UNBOUNDED PRECEDING",
          "2 PRECEDING",
          "BETWEEN 1 PRECEDING AND 1 FOLLOWING",
          "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
          "BETWEEN 3 PRECEDING AND 1 PRECEDING",
          "BETWEEN 1 FOLLOWING AND 2 FOLLOWING",
          "BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");

  private Dice dice() {
    return values.nest().dice();
  }

  Text aggregate(Domain domain) {
    if (domain == Domain.TEXT && !values.nest().isInView() && dice().oneIn(4)) {
      return Text.form("string_agg(%1$s, ',' ORDER BY %1$s)", values.field(domain));
    }
    return call(domain, dice().oneIn(5) ? "DISTINCT " : "", Text.NONE);
  }

  private Text call(Domain domain, String distinct, Text over) {
    Text filter =
        !values.fields().isEmpty() && values.nest().draws(Form.FILTER, 5)
            ? Text.form(
                " FILTER (WHERE %s)", new RandomExpressions(values.fields(), dice()).condition(0))
            : Text.NONE;
    Text rest = Text.form("%s%s", filter, over);
    if (domain == Domain.INTEGER && dice().oneIn(2)) {
      return dice().oneIn(2)
          ? Text.form("count(*)%s", rest)
          : Text.form(
              "count(" + distinct + "%s)%s", values.field(RandomValues.domain(dice())), rest);
    }
    Text argument = values.field(domain);
    if (!domain.isNumeric() || dice().oneIn(3)) {
      return domain.keep(Text.form(dice().pick(List.of("min", "max")) + "(%s)%s", argument, rest));
    }
    // A mean is not exact, but the quarter that it falls in is.
    return domain != Domain.INTEGER && dice().oneIn(3)
        ? Text.form("floor(4 * avg(" + distinct + "%s)%s)", argument, rest)
        : Text.form("sum(" + distinct + "%s)%s", argument, rest);
  }

  /** Returns a window function that gives records that tie the same value. */
  Text windowOfPeers(Domain domain) {
    Text over = over(dice().some(dice().between(0, 2), values.fields()), "");
    if (!domain.isNumeric() || dice().oneIn(2)) {
      return call(domain, "", over);
    }
    return domain == Domain.INTEGER
        ? Text.form(dice().pick(List.of("rank()%s", "dense_rank()%s")), over)
        : Text.form("floor(8 * percent_rank()%s)", over);
  }

  /**
   * Returns one that depends on the order of ties, which the {@code identity} therefore settles.
   */
  Text windowOfRows(Domain domain, List<Attribute> identity) {
    List<Attribute> order =
        Stream.concat(dice().some(1, values.fields()).stream(), identity.stream()).toList();
    if (values.nest().draws(Form.FRAME, 2)) {
      return call(domain, "", over(order, " ROWS " + dice().pick(FRAMES)));
    } else if (domain.isNumeric() && dice().oneIn(2)) {
      return Text.form(dice().pick(List.of("row_number()%s", "ntile(3)%s")), over(order, ""));
    }
    String more = dice().pick(List.of("", ", 2", domain == Domain.COLLATED ? ", 0" : ", 1, %3$s"));
    return domain.keep(
        Text.form(
            dice().pick(List.of("lag", "lead")) + "(%1$s" + more + ")%2$s",
            values.field(domain),
            over(order, ""),
            Text.of(dice().pick(domain.values))));
  }

  private Text over(List<Attribute> order, String frame) {
    List<Attribute> partition = dice().some(dice().between(0, 1), values.fields());
    return Text.form(
        " OVER (%s%s" + frame + ")",
        Text.join("PARTITION BY ", ", ", Lists.transform(partition, Attribute::text)),
        Text.join(
            " ORDER BY ",
            ", ",
            order.stream()
                .map(each -> Text.form("%s%s", each.text(), RandomQuery.direction(values.nest())))
                .toList()));
  }
}
