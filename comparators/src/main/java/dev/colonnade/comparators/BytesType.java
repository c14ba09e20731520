package dev.colonnade.comparators;

/** Byte strings, as unsigned bytes from left to right. */
final class BytesType extends BuiltIn<Bytes> implements ColumnComparator.Decodable<Bytes> {
  BytesType() {
    super("BytesType", Bytes.class);
  }

  @Override
  public int compare(Bytes left, Bytes right) {
    return left.compareTo(right);
  }

  @Override
  public void encode(Bytes value, KeyWriter out) {
    out.writeTerminated(value.toByteArray());
  }

  @Override
  public Bytes decode(KeyReader in) {
    return new Bytes(in.readTerminated());
  }
}
