package dev.colonnade;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.Insertion;
import dev.colonnade.internal.transaction.OnConflict;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.values.Order;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;

/**
 * One row of a family: a sorted map of columns. It is a handle that holds no data. Thread-safe.
 *
 * <pre>{@code
 * Row biology = store.family("grades").row("Biologie", 2010);
 * biology.put(ColumnKey.of("Marie"), Tuple.of(20));
 * biology.update(ColumnKey.of("Marie"), value -> value.with("remark", "well done"));
 * }</pre>
 */
public final class Row extends RowWriter {
  Row(RowAddress row) {
    super(row, WriteOptions.DEFAULTS, null);
  }

  /** Returns the column of this name, if there is one. */
  public Optional<Column> get(ColumnKey name) {
    RowAddress row = address();
    Layout layout = row.layout();
    return Optional.ofNullable(
            row.records().latest(List.of(layout)).get(layout, row.identityOf(name)))
        .map(new ColumnMaker()::make);
  }

  /** Returns the one column of a row in a family that has no COLUMN. */
  public Optional<Column> get() {
    return get(ColumnKey.of());
  }

  /** Returns the first {@code count} columns in stored order. It reads no others. */
  public List<Column> first(int count) {
    return head(count, /* reversed= */ false);
  }

  /** Returns the last {@code count} columns, the very last one first. */
  public List<Column> last(int count) {
    return head(count, /* reversed= */ true);
  }

  private List<Column> head(int count, boolean reversed) {
    checkArgument(count >= 0, "a count cannot be negative: %s", count);
    RowAddress row = address();
    Layout layout = row.layout();
    if (count == 0) {
      return List.of();
    } else if (row.bucket() != null) {
      return read(reversed ? Slice.all().reversed().limit(count) : Slice.all().limit(count))
          .toList();
    }
    return row.records()
        .heads(layout)
        .head(ColumnMaker.COLUMNS, layout, row.prefix(layout), reversed, count);
  }

  /** Starts to read a slice. */
  public Cursor<Column> read(Slice slice) {
    RowAddress row = address();
    return Cursor.ofColumns(
        row.records(), row.layout(), slice.of(row.selection()), slice.maxCount());
  }

  /**
   * Returns the first {@code count} columns and all that tie with the last of them, each with its
   * rank. Columns tie when their names have the same first component.
   */
  public List<Ranked> top(int count) {
    checkArgument(count >= 0, "a count cannot be negative: %s", count);
    RowAddress row = address();
    Layout layout = ranking(1).layout();
    Order order = layout.identityField(layout.keySize()).type().order();
    BiPredicate<Column, Column> tie =
        (a, b) ->
            order.isDecodable()
                ? a.name().get(0).equals(b.name().get(0))
                : order.compare(a.name().get(0), b.name().get(0)) == 0;
    List<Column> head =
        row.bucket() != null
            ? null
            : row.records()
                .heads(layout)
                .headWithTies(
                    ColumnMaker.COLUMNS,
                    layout,
                    row.prefix(layout),
                    /* reversed= */ false,
                    count,
                    tie);
    if (head == null) {
      return ranked(0, count, /* withTies= */ true);
    }
    List<Ranked> top = new ArrayList<>(head.size());
    Ranking.Counter counter = new Ranking.Counter();
    for (int i = 0; i < head.size(); i++) {
      boolean ties = i > 0 && tie.test(head.get(i - 1), head.get(i));
      if (i >= count && !ties) {
        break;
      }
      counter.next(ties);
      top.add(new Ranked(counter.rank(), head.get(i)));
    }
    return Collections.unmodifiableList(top);
  }

  /**
   * Returns {@code count} columns that follow the first {@code offset}, with their ranks as {@link
   * #top} gives them. A view need not read those that it skips.
   */
  public List<Ranked> ranked(long offset, int count) {
    checkArgument(
        offset >= 0 && count >= 0,
        "an offset or a count cannot be negative: %s, %s",
        offset,
        count);
    return ranked(offset, count, /* withTies= */ false);
  }

