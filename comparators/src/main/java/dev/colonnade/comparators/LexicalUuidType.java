package dev.colonnade.comparators;

import com.google.common.collect.ComparisonChain;
import java.util.UUID;

/** UUIDs as two signed longs, which is not the order of their text: {@code 80…} is least. */
final class LexicalUuidType extends BuiltIn<UUID> implements ColumnComparator.Decodable<UUID> {
  LexicalUuidType() {
    super("LexicalUUIDType", UUID.class);
  }

  @Override
  public int compare(UUID left, UUID right) {
    return ComparisonChain.start()
        .compare(left.getMostSignificantBits(), right.getMostSignificantBits())
        .compare(left.getLeastSignificantBits(), right.getLeastSignificantBits())
        .result();
  }

  @Override
  public void encode(UUID value, KeyWriter out) {
    out.writeSigned(value.getMostSignificantBits(), Long.BYTES);
    out.writeSigned(value.getLeastSignificantBits(), Long.BYTES);
  }

  @Override
  public UUID decode(KeyReader in) {
    return new UUID(in.readSigned(Long.BYTES), in.readSigned(Long.BYTES));
  }
}
