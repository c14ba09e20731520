package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Entities that refer to earlier ones, data for them, and queries, all from one seed. */
final class RandomModel {
  private static final int VALUES_A_FIELD = 4;

  /** An entity, whose records are joined to all that they refer to. */
  record Thing(
      String name, List<String> key, List<String> visible, List<Map<String, Long>> joined) {}

  /**
   * A query, whose parameters are the values of {@code equal} and then the least of {@code ranged}.
   */
  record Ask(
      String name,
      Thing from,
      List<String> shown,
      List<String> equal,
      List<String> ranged,
      List<String> order,
      boolean descending) {}

  final StringBuilder text = new StringBuilder();
  final List<Ask> asks = new ArrayList<>();
  private final List<Thing> things = new ArrayList<>();
  private final Random random;

  RandomModel(Random random) {
    this.random = random;
    IntStream.range(0, 1 + random.nextInt(4)).forEach(i -> addThing("e" + i));
    IntStream.range(0, 1 + random.nextInt(6)).forEach(i -> addAsk("q" + i));
  }

  private void addThing(String name) {
    List<Thing> parents = new ArrayList<>();
    List<String> key = new ArrayList<>(List.of(name + "_id"));
    List<String> values = new ArrayList<>(List.of(name + "_a", name + "_b"));
    List<String> own = List.of(name + "_id", name + "_a", name + "_b");
    List<String> visible = new ArrayList<>(own);
    for (Thing other : things) {
      // Two paths to one entity would make the names of its fields ambiguous.
      if (random.nextBoolean() && Collections.disjoint(visible, other.visible())) {
        parents.add(other);
        visible.addAll(other.visible());
        (random.nextBoolean() ? key : values).addAll(other.key());
      }
    }
    Map<List<Long>, Map<String, Long>> records = new LinkedHashMap<>();
    for (int i = 0; i < 25; i++) {
      Map<String, Long> record = new HashMap<>();
      own.forEach(
          field ->
              record.put(
                  field, (long) random.nextInt(field.endsWith("_id") ? 12 : VALUES_A_FIELD)));
      parents.forEach(parent -> record.putAll(pick(parent.joined())));
      records.put(key.stream().map(record::get).toList(), record);
    }
    things.add(new Thing(name, key, visible, List.copyOf(records.values())));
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
  }

  private void addAsk(String name) {
    Thing from = pick(things);
    List<String> fields = new ArrayList<>(from.visible());
    Collections.shuffle(fields, random);
    List<String> equal = List.copyOf(fields.subList(0, random.nextInt(3)));
    List<String> rest = List.copyOf(fields.subList(equal.size(), fields.size()));
    List<String> ranged = rest.subList(0, random.nextInt(2));
    List<String> order = rest.subList(0, Math.min(rest.size(), random.nextInt(3)));
    Collections.shuffle(fields, random);
    List<String> shown =
        Stream.concat(order.stream(), fields.stream().limit(1 + random.nextInt(4)))
            .distinct()
            .toList();
    boolean descending = random.nextBoolean();
    asks.add(new Ask(name, from, shown, equal, ranged, order, descending));
    String where =
        Stream.concat(
                equal.stream().map(field -> field + " = ?"),
                ranged.stream().map(field -> field + " >= ?"))
            .collect(joining(" AND "));
    String by =
        order.stream().map(field -> field + (descending ? " DESC" : "")).collect(joining(", "));
    text.append(
        "CREATE QUERY %s AS SELECT %s FROM %s%s%s;\n"
            .formatted(
                name,
                String.join(", ", shown),
                from.name(),
                where.isEmpty() ? "" : " WHERE " + where,
                by.isEmpty() ? "" : " ORDER BY " + by));
  }

  <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
