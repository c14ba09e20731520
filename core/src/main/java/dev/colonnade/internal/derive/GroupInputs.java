package dev.colonnade.internal.derive;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.PeekingIterator;
import com.google.common.primitives.Chars;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that {@code min}, {@code max} and an aggregate with DISTINCT have taken, in order. No
 * total can tell what those become when a row leaves, so one seek here does.
 *
 * <p>A key is the group, the number of the aggregate, the value's order bytes (inverted for {@code
 * max}), its spelling, and the record. So the first under an aggregate has its extreme.
 */
record GroupInputs(StateTable table, List<Aggregate> aggregates) {
  /** Returns whether an aggregate has its values kept here. */
  static boolean keeps(Aggregate aggregate) {
    return aggregate.isExtreme() || aggregate.distinct();
  }

  /** Returns the key under which an aggregate keeps a record's value. */
  byte[] keyOf(byte[] group, int aggregate, Object value, byte[] record) {
    return Cut.join(placeOf(group, aggregate, value), StateTable.key(record));
  }

  private byte[] placeOf(byte[] group, int number, Object value) {
    Aggregate aggregate = aggregates.get(number);
    FieldType type = requireNonNull(aggregate.argument()).type();
    KeyWriter order = new KeyWriter();
    new ValueOrder(type)
        .encode(value, aggregate.isExtreme() ? aggregate.direction() : Direction.ASC, order);
    // These bytes sort as Types.plainer compares.
    byte[] spelling =
        aggregate.function() != Aggregate.Function.COUNT
                && (Types.hasSpellings(type) || hasTwoSigns(value))
            ? Values.toText(value).getBytes(UTF_16BE)
            : StateTable.EMPTY;
    return Cut.join(
        group, StateTable.key(Chars.toByteArray((char) number), order.toByteArray(), spelling));
  }

  /** -0.0 and 0.0 have one order, and are the only doubles that do. */
  private static boolean hasTwoSigns(Object value) {
    return (value instanceof Double || value instanceof Float)
        && ((Number) value).doubleValue() == 0;
  }

  /**
   * Makes the changes that come next, which are those of one aggregate of a group, and brings that
   * up to date. A change that adds a value has it as its payload; one that removes it has none.
   */
  void settle(
      PeekingIterator<EncodedRecord> changes,
      GroupState state,
      boolean isNew,
      Derivation.Output out) {
    byte[] key = changes.peek().key();
    int aggregate = Chars.fromByteArray(StateTable.part(key, 1));
    if (aggregates.get(aggregate).isExtreme()) {
      settleExtreme(changes, aggregate, state, out);
      return;
    }
    byte[] value = StateTable.prefix(key, 3);
    // Of 1.0 and 1.00, the first stands for both.
    Cell was = isNew ? null : table.first(Span.of(value), out);
    byte[] added = null;
    for (Iterator<EncodedRecord> made = make(changes, value, out); made.hasNext(); ) {
      byte[] payload = made.next().payload();
      added = added == null && payload.length > 0 ? payload : added;
    }
    if (was != null) {
      state.count(aggregate, valueOf(StateTable.stateOf(was)), -1);
      Cell is = table.first(Span.of(value), out);
      added = is == null ? null : StateTable.stateOf(is);
    }
    if (added != null) {
      state.count(aggregate, valueOf(added), 1);
    }
  }

  private static Object valueOf(byte[] state) {
    return requireNonNull(RowCodec.decodeAll(state).get(0));
  }

  private void settleExtreme(
      PeekingIterator<EncodedRecord> changes,
      int aggregate,
      GroupState state,
      Derivation.Output out) {
    byte[] all = StateTable.prefix(changes.peek().key(), 2);
    Object old = state.extreme(aggregate);
    byte[] place = old == null ? null : placeOf(StateTable.prefix(all, 1), aggregate, old);
    byte[] best = null;
    boolean hasLostOne = false;
    for (Iterator<EncodedRecord> made = make(changes, all, out); made.hasNext(); ) {
      EncodedRecord change = made.next();
      boolean ties = place != null && Cut.startsWith(change.key(), place);
      if (change.payload().length == 0) {
        hasLostOne |= ties;
      } else if (best == null
          && (place == null || ties || Arrays.compareUnsigned(change.key(), place) < 0)) {
        best = change.payload();
      }
    }
    if (best == null && hasLostOne) {
      // Starting at the old extreme spares passing the dead keys of all earlier ones.
      Span rest = new Span(Cut.before(requireNonNull(place)), Cut.after(all));
      Cell next = state.isEmpty() ? null : table.first(rest, out);
      state.setExtreme(aggregate, next == null ? null : valueOf(StateTable.stateOf(next)));
    } else if (best != null) {
      state.setExtreme(aggregate, valueOf(best));
    }
  }

  /** Makes the last change of each key under {@code prefix}, as it is taken. */
  private Iterator<EncodedRecord> make(
      PeekingIterator<EncodedRecord> changes, byte[] prefix, Derivation.Output out) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable EncodedRecord computeNext() {
        if (!changes.hasNext() || !Cut.startsWith(changes.peek().key(), prefix)) {
          return endOfData();
        }
        EncodedRecord last = Agenda.lastWithKey(changes);
        if (last.payload().length == 0) {
          table.remove(last.key(), out);
        } else {
          table.put(last.key(), last.payload(), out);
        }
        return last;
      }
    };
  }
}
