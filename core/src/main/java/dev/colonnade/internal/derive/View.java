package dev.colonnade.internal.derive;

import dev.colonnade.engine.Cell;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives a view's entries from the records of its family. */
public final class View {
  private final Layout layout;

  /** For each field of the view, its position in a record of the family. */
  private final int[] sources;

  public View(FamilySchema family, Layout layout) {
    this.layout = layout;
    this.sources =
        layout.fields().stream().mapToInt(field -> family.indexOf(field.name())).toArray();
  }

  public Layout layout() {
    return layout;
  }

  /** Returns the key of the entry for {@code record}, or null if it has none. */
  public byte @Nullable [] keyOf(StoredRecord record) {
    List<Object> identity = identityOf(record);
    return identity == null ? null : layout.keyOf(identity);
  }

  /**
   * Returns the entry for {@code record}, with its timestamp and expiry; or null if it has none.
   */
  public @Nullable Cell entryOf(StoredRecord record) {
    EncodedRecord encoded = encode(record, 0);
    return encoded == null
        ? null
        : encoded.toCell(record.cell().timestamp(), record.cell().expiresAt());
  }

  public @Nullable EncodedRecord encode(StoredRecord record, long origin) {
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
    return layout.encodeAccepted(identity, Tuple.copyOf(values), origin);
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
