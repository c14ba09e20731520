package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Entities that refer to earlier ones, data for them, and queries, all from one seed. */
final class RandomModel {
  private static final int VALUES_A_FIELD = 4;

  /** An entity, and its records by their keys. */
  record Thing(
      String name,
      List<String> key,
      List<String> values,
      List<Thing> parents,
      List<String> visible,
      Map<List<Long>, Map<String, Long>> records) {
    List<Long> keyOf(Map<String, Long> record) {
      return key.stream().map(record::get).toList();
    }

    /** Returns each record with the fields of all that it refers to. */
    List<Map<String, Long>> joined() {
      return records.values().stream().map(this::join).toList();
    }

    private Map<String, Long> join(Map<String, Long> record) {
      Map<String, Long> all = new HashMap<>(record);
      parents.forEach(
          parent -> all.putAll(parent.join(parent.records().get(parent.keyOf(record)))));
      return all;
    }
  }

  /**
   * A query, whose parameters are the values of {@code equal} and then the least of {@code ranged}.
   * With a field that is {@code summed}, it groups by what it shows.
   */
  record Ask(
      String name,
      Thing from,
      List<String> shown,
      List<String> equal,
      List<String> ranged,
      List<String> order,
      boolean descending,
      String summed) {
    List<String> headings() {
      return summed == null
          ? shown
          : Stream.concat(Stream.of("total", "n", "most"), shown.stream()).toList();
    }
  }

  final StringBuilder text = new StringBuilder();
  final List<Ask> asks = new ArrayList<>();
  private final List<Thing> things = new ArrayList<>();

  /** The entities whose named writes only add records. */
  private final Set<String> growing = new HashSet<>();

  private final Random random;

  RandomModel(Random random) {
    this.random = random;
    IntStream.range(0, 1 + random.nextInt(4)).forEach(i -> addThing("e" + i));
    IntStream.range(0, 1 + random.nextInt(6)).forEach(i -> addAsk("q" + i));
    if (random.nextInt(4) > 0) {
      addWorkload();
    }
  }

  /** A model with every figure stated. */
  RandomModel(Random random, int entities, int queries) {
    this.random = random;
    IntStream.range(0, entities).forEach(i -> addThing("e" + i));
    IntStream.range(0, queries).forEach(i -> addAsk("q" + i));
    addWorkload();
  }

  private void addWorkload() {
    for (Thing thing : things) {
      int records = (int) Math.pow(10, 1 + thing.parents().size() + random.nextInt(3));
      text.append(
          "EXPECT %1$s (RECORDS %2$d, %1$s_a DISTINCT %3$d, %1$s_b DISTINCT 7);\n"
              .formatted(thing.name(), records, records / 5));
      String slots =
          String.join(", ", Collections.nCopies(thing.key().size() + thing.values().size(), "?"));
      addRated("add_" + thing.name(), "INSERT INTO " + thing.name() + " VALUES (" + slots + ")");
      if (random.nextBoolean()) {
        addRated(
            "set_" + thing.name(),
            "UPDATE %s SET %s = ? WHERE %s = ?"
                .formatted(
                    thing.name(), pick(thing.values()), String.join(" = ? AND ", thing.key())));
      } else {
        growing.add(thing.name());
      }
    }
    asks.forEach(ask -> addRate(ask.name()));
  }

  private void addRated(String name, String write) {
    text.append("CREATE QUERY " + name + " AS " + write + ";\n");
    addRate(name);
  }

  private void addRate(String name) {
    text.append("EXPECT %s (CALLS %d PER SECOND);\n".formatted(name, 1 << random.nextInt(9)));
  }

