package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.Lists;
import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A family or a view that a random view can read.
 *
 * @param depth how many views with a SELECT it rests on, itself among them
 * @param create the statement that makes it
 */
record ViewSource(TableExpression table, int depth, Text create) {
  /** A guess at how many records a family has. */
  private static final int SIZE = 9;

  /**
   * Returns a family with the fields of {@link SmallFamilies}, and some of them as its identity.
   */
  static ViewSource family(String name, Dice dice) {
    List<Attribute> all =
        new ArrayList<>(
            dice.some(
                4,
                List.of(
                    new Attribute("k", Domain.INTEGER, false),
                    new Attribute("j", Domain.INTEGER, false),
                    new Attribute("s", Domain.TEXT, false),
                    new Attribute("ci", Domain.COLLATED, false))));
    all.add(new Attribute("n", Domain.INTEGER, false));
    all.add(dice.between(0, 5), new Attribute("d", Domain.DECIMAL, false));
    // A join to a double key tells -0.0 from 0.0, as SQLite does not.
    all.add(new Attribute("x", Domain.DOUBLE, false));
    List<Attribute> identity = all.subList(0, dice.between(1, 3));
    List<Attribute> values =
        all.stream()
            .skip(identity.size())
            .map(each -> new Attribute(each.name(), each.domain(), !dice.oneIn(4)))
            .toList();
    List<Attribute> fields = Stream.concat(identity.stream(), values.stream()).toList();
    int keySize = dice.between(0, identity.size());
    return new ViewSource(
        new TableExpression(Text.of(name), fields, identity, SIZE),
        0,
        Text.forms(
            "CREATE COLUMN FAMILY " + name + " (KEY (%s), COLUMN (%s), VALUE (%s))",
            "CREATE TABLE " + name + " (%4$s)",
            declare(identity.subList(0, keySize)),
            Text.form(
                keySize < identity.size() && dice.oneIn(2) ? "%s DESC" : "%s",
                declare(identity.subList(keySize, identity.size()))),
            declare(values),
            declare(fields)));
  }

  private static Text declare(List<Attribute> fields) {
    return Text.join(
        "",
        ", ",
        Lists.transform(
            fields,
            each ->
                Text.form(
                    each.name() + " %s" + (each.nullable() ? " NULL" : ""), each.domain().type)));
  }

  String name() {
    return table.text().ours();
  }

  List<Attribute> identity() {
    return table.identity();
  }

  List<Attribute> fields() {
    return table.fields();
  }

  /** Returns the SELECT of a view that has one. */
  Optional<String> select() {
    int as = create.ours().indexOf(" AS ");
    return as < 0 ? Optional.empty() : Optional.of(create.ours().substring(as + " AS ".length()));
  }

  List<String> fieldNames() {
    return Lists.transform(fields(), Attribute::name);
  }
}
