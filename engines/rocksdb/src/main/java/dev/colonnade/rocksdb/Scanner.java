package dev.colonnade.rocksdb;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.embedded.StorageReader;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.DirectSlice;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;

/**
 * A native iterator with its bounds and buffers, for one thread at a time. Making an iterator costs
 * as much as a short read, so one is used again for as long as it shows the right data.
 */
final class Scanner implements AutoCloseable {
  /** An iterator goes on reading the files that it began with, however they have been compacted. */
  private static final int MOST_USES = 20_000;

  private static final int BUFFER_BYTES = 1024;

  /** What an iterator shows: a map at a moment, for which any object stands by its identity. */
  record Sight(int map, Object moment) {}

  private final long deadKeyLimit;
  private final Bound lower;
  private final Bound upper;
  private final ReadOptions options = new ReadOptions();
  private final byte[] keyBuffer = new byte[BUFFER_BYTES];
  private final byte[] valueBuffer = new byte[BUFFER_BYTES];
  private @Nullable RocksIterator entries;
  private @Nullable Sight sight;
  private int uses;

  /** {@code deadKeyLimit} is how many dead keys in a row end a scan early, or 0 for no limit. */
  Scanner(int boundBytes, long deadKeyLimit) {
    this.deadKeyLimit = deadKeyLimit;
    lower = new Bound(boundBytes);
    upper = new Bound(boundBytes);
    // Without bounds, a read would walk on through whatever dead keys lie beside its range.
    options
        .setIterateLowerBound(lower.slice)
        .setIterateUpperBound(upper.slice)
        .setMaxSkippableInternalKeys(deadKeyLimit);
  }

  long deadKeyLimit() {
    return deadKeyLimit;
  }

  boolean shows(Sight wanted) {
    return sight != null && sight.map() == wanted.map() && isAt(wanted.moment());
  }

  boolean isAt(Object moment) {
    return sight != null && sight.moment() == moment;
  }

  boolean isBlank() {
    return entries == null;
  }

  /** Makes this show {@code wanted}, which is {@code snapshot} or else the latest commit. */
  void aim(Sight wanted, Rocks rocks, org.rocksdb.@Nullable Snapshot snapshot) {
    if (!shows(wanted) || uses >= MOST_USES) {
      blank();
      entries = rocks.db().newIterator(rocks.map(wanted.map()), options.setSnapshot(snapshot));
      sight = wanted;
    }
  }

  /** Returns false if it gave up among dead keys. */
  @CanIgnoreReturnValue
  boolean scan(byte[] from, byte[] to, boolean reversed, StorageReader.Visitor visitor)
      throws RocksDBException {
    RocksIterator entry = requireNonNull(entries);
    uses++;

    lower.set(from);
    upper.set(to);
    if (reversed) {
      entry.seekToLast();
    } else {
      entry.seek(from);
    }
    while (entry.isValid()) {
      int keyLength = entry.key(keyBuffer);
      byte[] key = keyLength <= BUFFER_BYTES ? keyBuffer : entry.key();
      int valueLength = entry.value(valueBuffer);
      if (!visitor.visit(
          key, keyLength, valueLength <= BUFFER_BYTES ? valueBuffer : entry.value(), valueLength)) {
        return true;
      } else if (reversed) {
        entry.prev();
      } else {
        entry.next();
      }
    }
    return endedWell(entry);
  }

  /** An error looks just like the end. */
  private boolean endedWell(RocksIterator entry) throws RocksDBException {
    try {
      entry.status();
      return true;
    } catch (RocksDBException e) {
      blank();
      if (e.getStatus() != null && e.getStatus().getCode() == Status.Code.Incomplete) {
        return false;
      }
      throw e;
    }
  }

  /** Lets go of the memtables and files that the iterator holds. */
  void blank() {
    if (entries != null) {
      entries.close();
    }
    entries = null;
    sight = null;
    uses = 0;
  }

  @Override
  public void close() {
    blank();
    options.close();
    lower.slice.close();
    upper.slice.close();
  }

  /** An iterator keeps a pointer to its bound, so the bytes there may change before each seek. */
  private static final class Bound {
    final ByteBuffer bytes;
    final DirectSlice slice;

    Bound(int capacity) {
      bytes = ByteBuffer.allocateDirect(capacity);
      slice = new DirectSlice(bytes, 0);
    }

    void set(byte[] key) {
      bytes.put(0, key);
      slice.setLength(key.length);
    }
  }
}
