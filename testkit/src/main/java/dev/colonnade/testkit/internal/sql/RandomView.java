package dev.colonnade.testkit.internal.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Draws one view over some families and earlier views. */
final class RandomView {
  private final String name;
  private final Dice dice;
  private final List<Attribute> visible = new ArrayList<>();
  private final List<Text> selected = new ArrayList<>();
  private final List<Attribute> fields = new ArrayList<>();

  /** The fields that views of this one may read. An average is rounded, so SQLite's differs. */
  private final List<Attribute> exact = new ArrayList<>();

  private int depth;

  private RandomView(String name, Dice dice) {
    this.name = name;
    this.dice = dice;
  }

  static ViewSource draw(String name, List<ViewSource> sources, Dice dice) {
    return dice.oneIn(6)
        ? sorted(name, dice.pick(sources), dice)
        : new RandomView(name, dice).draw(sources);
  }

  /** Returns a view that only sorts. One of a family may be unique, with part of its identity. */
  private static ViewSource sorted(String name, ViewSource source, Dice dice) {
    List<Attribute> order =
        Stream.concat(dice.some(2, source.fields()).stream(), source.identity().stream())
            .distinct()
            .toList();
    boolean unique = source.depth() == 0 && order.size() > 2 && dice.oneIn(2);
    List<Attribute> kept = unique ? order.subList(0, order.size() - 1) : order;
    String all = Wording.list(Lists.transform(source.fields(), Attribute::name));
    boolean isShort =
        !source.create().ours().matches("CREATE (UNIQUE )?VIEW \\w+ FROM.*") && !dice.oneIn(4);
    String head = "CREATE " + (unique ? "UNIQUE " : "") + "VIEW " + name;
    return new ViewSource(
        name,
        source.identity(),
        source.fields(),
        source.depth() + (isShort ? 0 : 1),
        new Text(
            isShort
                ? head + " FROM " + source.name() + " " + clauses(kept, dice)
                : head + " " + clauses(kept, dice) + " AS SELECT " + all + " FROM " + source.name(),
            "CREATE VIEW "
                + name
                + " AS SELECT "
                + (isShort ? "*" : all)
                + " FROM "
                + source.name()
                + withoutNulls(kept)));
  }

  private ViewSource draw(List<ViewSource> sources) {
    ViewSource first = dice.pick(sources);
    depth = first.depth();
    visible.addAll(first.fieldsAs("a"));
    List<Text> joins = new ArrayList<>();
    for (int i = dice.oneIn(4) ? 0 : dice.between(1, 3); i > 0; i--) {
      joins.add(join(dice.pick(sources), "j" + i));
    }
    RandomExpressions rows = new RandomExpressions(visible, dice);
    Text where =
        dice.oneIn(3) ? Text.form(" WHERE %s", rows.condition(dice.between(0, 1))) : Text.NONE;
    boolean groups = dice.oneIn(2);
    List<Text> keys = groups ? selectKeys() : List.of();
    if (!groups) {
      first.identity().forEach(each -> select(Text.of("a." + each.name()), each.domain()));
    }
    List<Attribute> identity = List.copyOf(fields);
    for (int i = dice.between(1, 3); i > 0; i--) {
      if (groups) {
        selectAggregate(rows);
      } else {
        selectValue(rows);
      }
    }
    Text having =
        groups && dice.oneIn(3)
            ? Text.form(
                dice.pick(
                    List.of(" HAVING count(*) > 1", " HAVING max(%s) > 0", " HAVING sum(%s) < 3")),
                rows.number(0))
            : Text.NONE;
    Text select =
        Text.form(
            "SELECT %s FROM " + first.name() + " a%s%s%s%s",
            Text.join("", ", ", selected),
            Text.join("", "", joins),
            where,
            Text.join(" GROUP BY ", ", ", keys),
            having);
    List<Attribute> order =
        Stream.concat(dice.some(dice.between(0, 2), fields).stream(), identity.stream())
            .distinct()
            .toList();
    // With no GROUP BY, SQL has a result for no rows too.
    String notEmpty =
        !groups || !keys.isEmpty()
            ? ""
            : (having.equals(Text.NONE) ? " HAVING" : " AND") + " count(*) > 0";
    return new ViewSource(
        name,
        identity,
        exact,
        depth + 1,
        Text.forms(
            "CREATE VIEW " + name + " " + clauses(order, dice) + " AS %s",
            "CREATE VIEW " + name + " AS SELECT * FROM (%s" + notEmpty + ")" + withoutNulls(order),
            select));
  }

