package dev.colonnade;

import static java.util.Objects.requireNonNull;

import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.LevelMap;
import dev.colonnade.internal.read.RecordSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;

/**
 * One level of a family seen as nested maps: its rows, the supercolumns of a row, or the columns of
 * either. An entry is the cells that share the fields up to {@code end}.
 */
final class Level<K extends Key, V> implements LevelMap.Level<K, V> {
  private final Layout layout;
  private final byte[] parent;
  private final int start;
  private final int end;
  private final Class<K> keyType;
  private final Function<StoredRecord, K> keyOf;
  private final Function<StoredRecord, V> valueOf;

  /**
   * The keys are the fields from {@code start}, of the cells whose keys begin with {@code parent}.
   */
  private Level(
      Layout layout,
      byte[] parent,
      int start,
      int end,
      Class<K> keyType,
      Function<StoredRecord, K> keyOf,
      Function<StoredRecord, V> valueOf) {
    this.layout = layout;
    this.parent = parent;
    this.start = start;
    this.end = end;
    this.keyType = keyType;
    this.keyOf = keyOf;
    this.valueOf = valueOf;
  }

  static <V> Level<RowKey, V> rows(Layout layout, Function<byte[], V> rowAt) {
    int end = layout.keySize();
    return new Level<>(
        layout,
        new byte[0],
        0,
        end,
        RowKey.class,
        record -> new RowKey(record.rowKey().toArray()),
        record -> rowAt.apply(record.prefix(end)));
  }

  static Level<ColumnKey, NavigableMap<ColumnKey, Column>> superColumns(
      Layout layout, byte[] row, RecordSource source) {
    int end = layout.keySize() + layout.schema().superDepth();
    return names(
        layout,
        row,
        layout.keySize(),
        end,
        record -> columns(layout, record.prefix(end), end).asMap(source));
  }

  static Level<ColumnKey, Column> columns(Layout layout, byte[] parent, int start) {
    return names(
        layout,
        parent,
        start,
        layout.identitySize(),
        record -> new ColumnMaker(start - layout.keySize()).make(record));
  }

  private static <V> Level<ColumnKey, V> names(
      Layout layout, byte[] parent, int start, int end, Function<StoredRecord, V> valueOf) {
    return new Level<>(
        layout,
        parent,
        start,
        end,
        ColumnKey.class,
        record -> new ColumnKey(record.identity(start, end).toArray()),
        valueOf);
  }

  NavigableMap<K, V> asMap(RecordSource source) {
    return new LevelMap<>(source, this, Span.of(parent), /* descending= */ false);
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public Comparator<K> order() {
    return (a, b) -> Arrays.compareUnsigned(bytesOf(a), bytesOf(b));
  }

  @Override
  public int chunk() {
    return end == layout.identitySize() ? 256 : 1;
  }

  @Override
  public Map.Entry<K, V> entryOf(StoredRecord record) {
    return Map.entry(keyOf.apply(record), valueOf.apply(record));
  }

  @Override
  public byte[] prefixOf(StoredRecord record) {
    return record.prefix(end);
  }

  @Override
  public Span spanOf(Object key) {
    K typed = keyType.cast(requireNonNull(key));
    byte[] bytes = bytesOf(typed);
    return typed.components().size() == width()
        ? Span.of(bytes)
        : new Span(Cut.before(bytes), Cut.before(bytes));
  }

  private int width() {
    return end - start + (keyType == RowKey.class && layout.bucketSource() >= 0 ? 1 : 0);
  }

  private byte[] bytesOf(K key) {
    List<Object> components = key.components();
    if (components.size() > width()) {
      throw new ClassCastException(key + " has too many components for a key of this map");
    }
    int fields = Math.min(components.size(), end - start);
    try {
      byte[] bytes = layout.bytesOf(start, layout.accept(start, components.subList(0, fields)));
      byte[] bucket =
          fields == components.size()
              ? new byte[0]
              : layout.bucketBytesOf(layout.bucketStart(components.get(fields)));
      return Cut.join(parent, bytes, bucket);
    } catch (InvalidInputException e) {
      throw new ClassCastException(e.problem());
    }
  }
}
