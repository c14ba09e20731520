package dev.colonnade.internal.read;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ForwardingNavigableMap;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import org.jspecify.annotations.Nullable;

/** The entries of a level within a span, in one direction. It reads, and never writes. */
public final class LevelMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V> {
  /** One level of a family seen as nested maps. An entry is the cells whose keys share a prefix. */
  public interface Level<K, V> {
    /** Returns the family's layout. */
    Layout layout();

    /** Returns how the keys sort. */
    Comparator<K> order();

    /** Returns how many cells to read at a time: one for an entry that may stand for millions. */
    int chunk();

    /** Returns the entry that a record is in. */
    Map.Entry<K, V> entryOf(StoredRecord record);

    /** Returns the prefix of the entry that a record is in. */
    byte[] prefixOf(StoredRecord record);

    /**
     * Returns the cells of the entry with this key. A key with too few components has none, and
     * sorts before those that start with it.
     *
     * @throws ClassCastException as a sorted map does for a key that its comparator cannot take
     */
    Span spanOf(Object key);
  }

  private final RecordSource source;
  private final Level<K, V> level;
  private final Span span;
  private final boolean descending;

  /** Reads nothing yet. */
  public LevelMap(RecordSource source, Level<K, V> level, Span span, boolean descending) {
    this.source = source;
    this.level = level;
    this.span = span;
    this.descending = descending;
  }

  @Override
  public Comparator<? super K> comparator() {
    return descending ? level.order().reversed() : level.order();
  }

  @Override
  public @Nullable V get(Object key) {
    Map.Entry<K, V> entry = within(level.spanOf(key)).firstEntry();
    return entry == null ? null : entry.getValue();
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public boolean isEmpty() {
    return firstEntry() == null;
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Spliterator<Map.Entry<K, V>> spliterator() {
        return lazily(this);
      }

      @Override
      public boolean contains(@Nullable Object other) {
        return other instanceof Map.Entry<?, ?> entry
            && entry.getKey() != null
            && entry.getValue() != null
            && entry.getValue().equals(get(entry.getKey()));
      }

      @Override
      public Iterator<Map.Entry<K, V>> iterator() {
        return Iterators.transform(new Walk(), level::entryOf);
      }

      @Override
      public boolean isEmpty() {
        return LevelMap.this.isEmpty();
      }

      @Override
      public int size() {
        return Ints.saturatedCast(Streams.stream(new Walk()).count());
      }
    };
  }

  @Override
  public Collection<V> values() {
    return new AbstractCollection<>() {
      @Override
      public Iterator<V> iterator() {
        return Iterators.transform(entrySet().iterator(), Map.Entry::getValue);
      }

      @Override
      public Spliterator<V> spliterator() {
        return lazily(this);
      }

      @Override
      public boolean isEmpty() {
        return LevelMap.this.isEmpty();
      }

      @Override
      public int size() {
        return LevelMap.this.size();
      }
    };
  }

  /** A collection's own spliterator starts by asking for the size, which reads everything. */
  private static <T> Spliterator<T> lazily(Collection<T> items) {
    return Spliterators.spliteratorUnknownSize(
        items.iterator(), Spliterator.ORDERED | Spliterator.NONNULL);
  }

  @Override
  public @Nullable V remove(Object key) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void clear() {
    throw new UnsupportedOperationException();
  }

  /** Visits one record of each entry. It holds nothing of the engine's between reads. */
  private final class Walk extends AbstractIterator<StoredRecord> {
    private Span rest = span;
    private Iterator<StoredRecord> chunk = Collections.emptyIterator();

    @Override
    protected @Nullable StoredRecord computeNext() {
      if (!chunk.hasNext()) {
        chunk = source.head(level.layout(), rest, descending, level.chunk()).records().iterator();
      }
      if (!chunk.hasNext()) {
        return endOfData();
      }
      StoredRecord record = chunk.next();
      rest = rest.beyond(level.prefixOf(record), descending);
      return record;
    }
  }

  @Override
  public Map.@Nullable Entry<K, V> firstEntry() {
    List<StoredRecord> first = source.head(level.layout(), span, descending, 1).records();
    return first.isEmpty() ? null : level.entryOf(first.get(0));
  }

  @Override
  public Map.@Nullable Entry<K, V> lastEntry() {
    return descendingMap().firstEntry();
  }

