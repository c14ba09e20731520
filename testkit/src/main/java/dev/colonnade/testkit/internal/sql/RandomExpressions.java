package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Predicate;

/** Random expressions over some fields. */
record RandomExpressions(List<Attribute> fields, Dice dice) {
  private Text fieldOr(Predicate<Attribute.Domain> suits, String literal) {
    List<Attribute> suitable = fields.stream().filter(each -> suits.test(each.domain())).toList();
    return suitable.isEmpty() ? Text.of(literal) : dice.pick(suitable).text();
  }

  Text number(int depth) {
    if (depth == 0) {
      return dice.oneIn(5)
          ? Text.of(dice.pick(List.of("2", "-3", "0.5")))
          : fieldOr(Attribute.Domain::isNumeric, "1");
    }
    Text a = number(dice.between(0, depth - 1));
    Text b = number(dice.between(0, depth - 1));
    return switch (dice.between(0, 10)) {
      case 0 -> Text.form("(%s + %s * 2)", a, b);
      case 1 -> Text.form("(%s - (%s - 1))", a, b);
      case 2 -> Text.forms("(%s / 4)", "(%s / 4.0)", a);
      case 3 -> Text.form("(-(%s))", a);
      case 4 ->
          Text.form(dice.pick(List.of("round(%s)", "round(%s, 1)", "floor(%s)", "abs(%s)")), a);
      case 5 -> Text.form(dice.pick(List.of("coalesce(%s, %s)", "nullif(%s, %s)")), a, b);
      case 6 -> Text.forms("least(%s, %s)", "coalesce(min(%1$s, %2$s), %1$s, %2$s)", a, b);
      case 7 -> Text.forms("greatest(%s, %s)", "coalesce(max(%1$s, %2$s), %1$s, %2$s)", a, b);
      case 8 -> Text.form("CASE WHEN %s THEN %s ELSE %s END", condition(depth - 1), a, b);
      case 9 -> Text.form("CASE %s WHEN 1 THEN %s WHEN 2 THEN 7 END", a, b);
      default -> Text.form("(%s * %s)", a, b);
    };
  }

  Text text(int depth) {
    Text a = fieldOr(domain -> domain == Attribute.Domain.TEXT, "'b'");
    return depth == 0
        ? a
        : Text.form(
            dice.pick(
                List.of("lower(%s)", "upper(%s)", "(%s || 'x' || %s)", "coalesce(%s, %s, 'a')")),
            a,
            text(depth - 1));
  }

  Text condition(int depth) {
    Attribute field = dice.pick(fields);
    if (depth == 0) {
      return dice.oneIn(2) ? list(field) : range(field);
    }
    String not = dice.oneIn(2) ? "NOT " : "";
    return switch (dice.between(0, 6)) {
      case 0 ->
          Text.form(
              "(%s OR " + not + "%s AND %s)",
              condition(depth - 1),
              condition(depth - 1),
              condition(0));
      case 1 -> Text.form("NOT (%s)", condition(depth - 1));
      case 2 -> Text.form("%s " + relation() + " %s", number(depth - 1), number(depth - 1));
      case 3 ->
          Text.form(
              "%s " + not + "LIKE %s",
              text(depth - 1),
              Text.of(dice.pick(List.of("'%b%'", "'a_'", "'_'", "'a!_%' ESCAPE '!'"))));
      case 4 -> Text.form("%s " + not + "IN (%s, NULL)", field.text(), field.value(dice));
      case 5 ->
          Text.form("%s " + not + "BETWEEN %s AND %s", number(depth - 1), number(0), number(0));
      default -> tuples(dice.some(2, fields), relation());
    };
  }

  private String relation() {
    return dice.pick(List.of("=", "!=", "<", "<=", ">", ">="));
  }

  /** Returns a test by =, IN or IS NULL. */
  Text list(Attribute field) {
    if (field.nullable() && dice.oneIn(5)) {
      return Text.form("%s IS NULL", field.text());
    }
    return dice.oneIn(3)
        ? Text.form(
            "%s IN (%s)",
            field.text(), Text.join("", ", ", dice.several(1, 3, () -> field.comparand(dice))))
        : Text.form(dice.oneIn(8) ? "%2$s = %1$s" : "%s = %s", field.text(), field.comparand(dice));
  }

  Text range(Attribute field) {
    if (field.domain() == Attribute.Domain.TEXT && dice.oneIn(3)) {
      return Text.form(
          "%s LIKE %s", field.text(), Text.of(dice.pick(List.of("'a%'", "'%'", "'a_%'"))));
    }
    return Text.form(
        dice.pick(
            List.of(
                "%s < %s",
                "%s <= %s", "%s > %s", "%2$s <= %1$s", "%s BETWEEN %s AND %s", "%s IS NOT NULL")),
        field.text(),
        field.comparand(dice),
        field.comparand(dice));
  }

  Text tuples(List<Attribute> some, String relation) {
    return Text.form(
        "(%s) " + relation + " (%s)",
        Text.join("", ", ", Lists.transform(some, Attribute::text)),
        Text.join("", ", ", some.stream().map(each -> each.comparand(dice)).toList()));
  }

  /** Returns a field, or something computed. */
  Text any() {
    Attribute field = dice.pick(fields);
    return switch (dice.between(0, 7)) {
      case 0 -> Text.form("(%s + %s)", number(2), fieldOr(Attribute.Domain::isNumeric, "0"));
      case 1 -> text(1);
      case 2 -> Text.form("(%s)", condition(1));
      default -> orPeriod(field);
    };
  }

  Text orPeriod(Attribute field) {
    return field.domain() == Attribute.Domain.TIME && dice.oneIn(3)
        ? field.period(dice.pick(List.of("hour", "day", "month")))
        : field.text();
  }

  Text aggregate() {
    Attribute field = dice.pick(fields);
    return switch (dice.between(0, 4)) {
      case 0 -> Text.of("count(*)");
      case 1 -> {
        // SQLite's min and max lose their collation.
        String form = dice.pick(List.of("count(%s)", "count(DISTINCT %s)", "min(%s)", "max(%s)"));
        yield Text.forms(
            form,
            form + (field.domain() == Attribute.Domain.COLLATED ? " COLLATE NOCASE" : ""),
            field.text());
      }
      default ->
          Text.form(
              dice.pick(List.of("sum(%s)", "sum(DISTINCT %s)", "avg(%s)", "median(%s)")),
              number(dice.between(0, 1)));
    };
  }
}
