package dev.colonnade.internal.derive;

import com.google.common.collect.Iterators;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.values.Tuple;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Stage.Search}. What it finds under some values is in order, each record under a
 * name: the rest of its key, or what its index calls it. Immutable.
 */
final class Seeker {
  private static final byte[] NO_VALUES = Tuple.empty().toBytes();

  /**
   * A record that has been found.
   *
   * @param cell null if it has yet to be read
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Found(byte[] name, byte[] key, @Nullable Cell cell) {}

  private final InputTable table;
  private final Stage.Search search;
  private final @Nullable SearchIndex index;
  private final boolean needsOnlyKeys;

  /** {@code index} is null unless the search has one. */
  Seeker(InputTable table, Stage.Search search, @Nullable SearchIndex index) {
    this.table = table;
    this.search = search;
    this.index = index;
    this.needsOnlyKeys = table.needsOnlyKeys();
  }

  /** Returns whether a {@linkplain #prefixFor prefix} is the key of a record. */
  boolean namesRecord() {
    return index == null && search.given().size() == table.layout().identitySize();
  }

  /** Returns under what the records are that a row asks for, or null if there can be none. */
  byte @Nullable [] prefixFor(Fields row) {
    List<Object> values = ValueOrder.keyOf(search.given(), search.orders(), row, Context.NONE);
    if (values == null) {
      return null;
    }
    try {
      byte[] prefix =
          index != null
              ? index.prefixOf(values)
              : namesRecord() ? table.layout().keyOf(values) : table.layout().bytesOf(0, values);
      return prefix.length > 4 * Layout.MAX_KEY_BYTES ? null : prefix;
    } catch (InvalidInputException tooLong) {
      return null;
    }
  }

  private Table searched() {
    return (index == null ? table.layout() : index.layout()).table();
  }

  private byte[] keyOf(byte[] prefix, byte[] name) {
    return Cut.join(prefix, index == null ? name : StateTable.key(name));
  }

  private Found found(byte[] prefix, Cell cell) {
    if (index == null) {
      return new Found(
          Arrays.copyOfRange(cell.key(), prefix.length, cell.key().length), cell.key(), cell);
    }
    byte[] name = StateTable.part(cell.key(), 1);
    byte[] key = SearchIndex.recordOf(name, cell);
    return new Found(name, key, needsOnlyKeys ? new Cell(key, 0, Cell.NEVER, NO_VALUES) : null);
  }

  /** Starts to find those under a prefix; unless {@code after} is null, those beyond that name. */
  Iterator<Found> under(
      byte[] prefix, byte @Nullable [] after, int expected, Derivation.Output out) {
    CellReader cells = out.reader().cells();
    if (namesRecord()) {
      Cell cell = after == null ? cells.get(searched(), prefix) : null;
      return cell == null
          ? Collections.emptyIterator()
          : Iterators.singletonIterator(found(prefix, cell));
    }
    Span span =
        after == null
            ? Span.of(prefix)
            : Span.of(prefix).beyond(keyOf(prefix, after), /* reversed= */ false);
    return Iterators.transform(
        new CellCursor(cells, searched(), span, /* reversed= */ false, expected),
        cell -> found(prefix, cell));
  }

  /** Finds the one that has a name, if it is there. */
  @Nullable Found at(byte[] prefix, byte[] name, Derivation.Output out) {
    Cell cell = out.reader().cells().get(searched(), keyOf(prefix, name));
    return cell == null ? null : found(prefix, cell);
  }

  /** Says that some will be {@linkplain #read read}. */
  void expect(List<Found> some, Derivation.Output out) {
    out.expect(
        table.layout().table(),
        some.stream().filter(each -> each.cell() == null).map(Found::key).toList());
  }

  /** Returns null if the record has gone, as on a cluster it may have. */
  @Nullable Cell read(Found found, Derivation.Output out) {
    return found.cell() != null
        ? found.cell()
        : out.reader().cells().get(table.layout().table(), found.key());
  }
}
