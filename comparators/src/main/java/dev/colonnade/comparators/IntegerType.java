package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Integers of any size, numerically. The first byte is 0x80 plus the length of the magnitude, or
 * minus it for a negative number, whose magnitude is inverted; so longer means further from zero.
 */
final class IntegerType extends BuiltIn<BigInteger>
    implements ColumnComparator.Decodable<BigInteger> {
  private static final int ZERO = 0x80;

  /** From this length on, the first byte stops counting and two more bytes hold the length. */
  private static final int LONG_FORM = 0x7f;

  private static final int MAX_BITS = 8192;

  IntegerType() {
    super("IntegerType", BigInteger.class);
  }

  @Override
  public void validate(BigInteger value) {
    checkArgument(value.bitLength() <= MAX_BITS, "it has more than %s bits", MAX_BITS);
  }

  @Override
  public int compare(BigInteger left, BigInteger right) {
    return left.compareTo(right);
  }

  @Override
  public void encode(BigInteger value, KeyWriter out) {
    BigInteger magnitude = value.abs();
    int length = (magnitude.bitLength() + 7) / 8;
    out.writeByte(ZERO + value.signum() * Math.min(length, LONG_FORM));
    int start = out.size();
    if (length >= LONG_FORM) {
      out.writeUnsigned(length, 2);
    }
    if (length <= Long.BYTES) {
      out.writeUnsigned(magnitude.longValue(), length);
    } else {
      byte[] withSign = magnitude.toByteArray();
      out.writeRaw(Arrays.copyOfRange(withSign, withSign.length - length, withSign.length));
    }
    if (value.signum() < 0) {
      out.invertFrom(start);
    }
  }

  @Override
  public BigInteger decode(KeyReader in) {
    int header = in.readByte() - ZERO;
    if (header >= 0) {
      return readMagnitude(header, in);
    }
    in.toggleInversion();
    BigInteger magnitude = readMagnitude(-header, in);
    in.toggleInversion();
    return magnitude.negate();
  }

  private static BigInteger readMagnitude(int shortLength, KeyReader in) {
    int length = shortLength < LONG_FORM ? shortLength : (int) in.readUnsigned(2);
    return length < Long.BYTES
        ? BigInteger.valueOf(in.readUnsigned(length))
        : new BigInteger(1, in.readRaw(length));
  }
}
