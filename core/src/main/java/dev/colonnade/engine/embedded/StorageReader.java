package dev.colonnade.engine.embedded;

import org.jspecify.annotations.Nullable;

/** Reads the maps of a {@link Storage}. Keys compare as unsigned bytes. */
public interface StorageReader {
  /** Takes entries one at a time. It must not call the storage. */
  interface Visitor {
    /** Returns whether to go on. */
    boolean visit(byte[] key, byte[] value);
  }

  /** Returns the value of a key, or null. */
  byte @Nullable [] get(int map, byte[] key);

  /** Visits, as of one moment, the keys from {@code from} and below the greater key {@code to}. */
  void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor);
}
