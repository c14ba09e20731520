package dev.colonnade.internal.transaction;

import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Tuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many value fields of a family this program knows of. Any after those are a newer program's,
 * and a write that leaves them out keeps them.
 */
record KnownFields(int count) {
  /** Returns whether a family has fields that this program does not know of. */
  boolean lacksSomeOf(FamilySchema family) {
    return count < family.format().fields().size();
  }

  /**
   * Returns {@code written} with the unknown fields that it leaves out as they are in {@code old}.
   */
  EncodedRecord complete(EncodedRecord written, StoredRecord old) {
    Layout layout = old.layout();
    int named = layout.schema().format().fields().size();
    int known = Math.max(count, written.fieldsGiven());
    if (known >= named) {
      return written;
    }
    StoredRecord record = written.toRecord(layout);
    List<@Nullable Object> value = record.copyOfValue();
    for (int i = known; i < named; i++) {
      value.set(i, old.get(layout.identitySize() + i));
    }
    return layout.encode(record.identity(), Tuple.copyOf(value), written.origin());
  }
}
