package dev.colonnade.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Tuple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random puts, deletes and reads of an engine's cells, against a TreeMap of TreeMaps. */
final class CellHistory {
  private static final Table TABLE =
      new Table(
          1,
          Ddl.schema(
                  "CREATE COLUMN FAMILY t (KEY (k text), COLUMN (a bigint DESC, b text),"
                      + " VALUE (v int))")
              .schemaOf(QualifiedName.of("main", "t")),
          false);
  private static final Layout LAYOUT = Layout.detached(TABLE.schema());
  private static final List<String> TEXTS = List.of("", "\0", "a", "a\0", "ab", "é");
  private static final List<Long> NUMBERS = List.of(Long.MIN_VALUE, -1L, 0L, 255L, Long.MAX_VALUE);

  private record ColumnName(long a, String b) {}

  /** A delete has no value, and wins a tie. */
  private record Version(long timestamp, int value) {
    static final int DELETED = Integer.MAX_VALUE;
    static final Comparator<Version> ORDER =
        Comparator.comparingLong(Version::timestamp).thenComparingInt(Version::value);
  }

  private final Supplier<Engine> place;
  private final Random random;
  private NavigableMap<String, NavigableMap<ColumnName, Version>> model = new TreeMap<>();
  private Engine engine;

  CellHistory(Supplier<Engine> place, Random random) {
    this.place = place;
    this.random = random;
    this.engine = place.get();
    for (String row : TEXTS) {
      NavigableMap<ColumnName, Version> columns =
          new TreeMap<>(
              Comparator.comparingLong(ColumnName::a).reversed().thenComparing(ColumnName::b));
      NUMBERS.forEach(
          a ->
              TEXTS.forEach(
                  b ->
                      columns.put(
                          new ColumnName(a, b), new Version(Long.MIN_VALUE, Version.DELETED))));
      model.put(row, columns);
    }
  }

  void run(int steps) {
    try {
      createTable();
      for (int step = 0; step < steps; step++) {
        try (Engine.Snapshot before = engine.snapshot()) {
          NavigableMap<String, NavigableMap<ColumnName, Version>> old = copyOfModel();
          if (!transact(step)) {
            model = old;
          }
          if (!engine.isShared()) {
            check(before, old);
          }
        }
        check(engine, model);
        if (random.nextInt(60) == 0) {
          engine.compact(TABLE);
        } else if (random.nextInt(60) == 0) {
          engine.close();
          engine = place.get();
          createTable();
        }
      }
    } finally {
      engine.close();
    }
  }

  private void createTable() {
    Locks.Lock lock = engine.locks().forStore();
    try (lock) {
      engine.setTables(List.of(TABLE));
    }
  }

  /** Returns whether the transaction was committed. */
  private boolean transact(int step) {
    Locks.Lock lock = engine.locks().forStore();
    try (lock;
        Engine.Transaction transaction = engine.begin()) {
      engine.setTables(List.of(TABLE));
      for (String row :
          Stream.generate(() -> pick(TEXTS))
              .limit(1 + random.nextInt(random.nextInt(4) == 0 ? 40 : 5))
              .toList()) {
        long timestamp = step / 8L + random.nextInt(6);
        if (random.nextInt(5) == 0) {
          delete(row, timestamp, transaction);
        } else {
          put(
              List.of(row, pick(NUMBERS), pick(TEXTS)),
              new Version(timestamp, random.nextInt(4)),
              transaction);
        }
        // A cluster does not tell of the deletes to which a write that is not sent yet will lose.
        if (!engine.isShared()) {
          check(transaction, model);
        }
      }
      boolean commit = random.nextInt(10) > 0;
      if (commit) {
        transaction.commit();
      }
      return commit;
    }
  }

