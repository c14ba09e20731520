package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random family or view.
 *
 * @param unit that of its time bucket, if it has one; the bucket is of the first time in its name
 * @param fields all that it has
 */
record RandomTable(
    String name,
    String familyName,
    List<Attribute> key,
    Optional<String> unit,
    List<Attribute> column,
    Set<Attribute> descending,
    List<Attribute> fields) {
  static RandomTable family(Dice dice) {
    int keySize = dice.between(0, 2);
    int identitySize = Math.max(2, keySize + dice.between(0, 2));
    List<Attribute> fields =
        IntStream.range(0, identitySize + 3)
            .mapToObj(
                i ->
                    new Attribute(
                        "f" + i,
                        i == identitySize
                            ? Attribute.Domain.INTEGER
                            : dice.pick(List.of(Attribute.Domain.values())),
                        i >= identitySize && !dice.oneIn(3)))
            .toList();
    return of("t", "t", fields.subList(0, identitySize), keySize, fields, dice);
  }

  RandomTable view(String viewName, Dice dice) {
    List<Attribute> sorted =
        Stream.concat(dice.some(dice.between(1, 4), fields).stream(), identity().stream())
            .distinct()
            .toList();
    List<Attribute> kept = dice.oneIn(4) ? dice.some(1, fields) : fields;
    return of(
        viewName,
        name,
        sorted,
        Math.min(dice.between(0, 2), sorted.size()),
        Stream.concat(sorted.stream(), kept.stream()).distinct().toList(),
        dice);
  }

  static RandomTable of(
      String name,
      String familyName,
      List<Attribute> identity,
      int keySize,
      List<Attribute> fields,
      Dice dice) {
    List<Attribute> column = identity.subList(keySize, identity.size());
    return new RandomTable(
        name,
        familyName,
        identity.subList(0, keySize),
        timeIn(column)
            .filter(time -> !dice.oneIn(3))
            .map(time -> dice.pick(List.of("hour", "day", "month"))),
        column,
        Set.copyOf(identity.stream().filter(each -> dice.oneIn(3)).toList()),
        fields);
  }

  private static Optional<Attribute> timeIn(List<Attribute> column) {
    return column.stream().filter(each -> each.domain() == Attribute.Domain.TIME).findFirst();
  }

  boolean isView() {
    return !name.equals(familyName);
  }

  List<Attribute> identity() {
    return fields.subList(0, key.size() + column.size());
  }

  List<Attribute> values() {
    return fields.subList(identity().size(), fields.size());
  }

  /** Returns what the records of one row share. */
  List<Text> row() {
    return Stream.concat(
            key.stream().map(Attribute::text),
            unit.stream().map(timeIn(column).orElse(fields.get(0))::period))
        .toList();
  }

  /** Returns the conditions under which a record of the family is in it. */
  List<Text> membership() {
    return identity().stream()
        .filter(Attribute::nullable)
        .map(each -> new Text("true", each.name() + " IS NOT NULL"))
        .toList();
  }

  /** Returns an INSERT of random records, some of which may replace others. */
  Text insert(int least, int most, Dice dice) {
    Function<Attribute, Text> value =
        each -> each.nullable() && dice.oneIn(4) ? Text.of("NULL") : each.value(dice);
    List<Text> records =
        dice.several(
            least,
            most,
            () -> Text.form("(%s)", Text.join("", ", ", fields.stream().map(value).toList())));
    return Text.forms(
        "INSERT INTO " + name + " VALUES %s",
        "INSERT OR REPLACE INTO " + name + " VALUES %s",
        Text.join("", ", ", records));
  }

  Text create(RandomTable family) {
    Function<Attribute, String> part =
        each ->
            each.name()
                + (isView() ? "" : " " + each.domain().type.ours())
                + (descending.contains(each) ? " DESC" : "");
    String clauses =
        " (KEY ("
            + Wording.list(
                Iterables.concat(
                    Lists.transform(key, part::apply),
                    Lists.transform(row().subList(key.size(), row().size()), Text::ours)))
            + ")"
            + (column.isEmpty()
                ? ""
                : ", COLUMN (" + Wording.list(Lists.transform(column, part::apply)) + ")")
            + ", VALUE ("
            + Wording.list(
                Lists.transform(
                    values(),
                    each -> part.apply(each) + (each.nullable() && !isView() ? " NULL" : "")))
            + "))";
    if (isView()) {
      return new Text("CREATE VIEW " + name + " FROM " + familyName + clauses, ranks(family));
    }
    return new Text(
        "CREATE COLUMN FAMILY " + name + clauses,
        "CREATE TABLE "
            + name
            + " ("
            + Wording.list(
                Lists.transform(fields, each -> each.name() + " " + each.domain().type.sqlite()))
            + ", UNIQUE ("
            + Wording.list(Lists.transform(identity(), Attribute::name))
            + "))");
  }

  /**
   * In SQLite a view is the ranks that it gives. One that is sorted by time runs on through its
   * buckets.
   */
  private String ranks(RandomTable family) {
    int depth = column.size();
    while (depth > 1 && family.identity().contains(column.get(depth - 1))) {
      depth--;
    }
    boolean runsOn = timeIn(column).map(column::indexOf).orElse(0) == 0;
    String window =
        Text.join("PARTITION BY ", ", ", row().subList(0, runsOn ? key.size() : row().size()))
                .sqlite()
            + Text.join(
                    " ORDER BY ",
                    ", ",
                    column.stream()
                        .limit(depth)
                        .map(
                            each ->
                                Text.of(each.name() + (descending.contains(each) ? " DESC" : "")))
                        .toList())
                .sqlite();
    return "CREATE VIEW "
        + name
        + " AS SELECT rowid AS record, rank() OVER w AS rank, dense_rank() OVER w AS dense_rank,"
        + " percent_rank() OVER w AS percent_rank FROM "
        + familyName
        + Text.join(" WHERE ", " AND ", membership()).sqlite()
        + " WINDOW w AS ("
        + window
        + ")";
  }
}
