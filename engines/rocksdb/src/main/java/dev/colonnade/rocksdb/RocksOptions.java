package dev.colonnade.rocksdb;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.Filter;
import org.rocksdb.HyperClockCache;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.WriteOptions;

/** How RocksDB is tuned. The caller closes what a method named {@code new…} returns. */
final class RocksOptions implements AutoCloseable {
  private static final long BLOCK_CACHE_BYTES = 128 << 20;
  private static final long MEMTABLE_BYTES = 64 << 20;

  /**
   * A memtable counts against the limit of them all by whole blocks. With the default of 1 MiB, a
   * few records in each of 200 families reach that limit, and every write flushes a tiny file.
   */
  private static final long ARENA_BLOCK_BYTES = 16 << 10;

  /**
   * A queue changes at both ends, so a flush gives a small file that spans its whole table. RocksDB
   * splits such a file only if merging it would rewrite more than this, by default 1.6 GB.
   */
  private static final long COMPACTION_BYTES = 256 << 20;

  private final Cache cache = new HyperClockCache(BLOCK_CACHE_BYTES, 0, -1, false);
  private final Filter filter = new BloomFilter(10);
  private final ColumnFamilyOptions map = new ColumnFamilyOptions();
  private final ReadOptions read = new ReadOptions();
  private final WriteOptions write = new WriteOptions();

  RocksOptions() {
    map.setWriteBufferSize(MEMTABLE_BYTES)
        .setArenaBlockSize(ARENA_BLOCK_BYTES)
        // Every read merges all the files of level 0.
        .setLevel0FileNumCompactionTrigger(2)
        .setMaxCompactionBytes(COMPACTION_BYTES)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash)
                .setBlockRestartInterval(8)
                .setFilterPolicy(filter));
  }

  DBOptions newDatabaseOptions() {
    return new DBOptions()
        .setDbWriteBufferSize(3 * MEMTABLE_BYTES)
        // A log is kept until every map has flushed what it holds, and the catalog seldom does.
        .setMaxTotalWalSize(MEMTABLE_BYTES)
        // The default, which a checkpoint needs: all files are opened at once, and stay open.
        .setMaxOpenFiles(-1)
        .setAllowFAllocate(false)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setKeepLogFileNum(2)
        .setStatsDumpPeriodSec(0)
        .setStatsPersistPeriodSec(0);
  }

  /** Returns the options of the database and of a map in one. */
  Options newOptions() {
    try (DBOptions database = newDatabaseOptions()) {
      return new Options(database, map);
    }
  }

  ColumnFamilyOptions map() {
    return map;
  }

  ReadOptions read() {
    return read;
  }

  WriteOptions write() {
    return write;
  }

  @Override
  public void close() {
    write.close();
    read.close();
    map.close();
    filter.close();
    cache.close();
  }
}
