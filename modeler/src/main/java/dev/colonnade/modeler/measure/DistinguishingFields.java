package dev.colonnade.modeler.measure;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.colonnade.comparators.Direction;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.load.DistinctRecords;
import dev.colonnade.values.Name;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the value fields that differ among all the records of every collision. */
final class DistinguishingFields implements Consumer<DistinctRecords.Collision> {
  /** A field that needs more memory than this to be proved is not claimed. */
  private static final int MOST_REMEMBERED = 1_000_000;

  private final Layout layout;

  /** The fields that are still in the running, each with the hashes of its values in this group. */
  private final Map<Integer, Set<Long>> seen = new LinkedHashMap<>();

  private @Nullable EncodedRecord group;

  DistinguishingFields(Layout layout) {
    this.layout = layout;
    IntStream.range(layout.identitySize(), layout.fields().size())
        .filter(field -> layout.fields().get(field).type().isOrdered())
        .forEach(field -> seen.put(field, new HashSet<>()));
  }

  @Override
  public void accept(DistinctRecords.Collision collision) {
    if (collision.first() != group) {
      group = collision.first();
      seen.replaceAll((field, values) -> new HashSet<>());
      note(group);
    }
    note(collision.second());
  }

  /**
   * Takes each record that is kept: a field that is null in any of them cannot be part of a key.
   */
  void exclude(StoredRecord record) {
    seen.keySet()
        .removeIf(field -> layout.fields().get(field).nullable() && record.get(field) == null);
  }

  private void note(EncodedRecord encoded) {
    StoredRecord record = encoded.toRecord(layout);
    int most = MOST_REMEMBERED / Math.max(1, seen.size());
    seen.entrySet()
        .removeIf(
            field ->
                record.get(field.getKey()) == null
                    || !field.getValue().add(hashOf(record, field.getKey()))
                    || field.getValue().size() > most);
  }

  private long hashOf(StoredRecord record, int field) {
    KeyWriter out = new KeyWriter();
    layout
        .fields()
        .get(field)
        .type()
        .order()
        .encode(requireNonNull(record.get(field)), Direction.ASC, out);
    return Hashing.farmHashFingerprint64().hashBytes(out.toByteArray()).asLong();
  }

  List<Name> fields() {
    return seen.keySet().stream().map(field -> layout.fields().get(field).name()).toList();
  }
}
