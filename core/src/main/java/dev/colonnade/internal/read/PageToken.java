package dev.colonnade.internal.read;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.errors.InvalidInputException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

/**
 * Where a paged read stopped.
 *
 * @param last the key of the last column taken, or the prefix of the last supercolumn
 * @param taken how many items all pages so far have held
 */
public record PageToken(Bytes last, long taken) {
  private static final int HEADER = Integer.BYTES + Long.BYTES;

  /** {@code scope} identifies the read, so that a token of another is refused and not misread. */
  public String encode(String scope) {
    ByteBuffer bytes = ByteBuffer.allocate(HEADER + last.size());
    bytes.putInt(checksum(scope)).putLong(taken).put(last.toByteArray());
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
  }

  /**
   * Reads what {@link #encode} wrote for the same scope, and refuses all else. {@code read} names
   * the scope in that message.
   */
  public static PageToken decode(String text, String scope, String read) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(text);
      checkArgument(bytes.length >= HEADER);
      ByteBuffer in = ByteBuffer.wrap(bytes);
      int checksum = in.getInt();
      PageToken token =
          new PageToken(
              Bytes.copyOf(Arrays.copyOfRange(bytes, HEADER, bytes.length)), in.getLong());
      checkArgument(token.taken >= 0 && checksum == token.checksum(scope));
      return token;
    } catch (IllegalArgumentException e) {
      throw refusal(read);
    }
  }

  /** Returns the error for a token that is not from {@code read}. */
  public static InvalidInputException refusal(String read) {
    return new InvalidInputException(
        "the page token is not from " + read, "pass the nextToken() of the page before, unchanged");
  }

  private int checksum(String scope) {
    CRC32 crc = new CRC32();
    crc.update((scope + taken).getBytes(UTF_8));
    crc.update(last.toByteArray());
    return (int) crc.getValue();
  }
}
