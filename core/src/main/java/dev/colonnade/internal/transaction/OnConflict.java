package dev.colonnade.internal.transaction;

import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.values.Tuple;
import org.jspecify.annotations.Nullable;

/** What an insert does when the family has a record with its key, other than replace it. */
public interface OnConflict {
  /** Leaves the record as it is. */
  OnConflict DO_NOTHING = (present, excluded) -> null;

  /**
   * Returns the new value of the {@code present} record, which keeps its expiry; or null to leave
   * it.
   */
  @Nullable Tuple resolve(StoredRecord present, StoredRecord excluded);
}
