package dev.colonnade.internal.read;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.RecordValues;
import dev.colonnade.internal.codec.StoredRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record whose fields have all been decoded. Immutable. */
public final class DecodedRecord implements RecordValues {
  /** How the cache keeps the heads that statements read. */
  public static final HeadCache.Form<RecordValues> FORM =
      (records, isKept) -> {
        List<RecordValues> decoded = new ArrayList<>(records.size());
        DecodedRecord last = null;
        for (StoredRecord record : records) {
          last = isKept ? new DecodedRecord(record, last) : null;
          decoded.add(requireNonNullElse(last, record));
        }
        return List.copyOf(decoded);
      };

  private final @Nullable Object[] fields;
  private final long timestamp;
  private final long expiresAt;

  /** It shares the values of the row key with the record {@code before} it. */
  private DecodedRecord(StoredRecord record, @Nullable DecodedRecord before) {
    Layout layout = record.layout();
    this.fields = new Object[layout.fields().size()];
    this.timestamp = record.timestamp();
    this.expiresAt = record.expiresAt();
    Arrays.setAll(
        fields,
        i ->
            before != null && i < layout.keySize() && !layout.spellsRowKeys()
                ? before.get(i)
                : record.get(i));
  }

  @Override
  public @Nullable Object get(int field) {
    return fields[field];
  }

  @Override
  public long timestamp() {
    return timestamp;
  }

  @Override
  public long expiresAt() {
    return expiresAt;
  }
}
