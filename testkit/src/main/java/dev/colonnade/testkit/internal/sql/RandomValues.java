package dev.colonnade.testkit.internal.sql;

import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.List;
import java.util.stream.Stream;

/**
 * Random values and conditions, with subqueries, for one clause of a SELECT. Every number is exact
 * in binary, so that it can be compared, grouped and summed again with one result in both systems.
 *
 * @param shared the fields that subqueries may use too
 * @param own the fields and aggregates that they may not
 * @param size a guess at how many records the clause sees
 * @param clause what to note when a subquery is drawn
 */
record RandomValues(Nest nest, List<Attribute> shared, List<Attribute> own, int size, Form clause) {
  private Dice dice() {
    return nest.dice();
  }

  RandomValues in(Form other) {
    return new RandomValues(nest, shared, own, size, other);
  }

  List<Attribute> fields() {
    return Stream.concat(shared.stream(), own.stream()).toList();
  }

  static Domain domain(Dice dice) {
    return dice.oneIn(2)
        ? Domain.INTEGER
        : dice.pick(
            List.of(Domain.DECIMAL, Domain.DOUBLE, Domain.TEXT, Domain.TEXT, Domain.COLLATED));
  }

  /** Returns a field of the domain, or if there is none a constant. */
  Text field(Domain domain) {
    List<Attribute> suitable = fields().stream().filter(each -> each.isOf(domain)).toList();
    if (!suitable.isEmpty()) {
      return dice().pick(suitable).text();
    }
    // No literal has a collation.
    return domain == Domain.COLLATED
        ? domain.keep(Text.of("(SELECT min(ci) FROM a)"))
        : Text.form("(%s)", Text.of(dice().pick(domain.values)));
  }

  Text value(Domain domain, int depth) {
    if (nest.nests(6)) {
      return scalar(domain);
    } else if (dice().oneIn(12)) {
      return nest.outerField(each -> each.isOf(domain))
          .map(Attribute::text)
          .orElseGet(() -> field(domain));
    } else if (depth == 0 || domain == Domain.COLLATED || !dice().oneIn(3)) {
      return field(domain);
    }
    Text a = value(domain, depth - 1);
    return domain.keep(
        switch (dice().between(0, 6)) {
          case 0 -> Text.form("coalesce(%s, %s)", a, field(domain));
          case 1 -> Text.form("CASE WHEN %s THEN %s END", condition(depth - 1), a);
          default -> domain == Domain.TEXT ? text(a) : number(domain, a);
        });
  }

  private Text number(Domain domain, Text a) {
    if (domain != Domain.INTEGER && dice().oneIn(3)) {
      nest.note(Form.CAST);
      String type = dice().pick(List.of("double", "decimal"));
      return Text.forms("(CAST(%s AS " + type + ") / 2)", "(CAST(%s AS REAL) / 2)", a);
    } else if (domain == Domain.INTEGER && nest.draws(Form.REMAINDER, 4)) {
      return Text.form("(%s %% " + dice().pick(List.of("2", "3", "-4")) + ")", a);
    } else if (nest.draws(Form.CAST, 5)) {
      return Text.form("(%s + CAST(floor(%s) AS int))", a, field(Domain.DECIMAL));
    } else if (nest.draws(Form.TEXT_FUNCTION, 8)) {
      return Text.form("(%s - length(%s))", a, field(Domain.TEXT));
    } else if (dice().oneIn(4)) {
      // It tells a NULL condition from a false one.
      return Text.form("CASE (%s) WHEN true THEN %s WHEN false THEN 7 END", condition(0), a);
    }
    return Text.form(
        dice().pick(List.of("(%s + %s)", "(%s * %s)", "abs(%s - %s)", "nullif(%s, %s)")),
        a,
        field(domain));
  }

