package dev.colonnade.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A family of whole numbers as a plain map, with every delete that was ever made. */
final class ModelFamily {
  /** A null field is absent from {@code fields}. */
  record Entry(Map<String, Long> fields, long timestamp, long expiresAt) {
    long get(String field) {
      return requireNonNull(fields.get(field));
    }

    List<Long> get(List<String> some) {
      return some.stream().map(this::get).toList();
    }
  }

  private record Grave(Predicate<Entry> covers, long timestamp) {}

  private static final long NEVER = 0;
  private static final Comparator<Entry> WINNER =
      Comparator.comparingLong(Entry::timestamp)
          .thenComparingLong(Entry::expiresAt)
          .thenComparingLong(entry -> entry.get("v"));

  final String name;
  final List<String> identity;
  final List<String> values;
  private final Clock clock;
  private final Map<List<Long>, Entry> entries = new HashMap<>();
  private final List<Grave> graves = new ArrayList<>();

  ModelFamily(String name, List<String> identity, List<String> values, Clock clock) {
    this.name = name;
    this.identity = identity;
    this.values = values;
    this.clock = clock;
  }

  List<String> fields() {
    return ImmutableList.copyOf(Iterables.concat(identity, values));
  }

  long expiryAfter(int ttl) {
    return ttl == 0 ? NEVER : clock.instant().getEpochSecond() + ttl;
  }

  void put(Entry entry) {
    if (graves.stream()
        .noneMatch(grave -> grave.timestamp() >= entry.timestamp() && grave.covers().test(entry))) {
      entries.merge(entry.get(identity), entry, BinaryOperator.maxBy(WINNER));
    }
  }

  void delete(Predicate<Entry> covers, long timestamp) {
    graves.add(new Grave(covers, timestamp));
    entries.values().removeIf(entry -> entry.timestamp() <= timestamp && covers.test(entry));
  }

  /** After a compaction, an expired record is a delete. */
  void purge() {
    for (Entry entry : List.copyOf(entries.values())) {
      if (!isLive(entry)) {
        delete(other -> other.get(identity).equals(entry.get(identity)), entry.timestamp());
      }
    }
  }

  Optional<Entry> find(List<Long> key) {
    return Optional.ofNullable(entries.get(key)).filter(this::isLive);
  }

  Stream<Entry> live() {
    return entries.values().stream().filter(this::isLive);
  }

  private boolean isLive(Entry entry) {
    return entry.expiresAt() == NEVER || clock.instant().getEpochSecond() < entry.expiresAt();
  }
}