  private void addThing(String name) {
    List<Thing> parents = new ArrayList<>();
    List<String> key = new ArrayList<>(List.of(name + "_id"));
    List<String> values = new ArrayList<>(List.of(name + "_a", name + "_b"));
    List<String> visible = new ArrayList<>(List.of(name + "_id", name + "_a", name + "_b"));
    for (Thing other : things) {
      // Two paths to one entity would make the names of its fields ambiguous.
      if (random.nextInt(Math.max(2, things.size())) == 0
          && Collections.disjoint(visible, other.visible())) {
        parents.add(other);
        visible.addAll(other.visible());
        (random.nextBoolean() ? key : values).addAll(other.key());
      }
    }
    things.add(new Thing(name, key, values, parents, visible, new LinkedHashMap<>()));
    text.append(
        "CREATE ENTITY %s (KEY (%s bigint), VALUE (%s bigint))%s;\n"
            .formatted(
                name,
                String.join(" bigint, ", key),
                String.join(" bigint, ", values),
                parents.isEmpty()
                    ? ""
                    : parents.stream()
                        .map(Thing::name)
                        .collect(joining(", ", " REFERENCES ", ""))));
    // A large fan-out has the design look fields up.
    if (random.nextBoolean()) {
      text.append("EXPECT %s (RECORDS %d);\n".formatted(name, parents.isEmpty() ? 10 : 50_000));
    }
  }

  /** Adds and changes records of every entity, and returns the INSERTs, in any order. */
  List<String> write() {
    List<String> inserts = new ArrayList<>();
    for (Thing thing : things) {
      List<String> fields = Stream.concat(thing.key().stream(), thing.values().stream()).toList();
      List<String> rows = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        Map<String, Long> record = new HashMap<>();
        fields.forEach(
            field ->
                record.put(
                    field, (long) random.nextInt(field.endsWith("_id") ? 12 : VALUES_A_FIELD)));
        for (Thing parent : thing.parents()) {
          Map<String, Long> named = pick(List.copyOf(parent.records().values()));
          parent.key().forEach(field -> record.put(field, named.get(field)));
        }
        if (!growing.contains(thing.name())) {
          thing.records().put(thing.keyOf(record), record);
          rows.add(literals(fields, record));
        } else if (thing.records().putIfAbsent(thing.keyOf(record), record) == null) {
          inserts.add("EXECUTE add_" + thing.name() + literals(fields, record));
        }
      }
      if (!rows.isEmpty()) {
        inserts.add("INSERT INTO " + thing.name() + " VALUES " + String.join(", ", rows));
      }
    }
    Collections.shuffle(inserts, random);
    return inserts;
  }

  static String literals(List<String> fields, Map<String, Long> record) {
    return fields.stream()
        .map(field -> record.get(field).toString())
        .collect(joining(", ", "(", ")"));
  }

  private void addAsk(String name) {
    Thing from = pick(things);
    List<String> fields = new ArrayList<>(from.visible());
    Collections.shuffle(fields, random);
    List<String> equal = List.copyOf(fields.subList(0, random.nextInt(3)));
    List<String> rest = List.copyOf(fields.subList(equal.size(), fields.size()));
    String summed = random.nextInt(3) == 0 ? pick(fields) : null;
    List<String> ranged = rest.subList(0, summed == null ? random.nextInt(2) : 0);
    List<String> order = rest.subList(0, Math.min(rest.size(), random.nextInt(3)));
    Collections.shuffle(fields, random);
    List<String> shown =
        Stream.concat(order.stream(), fields.stream().limit(1 + random.nextInt(4)))
            .distinct()
            .toList();
    boolean descending = random.nextBoolean();
    asks.add(new Ask(name, from, shown, equal, ranged, order, descending, summed));
    String where =
        Stream.concat(
                equal.stream().map(field -> field + " = ?"),
                ranged.stream().map(field -> field + " >= ?"))
            .collect(joining(" AND "));
    String by =
        (summed == null ? order : List.of("total"))
            .stream().map(field -> field + (descending ? " DESC" : "")).collect(joining(", "));
    text.append(
        "CREATE QUERY %s AS SELECT %s%s FROM %s%s%s%s;\n"
            .formatted(
                name,
                summed == null
                    ? ""
                    : "sum(%1$s) AS total, count(*) AS n, max(%1$s) AS most, ".formatted(summed),
                String.join(", ", shown),
                from.name(),
                where.isEmpty() ? "" : " WHERE " + where,
                summed == null ? "" : " GROUP BY " + String.join(", ", shown),
                by.isEmpty() ? "" : " ORDER BY " + by));
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
