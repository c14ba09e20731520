package dev.colonnade.records;

import dev.colonnade.engine.Cell;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives a view's entries from the records of its family. */
final class View {
  private final Layout layout;

  /** For each field of the view, its position in a record of the family. */
  private final int[] sources;

  View(FamilySchema family, Layout layout) {
    this.layout = layout;
    this.sources =
        layout.fields().stream().mapToInt(field -> family.indexOf(field.name())).toArray();
  }

  Layout layout() {
    return layout;
  }

  /** Returns the key of the entry for {@code record}, or null if it has none. */
  byte @Nullable [] keyOf(StoredRecord record) {
    List<Object> identity = identityOf(record);
    return identity == null ? null : layout.keyOf(identity);
  }

  /**
   * Returns the entry for {@code record}, with its timestamp and expiry; or null if it has none.
   */
  @Nullable Cell entryOf(StoredRecord record) {
    Draft draft = draftOf(record, 0);
    return draft == null
        ? null
        : draft.toCell(record.cell().timestamp(), record.cell().expiresAt());
  }

  @Nullable Draft draftOf(StoredRecord record, long origin) {
    List<Object> identity = identityOf(record);
    if (identity == null) {
      return null;
    }
    int named = identity.size() + layout.schema().format().fields().size();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = identity.size(); i < named; i++) {
      values.add(record.get(sources[i]));
    }
    if (named < sources.length && record.get(sources[named]) instanceof List<?> extras) {
      values.addAll(extras);
    }
    return layout.encode(identity, Tuple.copyOf(values), origin);
  }

  /** A record with a null in the view's key or name is not in the view. */
  private @Nullable List<Object> identityOf(StoredRecord record) {
    Object[] identity = new Object[layout.identitySize()];
    for (int i = 0; i < identity.length; i++) {
      Object value = record.get(sources[i]);
      if (value == null) {
        return null;
      }
      identity[i] = value;
    }
    return Arrays.asList(identity);
  }
}