  private void put(List<Object> key, Version version, Engine.Transaction transaction) {
    transaction.put(
        TABLE,
        new Cell(
            LAYOUT.keyOf(key),
            version.timestamp(),
            Cell.NEVER,
            Tuple.of(version.value()).toBytes()));
    requireNonNull(model.get(key.get(0)))
        .merge(
            new ColumnName((Long) key.get(1), (String) key.get(2)),
            version,
            BinaryOperator.maxBy(Version.ORDER));
  }

  private void delete(String row, long timestamp, Engine.Transaction transaction) {
    Range range = randomRange(List.of(row));
    if (!range.span().isEmpty()) {
      transaction.delete(
          TABLE,
          new Tombstone(range.span(), timestamp, Instant.now().getEpochSecond()),
          removed -> {});
      Version deleted = new Version(timestamp, Version.DELETED);
      requireNonNull(model.get(row))
          .replaceAll(
              (name, old) ->
                  range.holds(List.of(row, name.a(), name.b()))
                      ? Collections.max(List.of(old, deleted), Version.ORDER)
                      : old);
    }
  }

  private void check(
      CellReader reader, NavigableMap<String, NavigableMap<ColumnName, Version>> expected) {
    Range range = randomRange(random.nextBoolean() ? List.of() : List.of(pick(TEXTS)));
    boolean reversed = random.nextBoolean();
    List<String> wanted = new ArrayList<>();
    expected.forEach(
        (row, columns) ->
            columns.forEach(
                (name, version) -> {
                  List<Object> key = List.of(row, name.a(), name.b());
                  if (version.value() != Version.DELETED && range.holds(key)) {
                    wanted.add(
                        describe(
                            new Cell(
                                LAYOUT.keyOf(key),
                                version.timestamp(),
                                Cell.NEVER,
                                Tuple.of(version.value()).toBytes())));
                  }
                }));
    List<Cell> cells =
        ImmutableList.copyOf(
            new CellCursor(reader, TABLE, range.span(), reversed, 1 + random.nextInt(8)));
    assertEquals(
        reversed ? Lists.reverse(wanted) : wanted,
        Lists.transform(cells, CellHistory::describe),
        range.toString());
    for (Cell cell : Iterables.limit(cells, 2)) {
      assertEquals(describe(cell), describe(requireNonNull(reader.get(TABLE, cell.key()))));
    }
  }

  private static String describe(Cell cell) {
    return Bytes.copyOf(cell.key()) + "=" + Bytes.copyOf(cell.payload()) + "@" + cell.timestamp();
  }

  /** One end of a range: before or after all keys that start with {@code prefix}. */
  private record End(List<Object> prefix, boolean after) {
    Cut cut() {
      byte[] bytes = LAYOUT.bytesOf(0, prefix);
      return after ? Cut.after(bytes) : Cut.before(bytes);
    }

    boolean precedes(List<Object> key) {
      for (int i = 0; i < prefix.size(); i++) {
        int order =
            i == 1
                ? Long.compare((Long) key.get(i), (Long) prefix.get(i))
                : ((String) prefix.get(i)).compareTo((String) key.get(i));
        if (order != 0) {
          return order < 0;
        }
      }
      return !after;
    }
  }

  private record Range(End start, End end) {
    Span span() {
      return new Span(start.cut(), end.cut());
    }

    boolean holds(List<Object> key) {
      return start.precedes(key) && !end.precedes(key);
    }
  }

  private Range randomRange(List<Object> row) {
    return new Range(randomEnd(row, false), randomEnd(row, true));
  }

  private End randomEnd(List<Object> row, boolean isEnd) {
    List<Object> key =
        List.of(row.isEmpty() ? pick(TEXTS) : row.get(0), pick(NUMBERS), pick(TEXTS));
    int length = row.size() + random.nextInt(key.size() + 1 - row.size());
    return new End(key.subList(0, length), length == row.size() ? isEnd : random.nextBoolean());
  }

  private NavigableMap<String, NavigableMap<ColumnName, Version>> copyOfModel() {
    return new TreeMap<>(Maps.transformValues(model, columns -> new TreeMap<>(columns)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
