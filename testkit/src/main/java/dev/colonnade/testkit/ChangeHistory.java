package dev.colonnade.testkit;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.testkit.internal.ChangingFamily;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a family through random changes of its definition, by {@code apply} and by ALTER, with
 * writes and time between them. Each is made or refused as a model says, and keeps the records with
 * their timestamps and expiry.
 */
final class ChangeHistory {
  /** A record. {@code values} are by the numbers of the fields, and leave out nulls. */
  private record Stored(Map<Integer, Object> values, long timestamp, long expiresAt) {}

  private final Bench bench;
  private final Random random;
  private ChangingFamily family;
  private Set<Stored> records = Set.of();

  ChangeHistory(Bench bench, Random random) {
    this.bench = bench;
    this.random = random;
    this.family = new ChangingFamily(random);
  }

  void run(int changes) {
    bench.run(
        family.schema() + "INSERT INTO labels VALUES ('0', 10), ('1', 11), ('2.0', 12), ('x', 13)");
    for (int i = 0; i < changes; i++) {
      write();
      bench.clock().advance(Duration.ofSeconds(random.nextInt(400)));
      records =
          records.stream()
              .filter(each -> each.expiresAt == 0 || each.expiresAt > second())
              .collect(toImmutableSet());
      if (random.nextInt(5) == 0) {
        bench.reopen();
      }
      ChangingFamily next = new ChangingFamily(family);
      String alteration = next.change(family);
      for (int more = random.nextInt(4) - 1; more > 0; more--) {
        next.change(family);
        alteration = null;
      }
      try {
        change(next, random.nextBoolean() ? alteration : null);
        check();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "change " + i + ", " + alteration + ":\n" + next.schema() + e.getMessage(), e);
      }
    }
  }

  private long second() {
    return bench.clock().instant().getEpochSecond();
  }

  /** A write gives its record the values that it says, and leaves all others as they are. */
  private void write() {
    for (int i = 0; i < 4; i++) {
      Map<Integer, Object> values = new HashMap<>();
      List<ChangingFamily.Part> given = new ArrayList<>();
      for (ChangingFamily.Part part : family.parts()) {
        boolean isLeftOut = (part.nullable() || part.fallback() != null) && random.nextInt(3) == 0;
        Object value =
            isLeftOut
                ? part.fallback()
                : part.nullable() && random.nextInt(5) == 0 ? null : family.valueOf(part.type());
        Optional.ofNullable(value).ifPresent(each -> values.put(part.id(), each));
        if (!isLeftOut) {
          given.add(part);
        }
      }
      bench
          .session()
          .execute(
              "INSERT INTO "
                  + family.name()
                  + " ("
                  + Wording.list(Lists.transform(given, ChangingFamily.Part::name))
                  + ") VALUES ("
                  + Wording.list(Collections.nCopies(given.size(), "?"))
                  + ")"
                  + (random.nextInt(3) == 0 ? " USING TTL 1000" : ""),
              given.stream().map(part -> values.get(part.id())).toArray());
      Set<Stored> now = read();
      List<Object> key = keyOf(values, family);
      assertEquals(
          List.of(values),
          now.stream()
              .map(Stored::values)
              .filter(each -> keyOf(each, family).equals(key))
              .toList());
      assertEquals(
          Sets.filter(records, each -> !keyOf(each.values, family).equals(key)),
          Sets.filter(now, each -> !keyOf(each.values, family).equals(key)));
      records = now;
    }
  }

  private static List<Object> keyOf(Map<Integer, Object> values, ChangingFamily family) {
    return family.identity().stream()
        .map(part -> requireNonNull(values.get(part.id())))
        .map(value -> value instanceof BigDecimal number ? number.stripTrailingZeros() : value)
        .toList();
  }

  private Set<Stored> read() {
    Set<Stored> all = new HashSet<>();
    List<ChangingFamily.Part> parts = family.parts();
    for (Tuple row :
        bench.session().query("SELECT *, writetime(), ttl() FROM " + family.name()).toList()) {
      Map<Integer, Object> values = new HashMap<>();
      for (int i = 0; i < parts.size(); i++) {
        if (row.get(i) != null) {
          values.put(parts.get(i).id(), row.get(parts.get(i).name(), Object.class));
        }
      }
      assertEquals(parts.size() + 2, row.size());
      long expiresAt = row.get(parts.size() + 1) instanceof Long ttl ? second() + ttl : 0;
      all.add(new Stored(values, row.get(parts.size(), Long.class), expiresAt));
    }
    return all;
  }

  /** Returns the records after a change, or nothing if it must be refused. */
  private Optional<Set<Stored>> after(ChangingFamily next) {
    Set<Integer> old =
        family.parts().stream().map(ChangingFamily.Part::id).collect(toImmutableSet());
    Map<List<Object>, Stored> changed = new HashMap<>();
    for (Stored record : records) {
      Map<Integer, Object> values = new HashMap<>();
      for (ChangingFamily.Part part : next.parts()) {
        Object value =
            old.contains(part.id())
                ? record.values.get(part.id())
                : part.nullable() ? null : part.fallback();
        Object converted = value == null ? null : ChangingFamily.convert(value, part.type());
        if (converted != null) {
          values.put(part.id(), converted);
        } else if (value != null || !part.nullable()) {
          return Optional.empty();
        }
      }
      if (changed.put(keyOf(values, next), new Stored(values, record.timestamp, record.expiresAt))
          != null) {
        return Optional.empty();
      }
    }
    return Optional.of(Set.copyOf(changed.values()));
  }

  private void change(ChangingFamily next, @Nullable String alteration) {
    Schema before = bench.store().schema();
    Schema wanted = Ddl.schema(next.schema());
    Optional<Set<Stored>> expected = after(next);
    Migration plan = bench.store().plan(wanted, Migration.Removal.DROP, Migration.Writers.STOPPED);
    assertEquals(expected.isPresent(), plan.refusals().isEmpty(), plan.refusals().toString());
    try {
      make(wanted, alteration);
    } catch (InvalidInputException e) {
      assertTrue(expected.isEmpty(), e.getMessage());
      assertEquals(before, bench.store().schema());
      return;
    }
    Set<Stored> kept = expected.orElseThrow();
    family = next;
    // On a cluster, the first view that has to hear of expiry has expiring records written again.
    records =
        bench.isShared() && !isScheduled(before) && isScheduled(wanted)
            ? withNewTimestamps(kept)
            : kept;
  }

  private void make(Schema wanted, @Nullable String alteration) {
    try {
      if (alteration != null) {
        bench.run("ALTER COLUMN FAMILY " + family.name() + " " + alteration);
      } else {
        bench.store().apply(wanted, Migration.Removal.DROP);
      }
    } catch (InvalidInputException e) {
      String help = String.valueOf(e.help());
      // A view keeps the heading of a renamed field, which then is in the way of that name.
      boolean isInTheWay = e.toString().contains("with AS") && help.contains("colonnade apply");
      if (!isInTheWay && !(bench.isShared() && help.contains("--offline"))) {
        throw e;
      }

      assertEquals(records, read());
      bench.store().apply(wanted, Migration.Removal.DROP, Migration.Writers.STOPPED);
    }
  }

  private static boolean isScheduled(Schema schema) {
    return schema.all(ViewSchema.class).stream()
        .anyMatch(each -> each.unique() || each.computation() != null);
  }

  private Set<Stored> withNewTimestamps(Set<Stored> kept) {
    Map<Map<Integer, Object>, Stored> now = Maps.uniqueIndex(read(), Stored::values);
    return kept.stream()
        .map(
            each ->
                each.expiresAt == 0
                    ? each
                    : new Stored(
                        each.values, now.getOrDefault(each.values, each).timestamp, each.expiresAt))
        .collect(toImmutableSet());
  }

  private void check() {
    assertEquals(records, read());
    assertEquals(List.of(), bench.store().verify().problems());
    for (ViewSchema view : bench.store().schema().all(ViewSchema.class)) {
      FamilySchema layout = bench.store().schema().schemaOf(view.name());
      List<Name> shown =
          layout.fieldNames().stream()
              .filter(each -> !HiddenNames.contains(each.toString()))
              .toList();
      String fields = Wording.list(shown);
      String source =
          view.computation() != null
              ? "(" + view.computation().text() + ")"
              : family.name()
                  + " WHERE "
                  + view.identityNames().stream()
                      .map(each -> each + " IS NOT NULL")
                      .collect(joining(" AND "));
      assertEquals(
          resultsOf("SELECT " + fields + " FROM " + source),
          resultsOf("SELECT " + fields + " FROM " + view.name()),
          "view " + view.name());
    }
  }

  /** Decimals that are equal may be spelt either way in a group. */
  private Multiset<List<@Nullable Object>> resultsOf(String select) {
    return HashMultiset.create(
        Lists.transform(
            bench.session().query(select + " ALLOW FILTERING").toList(),
            row ->
                row.toList().stream()
                    .map(
                        value ->
                            value instanceof BigDecimal number
                                ? number.stripTrailingZeros()
                                : value)
                    .toList()));
  }
}