  private Text text(Text a) {
    if (nest.draws(Form.CAST, 5)) {
      return Text.forms(
          "(%s || CAST(%s AS text))", "(%s || CAST(%s AS INTEGER))", a, field(Domain.INTEGER));
    }
    nest.note(Form.TEXT_FUNCTION);
    return Text.form(
        dice()
            .pick(
                List.of(
                    "upper(%s)",
                    "substr(%s, 2)",
                    "substr(%s, 1, 1)",
                    "replace(%s, 'a', 'b')",
                    "trim(' ' || %s)",
                    "rtrim(%s, 'b')")),
        a);
  }

  private Nest inside() {
    nest.note(clause);
    return nest.inside(shared, size);
  }

  /** Returns a subquery with one value at most. */
  Text scalar(Domain domain) {
    nest.note(Form.SCALAR_SUBQUERY);
    return domain.keep(Text.form("(%s)", RandomQuery.scalar(inside(), domain)));
  }

  Text condition(int depth) {
    if (nest.nests(2)) {
      return subqueryTest();
    } else if (depth > 0 && dice().oneIn(3)) {
      return Text.form(
          dice().pick(List.of("(%s OR %s)", "(%s OR NOT (%s))", "NOT (%s AND %s)")),
          condition(depth - 1),
          condition(depth - 1));
    } else if (nest.draws(Form.TEXT_FUNCTION, 20)) {
      return Text.forms("%s ILIKE '%%B%%'", "lower(%s) LIKE '%%b%%'", field(Domain.TEXT));
    } else if (fields().isEmpty() || dice().oneIn(4)) {
      Domain domain = domain(dice());
      return compare(value(domain, depth), value(domain, 0));
    }
    return new RandomExpressions(fields(), dice()).condition(dice().oneIn(4) ? 1 : 0);
  }

  private Text compare(Text left, Text right) {
    return Text.form(
        "%s " + dice().pick(List.of("=", "<>", "<", "<=", ">=", "IS DISTINCT FROM")) + " %s",
        left,
        right);
  }

  private Text subqueryTest() {
    Domain domain = domain(dice());
    String not = dice().oneIn(3) ? "NOT " : "";
    if (nest.draws(Form.EXISTS, 3)) {
      // SQLite drops a DISTINCT right under EXISTS, even before an OFFSET.
      return Text.forms(
          not + "EXISTS (%s)",
          not + "EXISTS (SELECT * FROM (%s))",
          RandomQuery.subquery(inside(), List.of()).text());
    } else if (dice().oneIn(3)) {
      return compare(field(domain), scalar(domain));
    }
    nest.note(not.isEmpty() ? Form.IN_SUBQUERY : Form.NOT_IN_SUBQUERY);
    return Text.form(
        "%s " + not + "IN (%s)",
        field(domain),
        RandomQuery.subquery(inside(), List.of(domain)).text());
  }

  /** Returns a condition between two sides, which is most often an equality on the right's key. */
  static Text link(List<Attribute> left, TableExpression right, Nest nest) {
    Dice dice = nest.dice();
    Attribute field = dice.oneIn(2) ? right.identity().get(0) : dice.pick(right.fields());
    List<Attribute> others = left.stream().filter(field::comparesWith).toList();
    return others.isEmpty()
        ? Text.form("%s IS NOT NULL", field.text())
        : link(field, dice.pick(others), nest);
  }

  static Text link(Attribute one, Attribute other, Nest nest) {
    List<String> forms =
        nest.draws(Form.INEQUALITY, 4)
            ? List.of("%s < %s", "%s >= %s", "%s <> %s", "(%1$s = %2$s OR %1$s IS NULL)")
            : one.domain().isNumeric() && nest.dice().oneIn(6)
                ? List.of("%s = %s + 1", "%s - 1 = %s", "%s IS NOT DISTINCT FROM %s")
                : List.of("%s = %s", "%2$s = %1$s");
    return Text.form(nest.dice().pick(forms), one.text(), other.text());
  }
}
