package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.engine.embedded.Overlay;
import dev.colonnade.engine.embedded.StorageReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * Reads the staged files of one write, over the latest commit. Not thread-safe.
 *
 * <p>Once a read falls in the range of a file, the files of that map are copied into a scratch
 * database, which merges and compacts them, and in which a removal is an empty value. A load that
 * never reads where it has written pays for none of that.
 */
final class StagedIndex implements AutoCloseable {
  private final StorageReader committed;
  private final Path directory;
  private final RocksOptions options;
  private final Failures failures;
  private final Map<Integer, StagedMap> maps = new HashMap<>();
  private @Nullable RocksDB scratch;
  private int columnFamilies;

  private static final class StagedMap {
    final List<StagedFile> uncopied = new ArrayList<>();
    KeyRange keys;
    @Nullable ColumnFamilyHandle copies;

    StagedMap(KeyRange keys) {
      this.keys = keys;
    }
  }

  /** The scratch database, if one is needed, goes in {@code directory} until this is closed. */
  StagedIndex(StorageReader committed, Path directory, RocksOptions options, Failures failures) {
    this.committed = committed;
    this.directory = directory;
    this.options = options;
    this.failures = failures;
  }

  /** Lays {@code file} over those that were added before. */
  void add(StagedFile file) {
    StagedMap staged = maps.computeIfAbsent(file.map(), unused -> new StagedMap(file.keys()));
    staged.keys = staged.keys.span(file.keys());
    staged.uncopied.add(file);
  }

  void forget(int map) {
    maps.remove(map);
  }

  byte @Nullable [] get(int map, byte[] key) throws RocksDBException {
    ColumnFamilyHandle copies = copiesFor(map, keys -> keys.contains(key));
    byte[] value = copies == null ? null : scratch().get(copies, options.read(), key);
    if (value == null) {
      return committed.get(map, key);
    }
    return value.length == 0 ? null : value;
  }

  void scan(int map, byte[] from, byte[] to, boolean reversed, StorageReader.Visitor visitor)
      throws RocksDBException {
    ColumnFamilyHandle copies = copiesFor(map, keys -> keys.overlaps(from, to));
    if (copies == null) {
      committed.scan(map, from, to, reversed, visitor);
      return;
    }
    try (RocksIterator changes = scratch().newIterator(copies, options.read())) {
      Overlay.scan(
          () -> entries(changes, from, to, reversed),
          reversed,
          merged -> committed.scan(map, from, to, reversed, merged),
          visitor);
    }
  }

  /** Returns where all the staged changes are that a read touches, or null if it touches none. */
  private @Nullable ColumnFamilyHandle copiesFor(int map, Predicate<KeyRange> touched)
      throws RocksDBException {
    StagedMap staged = maps.get(map);
    if (staged == null || !touched.test(staged.keys)) {
      return null;
    }
    for (StagedFile file : staged.uncopied) {
      if (touched.test(file.keys())) {
        copy(staged);
        break;
      }
    }
    return staged.copies;
  }

  private void copy(StagedMap staged) throws RocksDBException {
    if (staged.copies == null) {
      byte[] name = Integer.toString(columnFamilies++).getBytes(UTF_8);
      staged.copies = scratch().createColumnFamily(new ColumnFamilyDescriptor(name, options.map()));
    }
    // Where files overlap, the later in the list wins.
    List<String> paths =
        staged.uncopied.stream()
            .flatMap(file -> file.paths().stream())
            .map(Path::toString)
            .toList();
    try (IngestExternalFileOptions copying = new IngestExternalFileOptions()) {
      scratch().ingestExternalFile(staged.copies, paths, copying);
    }
    staged.uncopied.clear();
  }

  private RocksDB scratch() throws RocksDBException {
    if (scratch == null) {
      try (Options all = options.newOptions()) {
        scratch = RocksDB.open(all.setCreateIfMissing(true), directory.toString());
      } catch (RocksDBException e) {
        Disk.tryToDelete(directory);
        throw e;
      }
    }
    return scratch;
  }

  /** Moves {@code entry}, and so ends any earlier iterator over it. */
  private Iterator<Map.Entry<byte[], byte[]>> entries(
      RocksIterator entry, byte[] from, byte[] to, boolean reversed) {
    if (reversed) {
      entry.seekForPrev(to);
      if (entry.isValid() && Arrays.equals(entry.key(), to)) {
        entry.prev();
      }
    } else {
      entry.seek(from);
    }
    return new AbstractIterator<>() {
      @Override
      protected Map.@Nullable Entry<byte[], byte[]> computeNext() {
        if (!entry.isValid()) {
          checkStatus(entry);
          return endOfData();
        }
        byte[] key = entry.key();
        if (Arrays.compareUnsigned(key, from) < 0 || Arrays.compareUnsigned(key, to) >= 0) {
          return endOfData();
        }
        byte[] value = entry.value();
        if (reversed) {
          entry.prev();
        } else {
          entry.next();
        }
        return Map.entry(key, value);
      }
    };
  }

  /** An error looks just like the end. */
  private void checkStatus(RocksIterator entry) {
    try {
      entry.status();
    } catch (RocksDBException e) {
      throw failures.of(e);
    }
  }

  /** Forgets every file, and deletes the copies. */
  @Override
  public void close() {
    maps.clear();
    if (scratch != null) {
      scratch.close();
      scratch = null;
      Disk.tryToDelete(directory);
    }
  }
}
