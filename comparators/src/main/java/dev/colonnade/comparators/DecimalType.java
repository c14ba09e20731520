package dev.colonnade.comparators;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;

/**
 * Decimals, numerically: 1, 1.0 and 1.00 are equal, so the bytes cannot give the scale back.
 *
 * <p>A value is its sign, then for ±0.digits × 10^exponent the exponent and the digits without
 * trailing zeros, both inverted if the sign is negative.
 */
final class DecimalType extends BuiltIn<BigDecimal> {
  private static final int ZERO = 0x80;
  private static final int EXPONENT_WIDTH = 2;

  /** Decimals are printed without an exponent, so an unbounded scale is unbounded text. */
  private static final int MAX_DIGITS = 2000;

  DecimalType() {
    super("DecimalType", BigDecimal.class);
  }

  @Override
  public void validate(BigDecimal value) {
    checkArgument(
        value.unscaledValue().bitLength() <= 4 * MAX_DIGITS && value.precision() <= MAX_DIGITS,
        "it has more than %s digits",
        MAX_DIGITS);
    checkArgument(
        Math.abs((long) value.scale()) <= MAX_DIGITS, "its exponent is beyond ±%s", MAX_DIGITS);
  }

  @Override
  public int compare(BigDecimal left, BigDecimal right) {
    return left.compareTo(right);
  }

  @Override
  public void encode(BigDecimal value, KeyWriter out) {
    out.writeByte(ZERO + value.signum());
    if (value.signum() == 0) {
      return;
    }
    int start = out.size();
    out.writeSigned(value.precision() - value.scale(), EXPONENT_WIDTH);
    String digits = CharMatcher.is('0').trimTrailingFrom(value.unscaledValue().abs().toString());
    for (int i = 0; i < digits.length(); i += 2) {
      int tens = digits.charAt(i) - '0';
      int units = i + 1 < digits.length() ? digits.charAt(i + 1) - '0' : 0;
      out.writeByte(1 + 10 * tens + units);
    }
    out.writeByte(KeyWriter.TERMINATOR);
    if (value.signum() < 0) {
      out.invertFrom(start);
    }
  }

  @Override
  public void skip(KeyReader in) {
    int sign = in.readByte() - ZERO;
    if (sign != 0) {
      in.readSigned(EXPONENT_WIDTH);
      int terminator = sign > 0 ? KeyWriter.TERMINATOR : ~KeyWriter.TERMINATOR & 0xff;
      while (in.readByte() != terminator) {}
    }
  }
}
