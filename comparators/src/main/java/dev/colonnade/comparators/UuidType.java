package dev.colonnade.comparators;

import java.util.UUID;

/** UUIDs by version; then version 1 by time and the others by their first bytes; then the rest. */
final class UuidType extends BuiltIn<UUID> implements ColumnComparator.Decodable<UUID> {
  private static final int VERSION_SHIFT = 60;

  UuidType() {
    super("UUIDType", UUID.class);
  }

  @Override
  public int compare(UUID left, UUID right) {
    int order = Integer.compare(left.version(), right.version());
    if (order == 0) {
      order =
          left.version() == 1
              ? Long.compare(left.timestamp(), right.timestamp())
              : Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
    }
    return order != 0
        ? order
        : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
  }

  @Override
  public void encode(UUID value, KeyWriter out) {
    long high = value.getMostSignificantBits();
    long rest = value.version() == 1 ? value.timestamp() : ((high >>> 16) << 12) | (high & 0xfff);
    out.writeUnsigned(((long) value.version() << VERSION_SHIFT) | rest, Long.BYTES);
    out.writeUnsigned(value.getLeastSignificantBits(), Long.BYTES);
  }

  @Override
  public UUID decode(KeyReader in) {
    long head = in.readUnsigned(Long.BYTES);
    long low = in.readUnsigned(Long.BYTES);
    long version = head >>> VERSION_SHIFT;
    long rest = head & ((1L << VERSION_SHIFT) - 1);
    return version == 1
        ? TimeUuids.of(rest, low)
        : new UUID(((rest >>> 12) << 16) | (version << 12) | (rest & 0xfff), low);
  }
}
