package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * Makes a write of any size atomic, in bounded memory. For use under the {@link Guard}.
 *
 * <p>RocksDB's own batches must fit in memory, and from Java it ingests files into one column
 * family at a time. So the changes go to sorted files; then an intent that lists them is made
 * durable, which is the commit; then they are ingested, and where they overlap the later wins.
 * Opening the store finishes an intent that it finds.
 */
final class Staging {
  static final String INTENT = "COMMIT";

  private final Rocks rocks;
  private final Path directory;
  private final Path intent;
  private final Path draft;
  private final AtomicLong names = new AtomicLong();

  Staging(Rocks rocks, Path directory) {
    this.rocks = rocks;
    this.directory = directory;
    this.intent = directory.resolve(INTENT);
    this.draft = directory.resolve(INTENT + ".tmp");
  }

  /** Returns whether a write has been committed, and is not yet all in the database. */
  boolean isUnfinished() {
    return Files.exists(intent);
  }

  /** Deletes what the writes that a crash interrupted left behind. None may be unfinished. */
  void clear() throws IOException {
    Files.createDirectories(directory);
    for (Path leftover : Disk.list(directory)) {
      Disk.delete(leftover);
    }
  }

  /** Returns an unused path, at which whatever a crash leaves is cleared. */
  Path newPath(String prefix, String suffix) {
    return directory.resolve(prefix + "-" + names.getAndIncrement() + suffix);
  }

  /** Writes a file for each map that has changes, or if that fails none. */
  List<StagedFile> write(Map<Integer, ? extends Map<byte[], byte[]>> changes)
      throws RocksDBException {
    List<StagedFile> files = new ArrayList<>();
    try {
      for (Map.Entry<Integer, ? extends Map<byte[], byte[]>> map : changes.entrySet()) {
        if (!map.getValue().isEmpty()) {
          // The intent has only the names, so each starts with the number of its map.
          Path path = newPath(map.getKey().toString(), ".sst");
          files.add(StagedFile.write(map.getKey(), map.getValue(), path, rocks.options()));
        }
      }
      return files;
    } catch (RocksDBException e) {
      files.forEach(StagedFile::delete);
      throw e;
    }
  }

  /** Does all that can fail for want of space, short of committing. */
  void prepare(List<StagedFile> files) throws IOException, RocksDBException {
    // The files build on earlier writes, so those must not be less durable than they are.
    rocks.flush();
    String list =
        files.stream().map(file -> file.path().getFileName().toString()).collect(joining("\n"));
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      out.write(list.getBytes(UTF_8));
      out.getFD().sync();
    } catch (IOException e) {
      Disk.tryToDelete(draft);
      throw e;
    }
    Disk.syncDirectory(directory);
  }

  /** Commits what was prepared. If this fails, only reopening tells the outcome. */
  void commit() throws IOException, RocksDBException {
    Files.move(draft, intent, StandardCopyOption.ATOMIC_MOVE);
    Disk.syncDirectory(directory);
    finish();
  }

  /** Ingests the files of the write that is unfinished. */
  void finish() throws IOException, RocksDBException {
    ListMultimap<Integer, String> byMap =
        Multimaps.index(
            Files.readAllLines(intent),
            name -> Integer.valueOf(name.substring(0, name.indexOf('-'))));
    for (int map : byMap.keySet()) {
      List<Path> paths = byMap.get(map).stream().map(directory::resolve).toList();
      // A map's files are unlinked once it has them all. Taking them twice does no harm.
      if (paths.stream().allMatch(Files::exists)) {
        ingest(map, paths);
      }
    }
    Files.delete(intent);
    Disk.syncDirectory(directory);
  }

  private void ingest(int map, List<Path> paths) throws RocksDBException {
    List<String> files = Lists.transform(paths, Path::toString);
    try (IngestExternalFileOptions options = new IngestExternalFileOptions()) {
      try {
        rocks.db().ingestExternalFile(rocks.map(map), files, options.setMoveFiles(true));
      } catch (RocksDBException e) {
        if (e.getStatus() == null || e.getStatus().getCode() != Status.Code.IOError) {
          throw e;
        }
        // RocksDB moves by hard links, and copies only after two of the many errors by which a
        // file system says that it has none. That of exFAT is EPERM.
        rocks.db().ingestExternalFile(rocks.map(map), files, options.setMoveFiles(false));
        paths.forEach(Disk::tryToDelete);
      }
    }
  }
}
