package dev.colonnade;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.testing.NavigableMapTestSuiteBuilder;
import com.google.common.collect.testing.SampleElements;
import com.google.common.collect.testing.TestSortedMapGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import junit.framework.TestResult;
import org.junit.jupiter.api.Test;

/** Guava's NavigableMap suite, with nothing suppressed, on each level of a family. */
class SortedMapViewsTest {
  private static final Schema SCHEMA =
      Families.schemaOf(
          Families.family("flat", "a int DESC, b text", "c int DESC, d text", 0, "v int"),
          Families.family("nested", "a int", "b int DESC, c text, d int", 2, "v int"));

  @Test
  void rowsOfAFamily() {
    run(
        new Level<>(RowKey::of, n -> Map.of(ColumnKey.of(0, ""), column(ColumnKey.of(0, ""), n))) {
          @Override
          SortedMap<RowKey, ? extends Map<ColumnKey, Column>> fill(
              Store store, Map<RowKey, Map<ColumnKey, Column>> entries) {
            entries.forEach(
                (key, columns) ->
                    columns
                        .values()
                        .forEach(
                            column -> put(store.family("flat").row(key), column.name(), column)));
            return store.family("flat").asMap();
          }
        });
  }

  @Test
  void columnsOfARow() {
    run(
        new Level<>(
            ColumnKey::of, n -> column(ColumnKey.of(2 - n / 2, n % 2 == 0 ? "a" : "b"), n)) {
          @Override
          SortedMap<ColumnKey, Column> fill(Store store, Map<ColumnKey, Column> entries) {
            Row row = store.family("flat").row(1, "row");
            store.family("flat").row(1, "rov").put(ColumnKey.of(0, ""), Tuple.of(0));
            store.family("flat").row(1, "row2").put(ColumnKey.of(0, ""), Tuple.of(0));
            entries.forEach((name, column) -> put(row, name, column));
            return entries.isEmpty()
                ? row.asMap()
                : store.family("flat").asMap().get(RowKey.of(1, "row"));
          }
        });
  }

  @Test
  void superColumnsOfARow() {
    run(
        new Level<>(ColumnKey::of, n -> Map.of(ColumnKey.of(0), subColumn(n))) {
          @Override
          SortedMap<ColumnKey, ? extends Map<ColumnKey, Column>> fill(
              Store store, Map<ColumnKey, Map<ColumnKey, Column>> entries) {
            Row row = store.family("nested").row(1);
            row.put(ColumnKey.of(0, "", 0), Tuple.of(0));
            NavigableMap<ColumnKey, NavigableMap<ColumnKey, Column>> live =
                store.family("nested").asSuperMap().get(RowKey.of(1));
            row.delete(ColumnKey.of(0, "", 0));
            entries.forEach(
                (name, columns) ->
                    put(
                        row,
                        ColumnKey.of(name.get(0), name.get(1), 0),
                        columns.get(ColumnKey.of(0))));
            return live;
          }
        });
  }

  private static void put(Row row, ColumnKey name, Column column) {
    row.withTimestamp(column.timestamp()).put(name, column.value());
  }

  private static Column column(ColumnKey name, int value) {
    Row row = Store.inMemory(SCHEMA).family("flat").row(0, "");
    row.withTimestamp(1).put(name, Tuple.of(value));
    return row.get(name).orElseThrow();
  }

  private static Column subColumn(int value) {
    Row row = Store.inMemory(SCHEMA).family("nested").row(0);
    row.withTimestamp(1).put(ColumnKey.of(0, "", 0), Tuple.of(value));
    return row.superColumns().first(1).get(0).columns().firstEntry().getValue();
  }

  private static <K, V> void run(Level<K, V> level) {
    TestResult result = new TestResult();
    NavigableMapTestSuiteBuilder.using(level)
        .named("level")
        .withFeatures(CollectionSize.ANY, CollectionFeature.KNOWN_ORDER)
        .createTestSuite()
        .run(result);
    assertThat(
            Iterables.limit(
                Iterables.concat(
                    Collections.list(result.errors()), Collections.list(result.failures())),
                1))
        .map(failure -> failure.failedTest() + ": " + failure.trace())
        .isEmpty();
    assertThat(result.runCount()).isGreaterThan(20_000);
  }

  /** Keys are (int DESC, text). Entries 2 to 6 are the samples; two lie on either side of them. */
  private abstract static class Level<K, V> implements TestSortedMapGenerator<K, V> {
    private final List<Map.Entry<K, V>> entries = new ArrayList<>();
    private final Map<List<Object>, SortedMap<K, V>> made = new HashMap<>();

    Level(Function<Object[], K> keyOf, IntFunction<V> valueOf) {
      for (int n = 0; n < 9; n++) {
        entries.add(
            Maps.immutableEntry(
                keyOf.apply(new Object[] {2 - n / 2, n % 2 == 0 ? "a" : "b"}), valueOf.apply(n)));
      }
    }

    abstract SortedMap<K, ? extends V> fill(Store store, Map<K, V> entries);

    /** The maps are read-only, so one that has the same entries can serve again. */
    @Override
    @SuppressWarnings("unchecked")
    public SortedMap<K, V> create(Object... elements) {
      Map<K, V> wanted = new LinkedHashMap<>();
      for (Object element : elements) {
        Map.Entry<K, V> entry = (Map.Entry<K, V>) element;
        wanted.put(requireNonNull(entry.getKey()), requireNonNull(entry.getValue()));
      }
      return made.computeIfAbsent(
          Arrays.asList(elements),
          unused -> (SortedMap<K, V>) fill(Store.inMemory(SCHEMA), wanted));
    }

    @Override
    public SampleElements<Map.Entry<K, V>> samples() {
      return new SampleElements<>(
          entries.get(4), entries.get(3), entries.get(6), entries.get(2), entries.get(5));
    }

    @Override
    public Iterable<Map.Entry<K, V>> order(List<Map.Entry<K, V>> insertionOrder) {
      List<K> keys = Lists.transform(entries, Map.Entry::getKey);
      List<Map.Entry<K, V>> sorted = new ArrayList<>(insertionOrder);
      sorted.sort(Comparator.comparing(entry -> keys.indexOf(entry.getKey())));
      return sorted;
    }

    @Override
    public Map.Entry<K, V> belowSamplesLesser() {
      return entries.get(0);
    }

    @Override
    public Map.Entry<K, V> belowSamplesGreater() {
      return entries.get(1);
    }

    @Override
    public Map.Entry<K, V> aboveSamplesLesser() {
      return entries.get(7);
    }

    @Override
    public Map.Entry<K, V> aboveSamplesGreater() {
      return entries.get(8);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Map.Entry<K, V>[] createArray(int length) {
      return (Map.Entry<K, V>[]) new Map.Entry<?, ?>[length];
    }

    @Override
    @SuppressWarnings("unchecked")
    public K[] createKeyArray(int length) {
      return (K[]) new Object[length];
    }

    @Override
    @SuppressWarnings("unchecked")
    public V[] createValueArray(int length) {
      return (V[]) new Object[length];
    }
  }
}
