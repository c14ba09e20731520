package dev.colonnade;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Streams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.RecordMapping;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.RecordWriter;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A column family or a view: a sorted map of rows. Thread-safe, and cheap to keep. A view is read
 * like a family and refuses writes.
 */
public final class Family {
  private record Lookup(Catalog catalog, Layout layout) {}

  private final RecordStore store;
  private final QualifiedName name;

  /** The layout in the catalog that was last seen, which spares every call a lookup. */
  private volatile Lookup known;

  Family(RecordStore store, QualifiedName name) {
    Catalog catalog = store.catalog();
    this.store = store;

    this.known = new Lookup(catalog, catalog.program().layout(name));
    this.name = known.layout().schema().name();
  }

  /** Returns the fields and their orders. */
  public FamilySchema schema() {
    return layout().schema();
  }

  /**
   * Returns the row with this key, which need not have columns yet. It reads nothing.
   *
   * <p>Where the key ends in a time bucket, leave that out: a write fills it in, and a read walks
   * the buckets in order. With one more component, a time, the row is just the bucket of that time.
   *
   * @throws InvalidInputException if the components are not those of the family's KEY
   */
  public Row row(Object... key) {
    boolean isKey = key.length == 1 && key[0] instanceof RowKey;
    return new Row(
        new RowAddress(this, isKey ? ((RowKey) key[0]).components() : Arrays.asList(key)));
  }

  /** Writes a Java record that has the key, name and value fields: see {@link Column#as}. */
  public void put(Record record) {
    Consumer<RecordWriter> write = writeOf(record);
    store.write(
        writer -> {
          write.accept(writer);
          return record;
        });
  }

  Consumer<RecordWriter> writeOf(Record record) {
    RecordMapping.Components components = RecordMapping.Components.of(record);
    return writer -> {
      Layout layout = writer.layout(name);
      writer.put(layout, layout.encode(components.flatten(layout), 0), WriteOptions.DEFAULTS);
    };
  }

  /**
   * Reads every column of every row. The rows come in key order; but on a cluster in token order,
   * where each time bucket is a row.
   */
  public Cursor<Column> scan() {
    return Cursor.ofTable(store, layout());
  }

  /**
   * Reads the same slice of several rows, at one moment.
   *
   * @return the columns of each key, in the order of {@code keys}; a row that has none is there too
   */
  public Map<RowKey, List<Column>> read(Collection<RowKey> keys, Slice slice) {
    Layout layout = layout();
    Map<RowKey, List<Column>> rows = new LinkedHashMap<>();
    try (RecordReader reader = store.read(List.of(layout))) {
      for (RowKey key : keys) {
        Selection selection = slice.of(new RowAddress(this, key.components()).selection());
        RecordCursor records = reader.select(layout, selection, slice.maxCount());
        rows.put(
            key,
            Streams.stream(records).limit(slice.maxCount()).map(new ColumnMaker()::make).toList());
      }
    }
    return Collections.unmodifiableMap(rows);
  }

  /**
   * Returns the place in this view of one record of its family: 1 plus the entries of its row that
   * are strictly ahead by the first component of the view's COLUMN. It is empty if the record does
   * not exist, or is not in the view.
   *
   * <p>In a view with a SELECT, {@code key} and {@code name} together have the values that identify
   * a result: those of GROUP BY that no other settles, in the view's order; or else the primary
   * keys that its joins leave open.
   *
   * @throws InvalidInputException if this is not a view with a COLUMN
   */
  public OptionalLong rankOf(RowKey key, ColumnKey column) {
    Number rank = new Standings(this).placeOf(key, column, Ranking.Measure.RANK);
    return rank == null ? OptionalLong.empty() : OptionalLong.of(rank.longValue());
  }

  /**
   * As {@link #rankOf}, but as the share of the row's other entries that are strictly ahead: from 0
   * to 1.
   */
  public OptionalDouble percentRankOf(RowKey key, ColumnKey column) {
    Number rank = new Standings(this).placeOf(key, column, Ranking.Measure.PERCENT_RANK);
    return rank == null ? OptionalDouble.empty() : OptionalDouble.of(rank.doubleValue());
  }

  /**
   * As {@link #rankOf}, at one moment, for the records that have any of these keys and any of these
   * names.
   *
   * @return their entries, in the order of this view
   */
  public List<Ranked> ranksOf(Collection<RowKey> keys, Collection<ColumnKey> columns) {
    return new Standings(this).ranksOf(keys, columns);
  }

  /**
   * Returns the entry of one record and up to {@code count} on each side of it, with the ranks that
   * {@link #rankOf} gives; or none, if it has no entry.
   */
  public List<Ranked> around(RowKey key, ColumnKey column, int count) {
    checkArgument(count >= 0, "a count cannot be negative: %s", count);
    return new Standings(this).around(key, column, count);
  }

  /**
   * Returns the family as the sorted map of sorted maps that it is: live, lazy and read-only. Each
   * call on it reads the store; {@code size()} reads all that it counts. Its iterators need no
   * closing, and like those of a concurrent map may or may not see later writes.
   */
  public NavigableMap<RowKey, NavigableMap<ColumnKey, Column>> asMap() {
    Layout layout = layout();
    return Level.rows(layout, row -> Level.columns(layout, row, layout.keySize()).asMap(store))
        .asMap(store);
  }

  /**
   * As {@link #asMap}, with the extra level of a super column family.
   *
   * @throws InvalidInputException if this is not one
   */
  public NavigableMap<RowKey, NavigableMap<ColumnKey, NavigableMap<ColumnKey, Column>>>
      asSuperMap() {
    Layout layout = superLayout();
    return Level.rows(layout, row -> Level.superColumns(layout, row, store).asMap(store))
        .asMap(store);
  }

  QualifiedName name() {
    return name;
  }

  RecordStore records() {
    return store;
  }

  Layout layout() {
    Catalog catalog = store.catalog();
    Lookup last = known;
    if (last.catalog() != catalog) {
      last = new Lookup(catalog, catalog.program().layout(name));
      known = last;
    }
    return last.layout();
  }

  Layout superLayout() {
    Layout layout = layout();
    if (layout.schema().superDepth() == 0) {
      throw new InvalidInputException("'" + name.name() + "' is not a super column family");
    }
    return layout;
  }

  @Override
  public String toString() {
    return name.toString();
  }
}
