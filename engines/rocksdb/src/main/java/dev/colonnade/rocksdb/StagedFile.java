package dev.colonnade.rocksdb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.EnvOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/**
 * Some changes to one map, as an SSTable that is not yet part of the database.
 *
 * @param removals a twin that has an empty value for each removal, if there is any, because RocksDB
 *     shows a reader no difference between a key that was removed and one that is absent
 */
record StagedFile(int map, KeyRange keys, Path path, @Nullable Path removals) {
  /** Writes {@code changes}, which are in order and not empty. A failure leaves no file. */
  static StagedFile write(int map, Map<byte[], byte[]> changes, Path path, RocksOptions options)
      throws RocksDBException {
    Path twin = path.resolveSibling(path.getFileName() + ".removals");
    try (EnvOptions environment = new EnvOptions();
        Options all = options.newOptions();
        SstFileWriter out = new SstFileWriter(environment, all);
        SstFileWriter twinOut = new SstFileWriter(environment, all)) {
      boolean removes = false;
      byte[] first = null;
      byte[] last = null;
      out.open(path.toString());
      for (Map.Entry<byte[], byte[]> change : changes.entrySet()) {
        last = change.getKey();
        first = first == null ? last : first;
        if (change.getValue().length == 0) {
          out.delete(change.getKey());
          removes = true;
        } else {
          out.put(change.getKey(), change.getValue());
        }
      }
      out.finish();
      if (removes) {
        twinOut.open(twin.toString());
        for (byte[] key : Maps.filterValues(changes, value -> value.length == 0).keySet()) {
          twinOut.put(key, new byte[0]);
        }
        twinOut.finish();
      }
      KeyRange keys = new KeyRange(requireNonNull(first), requireNonNull(last));
      return new StagedFile(map, keys, path, removes ? twin : null);
    } catch (RocksDBException e) {
      Disk.tryToDelete(path);
      Disk.tryToDelete(twin);
      throw e;
    }
  }

  /** Returns the file, and then any twin. */
  List<Path> paths() {
    return removals == null ? List.of(path) : List.of(path, removals);
  }

  /** Opening the store clears what will not go. */
  void delete() {
    paths().forEach(Disk::tryToDelete);
  }
}
