package dev.colonnade.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.internal.text.Wording;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * UTF-8 on its way to a terminal, with control characters spelt out so that stored text cannot
 * drive it. Tabs and the ends of lines pass. Not thread-safe.
 */
final class InertOutput extends FilterOutputStream {
  /** The first byte of U+0080 to U+00BF, among which are the C1 controls. */
  private static final int C1_LEAD = 0xC2;

  /** A byte whose meaning depends on the next, or 0. */
  private int held;

  InertOutput(OutputStream terminal) {
    super(terminal);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    ByteArrayOutputStream inert = new ByteArrayOutputStream(length);
    for (int i = offset; i < offset + length; i++) {
      translate(Byte.toUnsignedInt(bytes[i]), inert);
    }
    inert.writeTo(out);
  }

  private void translate(int value, ByteArrayOutputStream inert) {
    int previous = held;
    held = 0;
    if (previous == C1_LEAD && value >= 0x80 && Character.isISOControl(value)) {
      spell(value, inert);
      return;
    } else if (previous == C1_LEAD) {
      inert.write(previous);
    } else if (previous == '\r' && value != '\n') {
      spell(previous, inert);
    }
    if (value == C1_LEAD || value == '\r') {
      held = value;
    } else if (value < 0x80 && Character.isISOControl(value) && value != '\n' && value != '\t') {
      spell(value, inert);
    } else {
      inert.write(value);
    }
  }

  private static void spell(int control, ByteArrayOutputStream inert) {
    inert.writeBytes(Wording.visible(Character.toString(control)).getBytes(UTF_8));
  }
}
