package dev.colonnade.testkit.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random queries: blocks, under set operations, WITH, ORDER BY and LIMIT. A subquery has one
 * answer, since it is sorted by all its fields before any LIMIT.
 */
final class RandomQuery {
  /** A subquery that may be larger than this gets a LIMIT. */
  private static final int LARGEST = 25;

  private RandomQuery() {}

  /** Returns a whole statement. */
  static Question question(Nest top) {
    Dice dice = top.dice();
    List<Text> with = new ArrayList<>();
    Nest nest = define(top, 5, with);
    List<Attribute> hidden = new ArrayList<>();
    TableExpression body;
    if (dice.oneIn(6)) {
      body = combine(nest, domains(dice));
    } else {
      RandomBlock block = new RandomBlock(nest, List.of(), /* isTotal= */ false);
      (dice.oneIn(4) ? block.hiddenKey() : Optional.<Attribute>empty()).ifPresent(hidden::add);
      body = block.relation(hidden);
    }
    List<Attribute> all = Stream.concat(body.fields().stream(), hidden.stream()).toList();
    List<Integer> sorted = new ArrayList<>(dice.some(dice.between(0, 2), positions(body)));
    if (!hidden.isEmpty()) {
      sorted.add(dice.between(0, sorted.size()), all.size());
    }
    List<Text> keys = new ArrayList<>();
    for (int position : sorted) {
      Attribute field = all.get(position - 1);
      boolean isNamed =
          hidden.contains(field) || (!nest.forms().contains(Form.STAR) && dice.oneIn(2));
      Text key =
          new Text(
              isNamed ? field.text().ours() : Integer.toString(position),
              field.domain().keep(Text.of("f" + position)).sqlite());
      keys.add(Text.form("%s%s", key, direction(nest)));
    }
    Question.Limit limit =
        dice.oneIn(4) ? Question.Limit.draw(!keys.isEmpty(), dice) : Question.Limit.NONE;
    Text query = Text.form("%s%s", withClause(with), body.text());
    Text order = Text.join(" ORDER BY ", ", ", keys);
    String sqlite =
        String.format(
            "WITH answer (%s) AS (%s) SELECT %s, dense_rank() OVER (%s) AS tie FROM answer ORDER BY"
                + " tie",
            numbered(all.size()), query.sqlite(), numbered(body.fields().size()), order.sqlite());
    return new Question(
        new Text(query.ours() + order.ours() + limit.ours(), sqlite),
        limit,
        Optional.empty(),
        nest.forms(),
        /* namesView= */ false);
  }

