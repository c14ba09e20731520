package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.PeekingIterator;
import com.google.common.hash.Hashing;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.stage.Stage;
import dev.colonnade.schema.QualifiedName;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lists the records of a table under the values that a {@link Stage.Search} seeks. An entry's key
 * is those values and a name. Its state is the record's key, unless the name is.
 */
public final class SearchIndex implements Derivation {
  private static final byte REMOVED = 0;
  private static final byte ADDED = 1;

  private final InputTable source;
  private final Stage.Search search;
  private final StateTable entries;
  private final @Nullable Function<Fields, byte[]> naming;

  /** With no {@code naming}, a record's name is its key. */
  SearchIndex(
      InputTable source,
      Stage.Search search,
      StateTable entries,
      @Nullable Function<Fields, byte[]> naming) {
    this.source = source;
    this.search = search;
    this.entries = entries;
    this.naming = naming;
  }

  Layout layout() {
    return entries.layout();
  }

  @Override
  public QualifiedName view() {
    return layout().schema().name();
  }

  @Override
  public Layout source() {
    return source.layout();
  }

  @Override
  public List<Layout> targets() {
    return List.of(layout());
  }

  byte[] prefixOf(List<Object> values) {
    KeyWriter out = new KeyWriter();
    for (int i = 0; i < values.size(); i++) {
      search.orders().get(i).encode(values.get(i), Direction.ASC, out);
    }
    byte[] bytes = out.toByteArray();
    // What is too long for a key is listed under its digest.
    return StateTable.key(
        bytes.length > Layout.MAX_KEY_BYTES ? Hashing.sha256().hashBytes(bytes).asBytes() : bytes);
  }

  /** Returns the key of the record that has an entry. */
  static byte[] recordOf(byte[] name, Cell entry) {
    byte[] state = StateTable.stateOf(entry);
    return state.length == 0 ? name : state;
  }

  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    byte[] from = before == null ? null : keyOf(before);
    byte[] to = after == null ? null : keyOf(after);
    if (!Arrays.equals(from, to)) {
      if (from != null) {
        out.defer(this, from, new byte[] {REMOVED});
      }
      if (to != null) {
        out.defer(
            this,
            to,
            Cut.join(
                new byte[] {ADDED},
                naming == null ? StateTable.EMPTY : requireNonNull(after).cell().key()));
      }
    }
  }

  @Override
  public void settle(PeekingIterator<EncodedRecord> deferred, Output out) {
    while (deferred.hasNext()) {
      EncodedRecord last = Agenda.lastWithKey(deferred);
      byte[] change = last.payload();
      if (change[0] == ADDED) {
        entries.put(last.key(), Arrays.copyOfRange(change, 1, change.length), out);
      } else {
        entries.remove(last.key(), out);
      }
    }
  }

  /** A record for which a sought value fails is not found. */
  private byte @Nullable [] keyOf(StoredRecord record) {
    Fields row = source.rowOf(record);
    try {
      List<Object> values =
          InputTable.mayMeet(search.filters(), row)
              ? ValueOrder.keyOf(search.sought(), search.orders(), row, Context.NONE)
              : null;
      return values == null
          ? null
          : Cut.join(
              prefixOf(values),
              StateTable.key(naming == null ? record.cell().key() : naming.apply(row)));
    } catch (InvalidInputException e) {
      return null;
    }
  }
}
