package dev.colonnade.internal.transaction;

import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How many value fields of each family this program knows of. Fields are only ever appended, so any
 * after those are a newer program's, and a write that leaves them out keeps them. Thread-safe.
 */
public final class KnownFields {
  private final Map<QualifiedName, Integer> counts = new ConcurrentHashMap<>();

  KnownFields() {}

  /** Returns what is known now, for a transaction to learn more in until it commits. */
  KnownFields copy() {
    KnownFields copy = new KnownFields();
    copy.counts.putAll(counts);
    return copy;
  }

  /** Notes that this program knows the families as they are in {@code schema}. */
  public void learn(Schema schema) {
    schema.all(FamilySchema.class).forEach(this::learn);
  }

  void learn(FamilySchema family) {
    counts.put(family.name(), family.format().fields().size());
  }

  /** Returns whether a family has fields that this program does not know of. */
  boolean lacksSomeOf(FamilySchema family) {
    return countOf(family) < family.format().fields().size();
  }

  /** A family that another process made is known as it was first met. */
  private int countOf(FamilySchema family) {
    return counts.computeIfAbsent(family.name(), name -> family.format().fields().size());
  }

  /**
   * Returns {@code written} with the unknown fields that it leaves out as they are in {@code old}.
   */
  EncodedRecord complete(EncodedRecord written, StoredRecord old) {
    Layout layout = old.layout();
    int named = layout.schema().format().fields().size();
    int known = Math.max(countOf(layout.schema()), written.fieldsGiven());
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