  private static String numbered(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> "f" + i).collect(joining(", "));
  }

  private static List<Integer> positions(TableExpression relation) {
    return IntStream.rangeClosed(1, relation.fields().size()).boxed().toList();
  }

  private static List<Domain> domains(Dice dice) {
    return dice.several(1, dice.oneIn(3) ? 3 : 1, () -> RandomValues.domain(dice));
  }

  /** Returns a subquery whose fields have the {@code wanted} domains, or if there are none, any. */
  static TableExpression subquery(Nest place, List<Domain> wanted) {
    Dice dice = place.dice();
    List<Text> with = new ArrayList<>();
    Nest nest = define(place, 25, with);
    TableExpression body =
        dice.oneIn(7)
            ? combine(nest, wanted.isEmpty() ? domains(dice) : wanted)
            : new RandomBlock(nest, wanted, /* isTotal= */ false).relation(List.of());
    if (!nest.isInView() && (body.size() > LARGEST || dice.oneIn(6))) {
      body = limit(nest, body, dice.between(1, 8));
    }
    return body.written(Text.form("%s%s", withClause(with), body.text()));
  }

  /** Returns a subquery with one value at most. */
  static Text scalar(Nest nest, Domain domain) {
    boolean isTotal = !nest.dice().oneIn(3);
    if (!isTotal && nest.isInView()) {
      return lookUp(nest, domain);
    }
    TableExpression body = new RandomBlock(nest, List.of(domain), isTotal).relation(List.of());
    return (isTotal ? body : limit(nest, body, 1)).text();
  }

  /** Returns a subquery of the one record that has some identity. */
  private static Text lookUp(Nest nest, Domain domain) {
    TableExpression family = nest.family();
    String alias = nest.name("r");
    TableExpression record = family.as(family.text(), alias);
    List<Text> where = new ArrayList<>();
    for (Attribute key : record.identity()) {
      Optional<Attribute> outer = nest.outerField(key::comparesWith);
      where.add(
          Text.form(
              "%s = %s", key.text(), outer.map(Attribute::text).orElse(key.value(nest.dice()))));
    }
    RandomValues values =
        new RandomValues(nest, record.fields(), List.of(), 1, Form.SUBQUERY_IN_SELECT);
    return Text.form(
        "SELECT %s FROM %s " + alias + "%s",
        values.value(domain, 1),
        family.text(),
        Text.join(" WHERE ", " AND ", where));
  }

  /** Adds definitions to {@code with}, and returns the place where they can be used. */
  private static Nest define(Nest place, int oneIn, List<Text> with) {
    Nest nest = place;
    while (nest.nests(oneIn)) {
      TableExpression query = subquery(nest.inside(List.of(), 1), List.of());
      String name = nest.name("w");
      with.add(Text.form(name + " AS (%s)", query.text()));
      nest = nest.with(query.written(Text.of(name)));
    }
    return nest;
  }

  private static Text withClause(List<Text> with) {
    return with.isEmpty() ? Text.NONE : Text.form("%s ", Text.join("WITH ", ", ", with));
  }

  private static TableExpression limit(Nest nest, TableExpression body, int count) {
    Dice dice = nest.dice();
    nest.note(Form.NESTED_LIMIT);
    List<Text> keys =
        dice.some(body.fields().size(), positions(body)).stream()
            .map(position -> Text.form(position + "%s", direction(nest)))
            .toList();
    Text text =
        Text.form(
            "%s%s LIMIT " + count + (dice.oneIn(5) ? " OFFSET 1" : ""),
            body.text(),
            Text.join(" ORDER BY ", ", ", keys));
    return new TableExpression(text, body.fields(), body.identity(), Math.min(count, body.size()));
  }

  /** Returns what follows a key of an ORDER BY. */
  static Text direction(Nest nest) {
    String direction = nest.dice().pick(List.of("", "", " ASC", " DESC", " DESC"));
    return nest.draws(Form.NULLS_FIRST, 6)
        ? Text.of(direction + " NULLS FIRST")
        : new Text(
            direction + (nest.dice().oneIn(8) ? " NULLS LAST" : ""), direction + " NULLS LAST");
  }

  private static TableExpression combine(Nest nest, List<Domain> wanted) {
    if (nest.isInView() && nest.dice().oneIn(4)) {
      return compareBags(operand(nest, wanted), operand(nest, wanted), nest.dice());
    }
    List<TableExpression> operands =
        nest.dice().several(2, nest.dice().oneIn(4) ? 3 : 2, () -> operand(nest, wanted));
    Text rest = operands.get(1).text();
    String operator = setOperator(nest);
    if (operands.size() > 2) {
      String second = setOperator(nest);
      // SQLite goes from the left, where INTERSECT should come first.
      rest =
          Text.forms(
              "%s" + second + "%s",
              second.contains("INTERSECT")
                  ? "SELECT * FROM (%s INTERSECT %s)"
                  : "%s" + second + "%s",
              rest,
              operands.get(2).text());
    }
    TableExpression first = operands.get(0);
    return new TableExpression(
        Text.form("%s" + operator + "%s", first.text(), rest),
        first.fields(),
        first.fields(),
        operands.stream().mapToInt(TableExpression::size).sum());
  }

  /** SQLite has no INTERSECT ALL or EXCEPT ALL, so it numbers the copies of each result. */
  private static TableExpression compareBags(
      TableExpression left, TableExpression right, Dice dice) {
    String operator = dice.pick(List.of(" INTERSECT ", " EXCEPT "));
    return left.written(
        new Text(
            left.text().ours() + operator + "ALL " + right.text().ours(),
            "SELECT %s FROM (%s%s%s)"
                .formatted(namesOf(left), numberedCopies(left), operator, numberedCopies(right))));
  }

  private static String numberedCopies(TableExpression bag) {
    return "SELECT *, row_number() OVER (PARTITION BY %s) FROM (%s)"
        .formatted(namesOf(bag), bag.text().sqlite());
  }

  private static String namesOf(TableExpression query) {
    return query.fields().stream().map(Attribute::name).collect(joining(", "));
  }

  private static String setOperator(Nest nest) {
    Form form = nest.dice().pick(List.of(Form.UNION, Form.UNION_ALL, Form.INTERSECT, Form.EXCEPT));
    nest.note(form);
    return " " + form.name().replace('_', ' ') + " ";
  }

  private static TableExpression operand(Nest nest, List<Domain> wanted) {
    if (nest.nests(6)) {
      TableExpression query = subquery(nest.inside(List.of(), 1), wanted);
      return query.written(Text.forms("(%s)", "SELECT * FROM (%s)", query.text()));
    }
    return new RandomBlock(nest, wanted, /* isTotal= */ false).relation(List.of());
  }
}