  private List<Ranked> ranked(long offset, int count, boolean withTies) {
    RowAddress row = address();
    Ranking ranking = ranking(1);
    if (offset > 0) {
      checkRanksFromItsStart(ranking);
    }
    try (RecordReader reader = row.records().read(List.of(ranking.layout()))) {
      return ranking.ranked(
          row.selection(), offset, count, withTies, reader, new ColumnMaker()::ranked);
    }
  }

  private void checkRanksFromItsStart(Ranking ranking) {
    if (ranking.spansBuckets() && address().bucket() != null) {
      throw new InvalidInputException(
          "ranks run on across time buckets", "leave the bucket out of the row key");
    }
  }

  /**
   * Returns the rank that a column whose name starts with these components has, or would have: 1
   * plus the number of columns strictly ahead in stored order. A view has them counted; a family
   * reads them.
   */
  public long rank(Object... components) {
    RowAddress row = address();
    Ranking ranking = ranking(components.length);
    Layout layout = ranking.layout();
    List<Object> values =
        layout.accept(0, ImmutableList.builder().addAll(row.key()).add(components).build());
    checkRanksFromItsStart(ranking);
    try (RecordReader reader = row.records().read(List.of(ranking.layout()))) {
      Object bucket = ranking.spansBuckets() ? values.get(layout.keySize()) : row.bucket();
      return ranking.ranker(Ranking.Measure.RANK, reader).placeOf(values, bucket).longValue();
    }
  }

  private Ranking ranking(int components) {
    Layout layout = address().layout();
    int available = layout.identitySize() - layout.keySize();
    if (components < 1 || components > available) {
      throw new InvalidInputException(
          "cannot rank by "
              + Wording.count(components, "component")
              + " of a column name that has "
              + available);
    } else if (layout.bucketSource() > layout.keySize() && address().bucket() == null) {
      throw new InvalidInputException(
          "each time bucket of this family is a ranking of its own", "add a time to the row key");
    }
    return Ranking.ofRows(layout, components);
  }

  /** Writes a column unless the row has one of this name, and returns whether it did. Atomic. */
  public boolean putIfAbsent(ColumnKey name, Tuple value) {
    RowAddress row = address();
    return row.records()
        .write(
            writer -> {
              Layout layout = writer.layout(row.family().name());
              Insertion insertion =
                  writer.insertInto(layout, WriteOptions.DEFAULTS, OnConflict.DO_NOTHING);
              insertion.add(layout.encode(row.identityOf(name), value, 0));
              return insertion.counts().written() == 1;
            });
  }

  /**
   * Writes a column; or if the row has one of this name, gives it what {@code combine} makes of its
   * value and this one, as an {@linkplain #update update} would. Atomic. On a cluster {@code
   * combine} may be called more than once.
   */
  public void merge(ColumnKey name, Tuple value, BinaryOperator<Tuple> combine) {
    RowAddress row = address();
    row.records()
        .write(
            writer -> {
              Layout layout = writer.layout(row.family().name());
              Insertion insertion =
                  writer.insertInto(
                      layout,
                      WriteOptions.DEFAULTS,
                      (present, given) ->
                          requireNonNull(combine.apply(present.value(), given.value())));
              insertion.add(layout.encode(row.identityOf(name), value, 0));
              return insertion.counts();
            });
  }

  /**
   * Returns the supercolumns of this row.
   *
   * @throws InvalidInputException if its family is not a super column family
   */
  public SuperColumns superColumns() {
    return new SuperColumns(address());
  }

  /**
   * Returns the row as a live, lazy, read-only map: see {@link Family#asMap}.
   *
   * @throws InvalidInputException if the family has time buckets and this row is not one of them
   */
  public NavigableMap<ColumnKey, Column> asMap() {
    RowAddress row = address();
    Layout layout = row.layout();
    if (layout.bucketSource() >= 0 && row.bucket() == null) {
      throw new InvalidInputException(
          "each time bucket is a map of its own", "add a time to the row key");
    }
    return Level.columns(layout, row.prefix(layout), layout.keySize()).asMap(row.records());
  }

  @Override
  public String toString() {
    return address().toString();
  }
}
