package dev.colonnade.testkit.internal.sql;

import dev.colonnade.testkit.internal.sql.Attribute.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Everyday SQL, nested three deep, over a few small families. They have the same fields under
 * different keys, so that a join may be on a key, on a part of one or on neither, and may meet
 * NULLs on both sides.
 */
final class SmallFamilies implements Scenario {
  /** The family that {@link RandomFrom} unnests. */
  static final Text COLLECTIONS =
      new Text(
          "CREATE COLUMN FAMILY l (KEY (k int), VALUE (items list<int> NULL, tags set<text>"
              + " NULL))",
          "CREATE TABLE l (k INTEGER, items TEXT, tags TEXT)");

  private final Dice dice;
  private final List<Text> setUp = new ArrayList<>();
  private final List<String> views = new ArrayList<>();
  private final List<TableExpression> families = new ArrayList<>();

  SmallFamilies(Dice dice) {
    this.dice = dice;
    addFamily("a", dice.between(8, 12));
    addFamily("b", dice.between(6, 10));
    addFamily("c", dice.between(0, 6));
    addCollections();
  }

  private static Attribute integer(String name) {
    return new Attribute(name, Domain.INTEGER, true);
  }

  private void addFamily(String name, int size) {
    List<Attribute> keys =
        dice.some(
            4,
            List.of(
                integer("k"),
                integer("j"),
                new Attribute("s", Domain.TEXT, true),
                new Attribute("ci", Domain.COLLATED, true)));
    int identitySize = dice.between(1, 3);
    List<Attribute> fields = new ArrayList<>();
    for (Attribute each : keys) {
      fields.add(
          new Attribute(
              each.name(), each.domain(), fields.size() >= identitySize && !dice.oneIn(3)));
    }
    fields.add(integer("n"));
    fields.add(new Attribute("d", Domain.DECIMAL, !dice.oneIn(2)));
    fields.add(new Attribute("x", Domain.DOUBLE, true));
    RandomTable family =
        RandomTable.of(
            name,
            name,
            fields.subList(0, identitySize),
            dice.between(0, identitySize),
            fields,
            dice);
    setUp.add(family.create(family));
    if (size > 0) {
      setUp.add(family.insert(size, size, dice));
    }
    for (int i = dice.between(0, 3); i > 0; i--) {
      views.add(name + "_by" + i);
      setUp.add(family.view(name + "_by" + i, dice).create(family));
    }
    // The larger it is, the more often it is drawn, so that most joins have results.
    TableExpression relation =
        new TableExpression(Text.of(name), fields, family.identity(), Math.max(1, size));
    families.addAll(Collections.nCopies(1 + size / 2, relation));
  }

  /** Adds the family whose list and set are for UNNEST. */
  private void addCollections() {
    setUp.add(COLLECTIONS);
    for (String key : dice.some(5, Domain.INTEGER.values)) {
      List<String> items = dice.several(0, 4, () -> dice.pick(Domain.INTEGER.values));
      List<String> tags = dice.some(dice.between(0, 3), Domain.TEXT.values);
      setUp.add(
          Text.form("INSERT INTO l VALUES (" + key + ", %s, %s)", literal(items), literal(tags)));
    }
  }

  /** SQLite holds a collection as JSON. */
  private Text literal(List<String> elements) {
    return dice.oneIn(6)
        ? Text.of("NULL")
        : Text.forms("[%s]", "json_array(%s)", Text.of(String.join(", ", elements)));
  }

  @Override
  public List<Text> setUp() {
    return setUp;
  }

  @Override
  public List<String> views() {
    return views;
  }

  @Override
  public Question draw() {
    return RandomQuery.question(Nest.top(families, dice));
  }
}
