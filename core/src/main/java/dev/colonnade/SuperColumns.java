package dev.colonnade;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.text.Wording;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The supercolumns of one row. Each comes whole, its columns in stored order. Thread-safe. */
public final class SuperColumns {
  private final RowAddress row;

  SuperColumns(RowAddress row) {
    row.family().superLayout();
    this.row = row;
  }

  /** Returns the supercolumn whose name has these components, if it has any column. */
  public Optional<SuperColumn> get(Object... name) {
    Slice slice = Slice.startingWith(name);
    int depth = row.layout().schema().superDepth();
    if (slice.depth() != depth) {
      throw new InvalidInputException(
          "the name of a supercolumn here has " + Wording.count(depth, "component"));
    }
    return read(slice).toList().stream().findFirst();
  }

  /** Returns the first {@code count} supercolumns. */
  public List<SuperColumn> first(int count) {
    return read(Slice.all().limit(count)).toList();
  }

  /** Returns the last {@code count} supercolumns, the very last one first. */
  public List<SuperColumn> last(int count) {
    return read(Slice.all().reversed().limit(count)).toList();
  }

  /** Starts to read a slice, whose bounds, direction and limit are about supercolumns. */
  public Cursor<SuperColumn> read(Slice slice) {
    Layout layout = row.layout();
    if (slice.depth() > layout.schema().superDepth()) {
      throw new InvalidInputException("a bound has more components than the name of a supercolumn");
    }
    int depth = layout.keySize() + layout.schema().superDepth();
    return new Cursor<>(
        row.records(),
        layout,
        slice.of(row.selection()),
        slice.maxCount(),
        depth,
        records -> take(records, depth));
  }

  private static SuperColumn take(RecordCursor records, int depth) {
    StoredRecord first = records.peek();
    Layout layout = first.layout();
    byte[] prefix = first.prefix(depth);
    NavigableMap<ColumnKey, Column> columns =
        new TreeMap<>(Level.columns(layout, prefix, depth).order());
    ColumnMaker maker = new ColumnMaker(depth - layout.keySize());
    while (records.hasNext() && records.peek().startsWith(prefix)) {
      Column column = maker.make(records.next());
      columns.put(column.name(), column);
    }
    return new SuperColumn(
        new ColumnKey(first.identity(layout.keySize(), depth).toArray()),
        Collections.unmodifiableNavigableMap(columns));
  }
}
