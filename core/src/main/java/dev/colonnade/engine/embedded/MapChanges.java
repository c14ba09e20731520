package dev.colonnade.engine.embedded;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's changes to one map. While they come in order and none is read, as in a load, they
 * are only listed. Not thread-safe.
 */
final class MapChanges {

  // One of the two is empty.
  private PackedEntries listed = new PackedEntries();
  private final NavigableMap<byte[], byte[]> indexed = new TreeMap<>(Arrays::compareUnsigned);

  void put(byte[] key, byte[] value) {
    if (isAfterListed(key)) {
      listed.append(key, value);
    } else {
      index().put(key, value);
    }
  }

  byte @Nullable [] get(byte[] key) {
    return isAfterListed(key) ? null : index().get(key);
  }

  private boolean isAfterListed(byte[] key) {
    return indexed.isEmpty() && listed.endsBefore(key);
  }

  /** Returns them all, for a read that more changes may follow. */
  NavigableMap<byte[], byte[]> index() {
    if (!listed.isEmpty()) {
      indexed.putAll(listed);
      listed = new PackedEntries();
    }
    return indexed;
  }

  /** Returns them all, to be iterated in order. */
  Map<byte[], byte[]> inOrder() {
    return listed.isEmpty() ? indexed : listed;
  }
}
