package dev.colonnade.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A store under measurement. Each read turns every field into a Java value, and returns a checksum.
 */
interface Subject extends AutoCloseable {
  /** What each may use for its caches and write buffers. It is what Colonnade takes by default. */
  int MEMORY_MIB = 256;

  /** The stores, as they are configured. */
  enum Kind {
    COLONNADE,
    UNCACHED,
    SQLITE,
    MVSTORE,
    LMDB,
    ROCKSDB;

    Subject open(Path directory, boolean durable) throws Exception {
      Files.createDirectories(directory);
      return switch (this) {
        case COLONNADE, UNCACHED -> new ColonnadeSubject(directory, durable, this == COLONNADE);
        case SQLITE -> new SqliteSubject(directory, durable);
        case MVSTORE -> new MvStoreSubject(directory, durable);
        case LMDB -> new LmdbSubject(directory, durable);
        case ROCKSDB -> new RocksSubject(directory, durable);
      };
    }
  }

  long topTen(long game) throws Exception;

  long get(long game, long points, long player) throws Exception;

  long scan() throws Exception;

  /** Writes the records atomically. Thread-safe. */
  void put(List<Score> scores) throws Exception;

  @Override
  void close() throws IOException;
}