  private Text join(ViewSource parent, String alias) {
    List<Text> on = new ArrayList<>();
    for (Attribute field : parent.identity()) {
      on.add(Text.form(alias + "." + field.name() + " = %s", referenceTo(field)));
    }
    depth = Math.max(depth, parent.depth());
    visible.addAll(parent.fieldsAs(alias));
    if (on.isEmpty() || dice.oneIn(5)) {
      on.add(new RandomExpressions(visible, dice).condition(0));
    }
    return Text.form(
        (dice.oneIn(2) ? " LEFT" : "") + " JOIN " + parent.name() + " " + alias + " ON %s",
        Text.join("", " AND ", on));
  }

  private Text referenceTo(Attribute field) {
    List<Attribute> suitable =
        visible.stream().filter(each -> each.domain() == field.domain()).toList();
    if (suitable.isEmpty() || field.domain() == Attribute.Domain.DOUBLE || dice.oneIn(10)) {
      return field.value(dice);
    }
    String form =
        field.domain() == Attribute.Domain.INTEGER && dice.oneIn(4)
            ? dice.pick(List.of("coalesce(%s, 0)", "%s + 1", "%s - %s"))
            : "%s";
    return Text.form(form, dice.pick(suitable).text(), dice.pick(suitable).text());
  }

  private List<Text> selectKeys() {
    List<Text> keys = new ArrayList<>();
    List<Attribute> suitable =
        visible.stream().filter(each -> each.domain() != Attribute.Domain.DOUBLE).toList();
    for (Attribute each : dice.some(dice.oneIn(8) ? 0 : dice.between(1, 2), suitable)) {
      // This puts the rows whose key is null in a group that has an entry.
      boolean fillsNull = each.domain() == Attribute.Domain.INTEGER && dice.oneIn(3);
      Text key = Text.form(fillsNull ? "coalesce(%s, -1)" : "%s", each.text());
      keys.add(key);
      select(key, each.domain());
    }
    return keys;
  }

  private void selectValue(RandomExpressions rows) {
    Attribute field = dice.pick(visible);
    switch (dice.between(0, 3)) {
      case 0 -> select(rows.number(1), Attribute.Domain.DOUBLE);
      case 1 -> select(rows.text(1), Attribute.Domain.TEXT);
      default -> select(field.text(), field.domain());
    }
  }

  private void selectAggregate(RandomExpressions rows) {
    Attribute field = dice.pick(visible);
    switch (dice.between(0, 5)) {
      case 0 ->
          select(
              Text.form(
                  dice.pick(List.of("count(*)", "count(%s)", "count(DISTINCT %s)")), field.text()),
              Attribute.Domain.INTEGER);
      case 1, 2 -> {
        String form = dice.pick(List.of("min(%s)", "max(%s)"));
        // SQLite's min and max lose their collation.
        String collation = field.domain() == Attribute.Domain.COLLATED ? " COLLATE NOCASE" : "";
        select(Text.forms(form, form + collation, field.text()), field.domain());
      }
      case 3 -> {
        select(Text.form("avg(%s)", rows.number(0)), Attribute.Domain.DOUBLE);
        exact.remove(exact.size() - 1);
        select(Text.of("count(*)"), Attribute.Domain.INTEGER);
      }
      default ->
          select(Text.form("sum(%s)", rows.number(dice.between(0, 1))), Attribute.Domain.DOUBLE);
    }
  }

  private void select(Text value, Attribute.Domain domain) {
    Attribute field = new Attribute("f" + fields.size(), domain, true);
    fields.add(field);
    exact.add(field);
    selected.add(Text.form("%s AS " + field.name(), value));
  }

  private static String clauses(List<Attribute> order, Dice dice) {
    List<String> parts =
        order.stream().map(each -> each.name() + (dice.oneIn(3) ? " DESC" : "")).toList();
    int keySize = dice.between(0, parts.size());
    return "(KEY ("
        + Wording.list(parts.subList(0, keySize))
        + "), COLUMN ("
        + Wording.list(parts.subList(keySize, parts.size()))
        + "))";
  }

  private static String withoutNulls(List<Attribute> order) {
    return " WHERE 1"
        + order.stream().map(each -> " AND " + each.name() + " IS NOT NULL").collect(joining());
  }
}
