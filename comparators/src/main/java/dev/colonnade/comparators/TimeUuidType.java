package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.UUID;

/** Version 1 UUIDs by their time, then by their last eight bytes, each compared as signed. */
final class TimeUuidType extends BuiltIn<UUID> implements ColumnComparator.Decodable<UUID> {
  private static final long SIGN_BITS = 0x8080808080808080L;

  TimeUuidType() {
    super("TimeUUIDType", UUID.class);
  }

  @Override
  public void validate(UUID value) {
    checkArgument(
        value.version() == 1,
        "it is a version %s UUID, and only version 1 holds a time; now() makes one, or in Java"
            + " TimeUuids",
        value.version());
  }

  @Override
  public int compare(UUID left, UUID right) {
    int byTime = Long.compare(left.timestamp(), right.timestamp());
    return byTime != 0 ? byTime : Arrays.compare(tail(left), tail(right));
  }

  @Override
  public void encode(UUID value, KeyWriter out) {
    out.writeUnsigned(value.timestamp(), Long.BYTES);
    out.writeUnsigned(value.getLeastSignificantBits() ^ SIGN_BITS, Long.BYTES);
  }

  @Override
  public UUID decode(KeyReader in) {
    return TimeUuids.of(in.readUnsigned(Long.BYTES), in.readUnsigned(Long.BYTES) ^ SIGN_BITS);
  }

  private static byte[] tail(UUID value) {
    return Longs.toByteArray(value.getLeastSignificantBits());
  }
}
