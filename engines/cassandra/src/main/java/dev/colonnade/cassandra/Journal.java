package dev.colonnade.cassandra;

import com.google.common.collect.Iterators;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.errors.DamagedDataException;
import dev.colonnade.errors.StoreUnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/**
 * Keeps the changes of a commit where any process can find them and make them. Few go in the stripe
 * itself, and more in chunks beside it. Thread-safe.
 */
final class Journal {
  private static final int INLINE_BYTES = 16 << 10;
  private static final int CHUNK_BYTES = 256 << 10;

  /** Where the changes of one commit are: here, or in this many chunks under its writer's name. */
  record Entry(Bytes inline, int chunks) {
    static final Entry NONE = new Entry(Bytes.copyOf(new byte[0]), 0);

    boolean isEmpty() {
      return equals(NONE);
    }
  }

  /** Another process has made the changes, and removed them. */
  private static final class Gone extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Replicas replicas;
  private final StoreState state;

  Journal(Replicas replicas, StoreState state) {
    this.replicas = replicas;
    this.state = state;
  }

  /** Each chunk is whole MessagePack values: first the new catalog or nil, and then the changes. */
  Entry write(UUID writer, Iterator<Mutation> changes, Replicas.@Nullable StoredCatalog catalog) {
    if (catalog == null && !changes.hasNext()) {
      return Entry.NONE;
    }
    try (MessageBufferPacker out = MessagePack.newDefaultBufferPacker()) {
      if (catalog == null) {
        out.packNil();
      } else {
        pack(catalog.bytes(), out.packLong(catalog.version()));
      }
      for (int chunks = 0; ; out.clear()) {
        while (changes.hasNext() && out.getBufferSize() < CHUNK_BYTES) {
          pack(changes.next(), out);
        }
        byte[] bytes = out.toByteArray();
        if (chunks == 0 && !changes.hasNext() && bytes.length <= INLINE_BYTES) {
          return new Entry(Bytes.copyOf(bytes), 0);
        }
        Progress.report(Progress.Stage.WRITING, 0);
        replicas.putChunk(writer, chunks++, bytes);
        if (!changes.hasNext()) {
          return new Entry(Entry.NONE.inline(), chunks);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("writing to memory failed", e);
    }
  }

  private static void pack(Mutation change, MessagePacker out) throws IOException {
    pack(change.key(), out.packInt(change.table().id()).packLong(change.timestamp()));
    out.packBoolean(change instanceof Mutation.Put);
    if (change instanceof Mutation.Put put) {
      pack(
          put.cell().payload(),
          out.packBoolean(put.isReclaimed()).packLong(put.cell().expiresAt()));
    } else {
      Span span = ((Mutation.Delete) change).span();
      pack(
          span.end().prefix(),
          out.packBoolean(span.start().isAfter()).packBoolean(span.end().isAfter()));
    }
  }

  private static void pack(byte[] bytes, MessagePacker out) throws IOException {
    out.packBinaryHeader(bytes.length).writePayload(bytes);
  }

  /** Makes the changes of a commit, and returns false if they are no longer there. */
  boolean replay(Stripe committed) {
    Entry entry = committed.journal();
    IntFunction<MessageUnpacker> chunk =
        number -> {
          byte[] bytes =
              entry.chunks() == 0
                  ? entry.inline().toByteArray()
                  : replicas.chunk(committed.writer(), number);
          if (bytes == null) {
            throw new Gone();
          }
          return MessagePack.newDefaultUnpacker(bytes);
        };
    try {
      MessageUnpacker first = chunk.apply(0);
      Replicas.StoredCatalog catalog =
          first.tryUnpackNil()
              ? null
              : new Replicas.StoredCatalog(first.unpackLong(), unpackBytes(first));
      Lineage tables =
          catalog != null
              ? Lineage.of(catalog.bytes())
              : state.atLeast(committed.catalog()).lineage();
      Iterator<List<Mutation>> chunks =
          IntStream.range(0, Math.max(1, entry.chunks()))
              .mapToObj(number -> unpackAll(number == 0 ? first : chunk.apply(number), tables))
              .iterator();
      apply(
          Iterators.concat(Iterators.transform(chunks, List::iterator)),
          catalog,
          committed.clock());
      return true;
    } catch (Gone e) {
      return false;
    } catch (IOException | MessagePackException e) {
      throw damaged(e);
    }
  }

  /** The catalog goes last: whoever goes by it finds all the rest. */
  void apply(Iterator<Mutation> changes, Replicas.@Nullable StoredCatalog catalog, long clock) {
    try {
      replicas.apply(changes, /* belongTogether= */ true);
    } catch (StoreUnavailableException e) {
      throw DriverFailures.isRefusal(e)
          ? new StoreUnavailableException(
              "a write is committed, but cannot be finished: " + e.problem(),
              "open the store once as a superuser, or lift that restriction for a moment, and it"
                  + " finishes; until then, writes to some other records of its family fail too",
              e)
          : e;
    }
    state.advance(clock);
    if (catalog != null) {
      state.store(catalog);
    }
  }

  /** A change to a table that has been dropped since was made before that. */
  private static List<Mutation> unpackAll(MessageUnpacker in, Lineage tables) {
    List<Mutation> changes = new ArrayList<>();
    try {
      while (in.hasNext()) {
        Table table = tables.table(in.unpackInt());
        long timestamp = in.unpackLong();
        byte[] key = unpackBytes(in);
        boolean isPut = in.unpackBoolean();
        boolean flag = in.unpackBoolean();
        Cell cell = isPut ? new Cell(key, timestamp, in.unpackLong(), unpackBytes(in)) : null;
        Span span =
            isPut ? Span.ALL : new Span(cut(flag, key), cut(in.unpackBoolean(), unpackBytes(in)));
        if (table != null) {
          changes.add(
              cell != null
                  ? new Mutation.Put(table, cell, flag)
                  : new Mutation.Delete(table, span, timestamp));
        }
      }
    } catch (IOException e) {
      throw damaged(e);
    }
    return changes;
  }

  private static Cut cut(boolean isAfter, byte[] prefix) {
    return isAfter ? Cut.after(prefix) : Cut.before(prefix);
  }

  private static byte[] unpackBytes(MessageUnpacker in) throws IOException {
    return in.readPayload(in.unpackBinaryHeader());
  }

  private static DamagedDataException damaged(Exception e) {
    return new DamagedDataException("the journal of an unfinished write is damaged", e);
  }

  /** Removes the chunks of a writer that has committed and been applied, or never will commit. */
  void discard(UUID writer, int atLeast) {
    int chunks = atLeast;
    while (replicas.chunk(writer, chunks) != null) {
      chunks++;
    }
    // From the last, so that what an interruption leaves can be found from the first.
    while (chunks > 0) {
      replicas.removeChunk(writer, --chunks);
    }
  }
}
