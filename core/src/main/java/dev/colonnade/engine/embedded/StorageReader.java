package dev.colonnade.engine.embedded;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the maps of a {@link Storage}. Keys compare as unsigned bytes. */
public interface StorageReader {
  /** Takes entries one at a time. It must not call the storage. */
  interface Visitor {
    /**
     * Takes an entry at the starts of two arrays, which it must not keep. Returns whether to go on.
     */
    boolean visit(byte[] key, int keyLength, byte[] value, int valueLength);

    /** Hears that the scan has passed a key which an open transaction removed. */
    default void passRemoved() {}

    /** Forgets what it has taken, because the scan starts again. */
    void restart();

    /** Visits a key and a value that fill their arrays, and returns whether to go on. */
    default boolean visit(Map.Entry<byte[], byte[]> entry) {
      return visit(
          entry.getKey(), entry.getKey().length, entry.getValue(), entry.getValue().length);
    }
  }

  /** Returns the value of a key, or null. */
  byte @Nullable [] get(int map, byte[] key);

  /** Visits, as of one moment, the keys from {@code from} and below the greater key {@code to}. */
  void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor);

  /** Returns roughly how many keys a map has, at the cost of a read or so; or 0 if it cannot. */
  default long estimateKeys(int map) {
    return 0;
  }
}
