package dev.colonnade.internal.codec;

import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns tuples as they are declared into those of a {@link StoredFields}, and back. Immutable. */
final class Slots {
  private final TupleFormat declared;
  private final TupleFormat stored;

  /** For each declared field, its place in a stored tuple. */
  private final int[] places;

  /** A shorter tuple would mean a default where the write means null. */
  private final int leastSize;

  Slots(TupleFormat declared, StoredFields storage) {
    this.declared = declared;
    this.stored = new TupleFormat(storage.slots(), declared.open(), 0);
    this.places =
        declared.fields().stream()
            .mapToInt(field -> stored.indexOf(storage.nameOf(field.name()).toString()))
            .toArray();
    this.leastSize = 1 + IntStream.of(places).filter(i -> fillAt(i) != null).max().orElse(-1);
  }

  private @Nullable Object fillAt(int place) {
    return stored.fields().get(place).defaultValue();
  }

  /** As {@link StoredTuples#fieldsOf}. */
  IntFunction<@Nullable Object> fieldsOf(byte[] payload) {
    IntFunction<@Nullable Object> values = StoredTuples.fieldsOf(payload, stored);
    int size = leastSize == 0 ? Integer.MAX_VALUE : StoredTuples.at(payload, stored).size();
    return field -> places[field] < size ? values.apply(places[field]) : fillAt(places[field]);
  }

  Tuple read(byte[] payload) {
    List<@Nullable Object> all = StoredTuples.at(payload, stored).toList();
    List<@Nullable Object> values = new ArrayList<>();
    int size = 0;
    for (int place : places) {
      values.add(place < all.size() ? all.get(place) : fillAt(place));
      size = place < all.size() || fillAt(place) != null ? values.size() : size;
    }
    if (declared.open() && all.size() > stored.fields().size()) {
      values.addAll(all.subList(stored.fields().size(), all.size()));
      size = values.size();
    }
    return StoredTuples.labelled(values.subList(0, size).toArray(), declared);
  }

  byte[] write(Tuple value) {
    List<@Nullable Object> values = value.toList();
    int extras = Math.max(0, values.size() - places.length);
    @Nullable Object[] all = new Object[stored.fields().size() + extras];
    int size = leastSize;
    for (int i = 0; i < values.size(); i++) {
      int place = i < places.length ? places[i] : stored.fields().size() + i - places.length;
      all[place] = values.get(i);
      size = Math.max(size, place + 1);
    }
    return StoredTuples.labelled(Arrays.copyOf(all, size), stored).toBytes();
  }
}
