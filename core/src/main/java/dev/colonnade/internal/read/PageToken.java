package dev.colonnade.internal.read;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Where a paged read stopped. Its text names a {@code scope}, which identifies the read, so that a
 * token of another is refused and not misread.
 *
 * <p>Programs hand tokens to their own users. So one that has values which the page does not show
 * is sealed with the store's secret; it then tells nothing, and cannot be forged to probe those
 * values.
 *
 * @param last the key of the last column taken, or the prefix of the last supercolumn
 * @param taken how many items all pages so far have held
 */
public record PageToken(Bytes last, long taken) {
  private static final int HEADER = Integer.BYTES + Long.BYTES;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  /** What is sealed is padded to a power of two from this up, to hide the lengths of the values. */
  private static final int LEAST_SEALED_BYTES = 64;

  /** Returns its text, sealed unless {@code secret} is null. */
  public String encode(String scope, @Nullable Bytes secret) {
    ByteBuffer plain = ByteBuffer.allocate(HEADER + last.size());
    plain.putInt(checksum(scope)).putLong(taken).put(last.toByteArray());
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(secret == null ? plain.array() : seal(plain.array(), secret));
  }

  /**
   * Reads what {@link #encode} wrote for the same scope and secret, and refuses all else. {@code
   * read} names the scope in that message.
   */
  public static PageToken decode(String text, String scope, @Nullable Bytes secret, String read) {
    try {
      byte[] given = Base64.getUrlDecoder().decode(text);
      byte[] bytes = secret == null ? given : unseal(given, secret);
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

  private static byte[] seal(byte[] plain, Bytes secret) {
    int size =
        IntMath.ceilingPowerOfTwo(Math.max(LEAST_SEALED_BYTES, Integer.BYTES + plain.length));
    byte[] padded = ByteBuffer.allocate(size).putInt(plain.length).put(plain).array();
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    return Cut.join(nonce, crypt(Cipher.ENCRYPT_MODE, secret, nonce, padded));
  }

  private static byte[] unseal(byte[] sealed, Bytes secret) {
    checkArgument(sealed.length > NONCE_BYTES + LEAST_SEALED_BYTES);
    byte[] padded =
        crypt(
            Cipher.DECRYPT_MODE,
            secret,
            Arrays.copyOf(sealed, NONCE_BYTES),
            Arrays.copyOfRange(sealed, NONCE_BYTES, sealed.length));
    return Arrays.copyOfRange(padded, Integer.BYTES, Integer.BYTES + Ints.fromByteArray(padded));
  }

  private static byte[] crypt(int mode, Bytes secret, byte[] nonce, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode,
          new SecretKeySpec(secret.toByteArray(), "AES"),
          new GCMParameterSpec(TAG_BITS, nonce));
      return cipher.doFinal(input);
    } catch (AEADBadTagException forged) {
      throw new IllegalArgumentException(forged);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java cannot use AES", e);
    }
  }
}
