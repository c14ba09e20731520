package dev.colonnade.engine;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A place between keys: just before, or just after, all that start with some whole components. */
public final class Cut implements Comparable<Cut> {
  private final byte[] prefix;
  private final boolean after;

  private Cut(byte[] prefix, boolean after) {
    this.prefix = prefix;
    this.after = after;
  }

  /** Returns the place before every key that starts with {@code prefix}. */
  public static Cut before(byte[] prefix) {
    return new Cut(prefix, /* after= */ false);
  }

  /** Returns the place after every key that starts with {@code prefix}. */
  public static Cut after(byte[] prefix) {
    return new Cut(prefix, /* after= */ true);
  }

  /** Returns the order bytes of the components. */
  public byte[] prefix() {
    return prefix;
  }

  /** Returns on which side of the prefix this is. */
  public boolean isAfter() {
    return after;
  }

  /** Returns the least bytes that are not before this place, or null if all bytes are. */
  public byte @Nullable [] ceiling() {
    if (!after) {
      return prefix;
    }
    for (int length = prefix.length; length > 0; length--) {
      if (prefix[length - 1] != (byte) 0xff) {
        byte[] next = Arrays.copyOf(prefix, length);
        next[length - 1]++;
        return next;
      }
    }
    return null;
  }

  /** Returns the same place among the keys that start with {@code outer}. */
  Cut under(byte[] outer) {
    return new Cut(join(outer, prefix), after);
  }

  /** Returns the parts of a key, one after another. */
  public static byte[] join(byte[]... parts) {
    return Bytes.concat(parts);
  }

  /** Returns whether {@code key} starts with {@code prefix}. */
  public static boolean startsWith(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }

  @Override
  public int compareTo(Cut other) {
    int shared = Math.min(prefix.length, other.prefix.length);
    int order = Arrays.compareUnsigned(prefix, 0, shared, other.prefix, 0, shared);
    if (order != 0) {
      return order;
    } else if (prefix.length == other.prefix.length) {
      return Boolean.compare(after, other.after);
    }
    // The shorter prefix holds the longer one, so its side decides.
    return (prefix.length == shared ? after : !other.after) ? 1 : -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cut that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return 2 * Arrays.hashCode(prefix) + (after ? 1 : 0);
  }

  @Override
  public String toString() {
    return (after ? "after " : "before ") + HexFormat.of().formatHex(prefix);
  }
}
