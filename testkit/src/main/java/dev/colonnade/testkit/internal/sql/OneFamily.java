package dev.colonnade.testkit.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** SELECTs of one family of any shape, which is written to while its views are made. */
final class OneFamily implements Scenario {
  private final Dice dice;
  private final List<Text> setUp = new ArrayList<>();
  private final List<RandomTable> tables = new ArrayList<>();

  OneFamily(Dice dice) {
    this.dice = dice;
    RandomTable family = RandomTable.family(dice);
    setUp.add(
        new Text(
            "CREATE COLUMN FAMILY p (KEY (id bigint), VALUE (pv int NULL, pt text))",
            "CREATE TABLE p (id INTEGER, pv INTEGER, pt TEXT)"));
    setUp.add(
        Text.of("INSERT INTO p VALUES (0, 3, 'a'), (1, NULL, 'ab'), (2, -1, 'a'), (11, 3, 'B')"));
    create(family, family);
    for (int round = 1; round <= 4; round++) {
      setUp.add(family.insert(20, 60, dice));
      edit(family);
      if (!dice.oneIn(4)) {
        create(family.view("v" + round, dice), family);
      }
    }
  }

  private void create(RandomTable table, RandomTable family) {
    tables.add(table);
    setUp.add(table.create(family));
  }

  private void edit(RandomTable family) {
    RandomExpressions expressions = new RandomExpressions(family.fields(), dice);
    Text named =
        Text.join(
            "",
            " AND ",
            family.identity().stream()
                .map(
                    each ->
                        Text.form(
                            "%s IN (%s, %s, %s)",
                            each.text(), each.value(dice), each.value(dice), each.value(dice)))
                .toList());
    Attribute changed = dice.pick(family.values());
    Text set =
        Text.form(
            "%s = CASE WHEN %s THEN %s ELSE %s END",
            changed.text(),
            expressions.condition(1),
            changed.value(dice),
            changed.nullable() ? Text.of("NULL") : changed.text());
    setUp.add(
        Text.forms(
            "UPDATE t SET %s WHERE %s IF %s",
            "UPDATE t SET %s WHERE %s AND %s", set, named, expressions.condition(1)));
    Text slice =
        Text.join(
            " WHERE ",
            " AND ",
            Stream.concat(
                    family.key().stream().map(expressions::list),
                    family.column().stream()
                        .limit(1)
                        .map(each -> Text.form("%s > %s", each.text(), each.comparand(dice))))
                .toList());
    setUp.add(
        Text.forms(
            "DELETE FROM t%s IF %s", "DELETE FROM t%s AND %s", slice, expressions.condition(1)));
  }

  @Override
  public List<Text> setUp() {
    return setUp;
  }

  @Override
  public List<String> views() {
    return tables.stream().skip(1).map(RandomTable::name).toList();
  }

  @Override
  public Question draw() {
    return new RandomSelect(tables, dice).question();
  }
}
