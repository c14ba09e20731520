package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/**
 * Makes a write of any size atomic, in bounded memory.
 *
 * <p>RocksDB's own batches must fit in memory, and from Java it ingests files into one column
 * family at a time. So the changes go to sorted files; then an intent that lists them is made
 * durable, which is the commit; then they are ingested. Opening the store finishes an intent that
 * it finds.
 */
final class Staging {
  private static final String INTENT = "COMMIT";

  private final Rocks rocks;
  private final Path directory;

  /** The name of each file starts with the number of its map. */
  private final List<String> files = new ArrayList<>();

  Staging(Rocks rocks, Path directory) {
    this.rocks = rocks;
    this.directory = directory;
  }

  /** Completes the write that a crash interrupted if it was committed, and else discards it. */
  void recover() throws IOException, RocksDBException {
    Files.createDirectories(directory);
    if (Files.exists(directory.resolve(INTENT))) {
      files.addAll(Files.readAllLines(directory.resolve(INTENT)));
      ingest();
    }
    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(directory)) {
      for (Path leftover : leftovers) {
        Files.delete(leftover);
      }
    }
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  void add(Map<Integer, NavigableMap<byte[], byte[]>> changes) throws RocksDBException {
    for (Map.Entry<Integer, NavigableMap<byte[], byte[]>> map : changes.entrySet()) {
      if (!map.getValue().isEmpty()) {
        String name = map.getKey() + "-" + files.size() + ".sst";
        files.add(name);
        write(directory.resolve(name), map.getValue());
      }
    }
  }

  private void write(Path file, NavigableMap<byte[], byte[]> changes) throws RocksDBException {
    try (EnvOptions environment = new EnvOptions();
        Options options = rocks.newOptions();
        SstFileWriter out = new SstFileWriter(environment, options)) {
      out.open(file.toString());
      for (Map.Entry<byte[], byte[]> change : changes.entrySet()) {
        if (change.getValue().length == 0) {
          out.delete(change.getKey());
        } else {
          out.put(change.getKey(), change.getValue());
        }
      }
      out.finish();
    }
  }

  /** Does all that can fail for want of space, short of committing. */
  void prepare() throws IOException, RocksDBException {
    // The files build on earlier writes, so those must not be less durable than they are.
    rocks.flush();
    try (FileOutputStream out = new FileOutputStream(directory.resolve(INTENT + ".tmp").toFile())) {
      out.write(String.join("\n", files).getBytes(UTF_8));
      out.getFD().sync();
    }
    StoreDirectory.sync(directory);
  }

  /**
   * Commits, and returns the maps that changed. If this fails, only reopening tells the outcome.
   */
  Set<Integer> commit() throws IOException, RocksDBException {
    Files.move(
        directory.resolve(INTENT + ".tmp"),
        directory.resolve(INTENT),
        StandardCopyOption.ATOMIC_MOVE);
    StoreDirectory.sync(directory);
    return ingest();
  }

  @CanIgnoreReturnValue
  private Set<Integer> ingest() throws IOException, RocksDBException {
    ListMultimap<Integer, String> byMap =
        Multimaps.index(files, name -> Integer.valueOf(name.substring(0, name.indexOf('-'))));
    try (IngestExternalFileOptions options = new IngestExternalFileOptions()) {
      options.setMoveFiles(true);
      for (int map : byMap.keySet()) {
        List<Path> paths = byMap.get(map).stream().map(directory::resolve).toList();
        // RocksDB unlinks a map's files once it has them all. Taking them twice does no harm.
        if (paths.stream().allMatch(Files::exists)) {
          rocks
              .db()
              .ingestExternalFile(rocks.map(map), Lists.transform(paths, Path::toString), options);
        }
      }
    }
    Files.delete(directory.resolve(INTENT));
    StoreDirectory.sync(directory);
    files.clear();
    return byMap.keySet();
  }

  /** Deletes the files of a write that was not committed. Reopening clears any that will not go. */
  void discard() {
    if (!files.isEmpty() && !Files.exists(directory.resolve(INTENT))) {
      files.forEach(name -> directory.resolve(name).toFile().delete());
    }
  }
}
