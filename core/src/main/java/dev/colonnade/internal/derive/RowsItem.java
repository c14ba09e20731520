package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The item of a step of a {@link Projection}: which rows of a record may be out of date.
 *
 * @param prefix where they are, if the record may have gone. Without it, the step then does
 *     nothing: the record's own last change has a step that has it.
 * @param name that of the one row, or null for all
 * @param after unless null, all means those beyond this name
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RowsItem(
    byte[] record, byte @Nullable [] prefix, byte @Nullable [] name, byte @Nullable [] after) {
  static RowsItem of(byte[] bytes) {
    List<byte @Nullable []> parts = StateTable.unpack(bytes);
    return new RowsItem(requireNonNull(parts.get(0)), parts.get(1), parts.get(2), parts.get(3));
  }

  byte[] toBytes() {
    return StateTable.pack(record, prefix, name, after);
  }
}