  @Override
  public Map.@Nullable Entry<K, V> lowerEntry(K key) {
    return descendingMap().higherEntry(key);
  }

  @Override
  public Map.@Nullable Entry<K, V> floorEntry(K key) {
    return descendingMap().ceilingEntry(key);
  }

  @Override
  public Map.@Nullable Entry<K, V> ceilingEntry(K key) {
    return within(from(key, true, descending)).firstEntry();
  }

  @Override
  public Map.@Nullable Entry<K, V> higherEntry(K key) {
    return within(from(key, false, descending)).firstEntry();
  }

  @Override
  public K firstKey() {
    K key = keyOf(firstEntry());
    if (key == null) {
      throw new NoSuchElementException();
    }
    return key;
  }

  @Override
  public K lastKey() {
    return descendingMap().firstKey();
  }

  @Override
  public @Nullable K lowerKey(K key) {
    return keyOf(lowerEntry(key));
  }

  @Override
  public @Nullable K floorKey(K key) {
    return keyOf(floorEntry(key));
  }

  @Override
  public @Nullable K ceilingKey(K key) {
    return keyOf(ceilingEntry(key));
  }

  @Override
  public @Nullable K higherKey(K key) {
    return keyOf(higherEntry(key));
  }

  @Override
  public Map.Entry<K, V> pollFirstEntry() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Map.Entry<K, V> pollLastEntry() {
    throw new UnsupportedOperationException();
  }

  @Override
  public NavigableMap<K, V> descendingMap() {
    return new LevelMap<>(source, level, span, !descending);
  }

  @Override
  public NavigableSet<K> navigableKeySet() {
    return new ForwardingNavigableMap<K, V>() {
      @Override
      protected NavigableMap<K, V> delegate() {
        return LevelMap.this;
      }

      @Override
      public NavigableSet<K> navigableKeySet() {
        return new StandardNavigableKeySet() {
          @Override
          public Spliterator<K> spliterator() {
            return lazily(this);
          }
        };
      }
    }.navigableKeySet();
  }

  @Override
  public NavigableSet<K> keySet() {
    return navigableKeySet();
  }

  @Override
  public NavigableSet<K> descendingKeySet() {
    return descendingMap().navigableKeySet();
  }

  @Override
  public NavigableMap<K, V> subMap(K from, boolean fromInclusive, K to, boolean toInclusive) {
    checkArgument(comparator().compare(from, to) <= 0, "%s comes after %s", from, to);
    return within(
        bound(from, fromInclusive, descending).intersect(bound(to, toInclusive, !descending)));
  }

  @Override
  public NavigableMap<K, V> subMap(K from, K to) {
    return subMap(from, true, to, false);
  }

  @Override
  public NavigableMap<K, V> headMap(K to, boolean inclusive) {
    return within(bound(to, inclusive, !descending));
  }

  @Override
  public NavigableMap<K, V> headMap(K to) {
    return headMap(to, false);
  }

  @Override
  public NavigableMap<K, V> tailMap(K from, boolean inclusive) {
    return within(bound(from, inclusive, descending));
  }

  @Override
  public NavigableMap<K, V> tailMap(K from) {
    return tailMap(from, true);
  }

  private LevelMap<K, V> within(Span other) {
    return new LevelMap<>(source, level, span.intersect(other), descending);
  }

  /** As {@link #from}, for a key that must be in this map's range; an excluded one may touch it. */
  private Span bound(K key, boolean inclusive, boolean downwards) {
    Span own = level.spanOf(key);
    boolean touches =
        span.start().compareTo(own.end()) <= 0 && own.start().compareTo(span.end()) <= 0;

    checkArgument(inclusive ? span.encloses(own) : touches, "%s is out of range", key);
    return from(key, inclusive, downwards);
  }

  /** Returns all from {@code key} on, upwards or downwards in stored order. */
  private Span from(K key, boolean inclusive, boolean downwards) {
    Span own = level.spanOf(key);
    return downwards
        ? new Span(Span.ALL.start(), inclusive ? own.end() : own.start())
        : new Span(inclusive ? own.start() : own.end(), Span.ALL.end());
  }

  private static <K> @Nullable K keyOf(Map.@Nullable Entry<K, ?> entry) {
    return entry == null ? null : entry.getKey();
  }
}
