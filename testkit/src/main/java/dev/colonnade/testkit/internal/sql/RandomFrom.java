package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A random FROM, with the conditions that its commas leave to WHERE. */
final class RandomFrom {
  private static final ImmutableMap<Form, ImmutableList<String>> JOINS =
      ImmutableMap.of(
          Form.INNER_JOIN, ImmutableList.of(" JOIN ", " INNER JOIN "),
          Form.LEFT_JOIN, ImmutableList.of(" LEFT JOIN ", " LEFT OUTER JOIN "),
          Form.RIGHT_JOIN, ImmutableList.of(" RIGHT JOIN "),
          Form.FULL_JOIN, ImmutableList.of(" FULL JOIN ", " FULL OUTER JOIN "));

  private final Nest nest;
  private final Dice dice;
  private final Set<TableExpression> tables = new HashSet<>();

  /** The fields of each source whose {@code *} both systems can show, by its alias. */
  final Map<String, List<Attribute>> sources = new LinkedHashMap<>();

  /** Fields that need no alias, and so could be hidden by those of a subquery. */
  final List<Attribute> bare = new ArrayList<>();

  final List<Text> conditions = new ArrayList<>();
  final TableExpression relation;

  RandomFrom(Nest nest) {
    this.nest = nest;
    this.dice = nest.dice();
    if (nest.draws(Form.NO_FROM, 30)) {
      relation = new TableExpression(Text.NONE, List.of(), List.of(), 1);
    } else if (dice.oneIn(12)) {
      relation = nest.family();
      bare.addAll(relation.fields());
    } else if (nest.hasRoomFor(30) && nest.draws(Form.USING, 12)) {
      relation = using();
    } else {
      relation = commas();
    }
  }

  /** Returns whether {@code *} shows just the fields of the sources, in their order. */
  boolean hasPlainStar() {
    return !sources.isEmpty()
        && bare.isEmpty()
        && sources.values().stream().mapToInt(List::size).sum() == relation.fields().size();
  }

  private TableExpression commas() {
    TableExpression left = nest.draws(Form.UNNEST, 25) ? unnest(", ") : joins();
    while (nest.hasRoomFor(left.size() * 4) && nest.draws(Form.COMMA_JOIN, 7)) {
      boolean isJoin = nest.hasRoomFor(left.size() * 10) && dice.oneIn(4);
      TableExpression right = isJoin ? join(source(), source()) : source();
      // SQLite's comma binds as tightly as a JOIN.
      Text text = Text.forms("%s, %s", isJoin ? "%s, (%s)" : "%s, %s", left.text(), right.text());
      conditions.add(RandomValues.link(left.fields(), right, nest));
      left = left.join(right, text, left.size() * right.size() / 3);
    }
    return left;
  }

  private TableExpression joins() {
    TableExpression left =
        nest.draws(Form.UNNEST, 25)
            ? unnest(dice.pick(List.of(" CROSS JOIN ", " LEFT JOIN ")))
            : source();
    while (nest.hasRoomFor(left.size() * 4) && dice.oneIn(3)) {
      if (nest.hasRoomFor(left.size() * 10) && nest.draws(Form.BRACKETED_JOIN, 8)) {
        TableExpression right = join(source(), source());
        left = join(left, right.written(Text.form("(%s)", right.text())));
      } else {
        left = join(left, source());
      }
    }
    return left;
  }

  private TableExpression join(TableExpression left, TableExpression right) {
    int product = left.size() * right.size();
    if (nest.hasRoomFor(product) && nest.draws(Form.CROSS_JOIN, 8)) {
      return left.join(right, Text.form("%s CROSS JOIN %s", left.text(), right.text()), product);
    }
    TableExpression both = left.join(right, Text.NONE, Math.max(product / 3, left.size()));
    String kind = kind();
    List<Text> on = new ArrayList<>();
    if (!dice.oneIn(10)) {
      on.addAll(
          dice.several(
              1, dice.oneIn(5) ? 2 : 1, () -> RandomValues.link(left.fields(), right, nest)));
    }
    if (on.isEmpty() || dice.oneIn(3)) {
      TableExpression tested = dice.pick(List.of(left, right, both));
      // A subquery in the ON of a FULL JOIN cannot use both sides.
      on.add(
          kind.contains("FULL") && tested.equals(both)
              ? new RandomExpressions(tested.fields(), dice).condition(1)
              : new RandomValues(nest, tested.fields(), List.of(), product, Form.SUBQUERY_IN_ON)
                  .condition(1));
    }
    return both.written(
        Text.form("%s" + kind + "%s ON %s", left.text(), right.text(), Text.join("", " AND ", on)));
  }

  private String kind() {
    Map.Entry<Form, ImmutableList<String>> kind = dice.pick(JOINS.entrySet().asList());
    nest.note(kind.getKey());
    return dice.pick(kind.getValue());
  }

  private TableExpression using() {
    List<Attribute> shared =
        dice.some(
            dice.oneIn(4) ? 2 : 1,
            List.of(
                new Attribute("k", Domain.INTEGER, true),
                new Attribute("n", Domain.INTEGER, true),
                new Attribute("s", Domain.TEXT, true)));
    bare.addAll(shared);
    Text names = Text.join("", ", ", Lists.transform(shared, Attribute::text));
    TableExpression left = named(nest.family());
    for (int more = dice.oneIn(4) ? 2 : 1; more > 0; more--) {
      TableExpression right = named(nest.family());
      Text text = Text.form("%s" + kind() + "%s USING (%s)", left.text(), right.text(), names);
      left = left.join(right, text, left.size() * 2);
    }
    return left;
  }

  private TableExpression source() {
    if (nest.nests(4)) {
      nest.note(Form.SUBQUERY_IN_FROM);
      return derived(RandomQuery.subquery(nest.inside(List.of(), 1), List.of()));
    }
    return named(nest.table());
  }

  private TableExpression named(TableExpression table) {
    if (!tables.add(table)) {
      nest.note(Form.SELF_JOIN);
    }
    return aliased(table, table.text());
  }

  private TableExpression derived(TableExpression query) {
    return aliased(query, Text.form("(%s)", query.text()));
  }

  private TableExpression aliased(TableExpression relation, Text text) {
    String alias = nest.name("r");
    TableExpression source = relation.as(Text.form("%s" + nest.as() + alias, text), alias);
    sources.put(alias, source.fields());
    return source;
  }

  /** Returns the family of collections, joined to the elements of one of them. */
  private TableExpression unnest(String join) {
    String owner = nest.name("r");
    String name = nest.name("e");
    boolean isList = dice.oneIn(2);
    Domain domain = isList ? Domain.INTEGER : Domain.TEXT;
    Attribute element = new Attribute(name, domain, true, new Text(name, name + ".value"));
    Attribute key = new Attribute(owner + ".k", Domain.INTEGER, true);
    String arguments = "(" + owner + (isList ? ".items)" : ".tags)") + " AS " + name;
    String on = join.contains("LEFT") ? " ON true" : "";
    Text text =
        new Text(
            "l AS " + owner + join + "UNNEST" + arguments + on,
            "l AS " + owner + join + "json_each" + arguments + on);
    List<Attribute> fields = List.of(key, element);
    return new TableExpression(text, fields, fields, 10);
  }
}
