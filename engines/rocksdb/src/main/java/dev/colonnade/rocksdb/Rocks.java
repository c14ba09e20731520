package dev.colonnade.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.FlushOptions;
import org.rocksdb.HyperClockCache;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteOptions;

/**
 * An open RocksDB database with its options and column families: the one owner of all that is
 * native. The caller sees to it that nothing is in use when a map is dropped or this is closed.
 */
final class Rocks implements AutoCloseable {
  private static final String MAP_PREFIX = "table-";
  private static final long BLOCK_CACHE_BYTES = 128 << 20;
  private static final long MEMTABLE_BYTES = 64 << 20;

  private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
  private final Map<Integer, ColumnFamilyHandle> maps = new ConcurrentHashMap<>();
  private final DBOptions databaseOptions = own(new DBOptions());
  private final ColumnFamilyOptions mapOptions = own(new ColumnFamilyOptions());
  private final WriteOptions writeOptions = own(new WriteOptions());
  private final ReadOptions readOptions = own(new ReadOptions());
  private @Nullable RocksDB db;

  private Rocks(boolean create) {
    databaseOptions
        .setCreateIfMissing(create)
        .setDbWriteBufferSize(3 * MEMTABLE_BYTES)
        .setMaxTotalWalSize(4 * MEMTABLE_BYTES)
        .setAllowFAllocate(false)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setKeepLogFileNum(2)
        .setStatsDumpPeriodSec(0)
        .setStatsPersistPeriodSec(0);
    mapOptions
        .setWriteBufferSize(MEMTABLE_BYTES)

        // Every read merges all the files of level 0.
        .setLevel0FileNumCompactionTrigger(2)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setTableFormatConfig(
            new BlockBasedTableConfig()
                .setBlockCache(own(new HyperClockCache(BLOCK_CACHE_BYTES, 0, -1, false)))
                .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash)
                .setBlockRestartInterval(8)
                .setFilterPolicy(own(new BloomFilter(10))));
  }

  /** Opens the database, and refuses one that has lost acknowledged writes. */
  static Rocks open(StoreDirectory directory, EngineProvider.Settings settings) {
    // Were CURRENT lost, RocksDB would start afresh and delete the files that it did not know.
    Rocks rocks = new Rocks(/* create= */ !directory.hasData(".sst") && !directory.hasData(".log"));
    try {
      rocks.recover(directory, settings.salvage());
      return rocks;
    } catch (RocksDBException | IOException e) {
      rocks.close();
      throw directory.failure(e);
    } catch (RuntimeException e) {
      rocks.close();
      throw e;
    }
  }

  private void recover(StoreDirectory directory, boolean salvage)
      throws RocksDBException, IOException {
    String path = directory.path().toString();
    List<byte[]> names = RocksDB.listColumnFamilies(own(newOptions()), path);
    List<ColumnFamilyDescriptor> descriptors =
        (names.isEmpty() ? List.of(RocksDB.DEFAULT_COLUMN_FAMILY) : names)
            .stream().map(name -> new ColumnFamilyDescriptor(name, mapOptions)).toList();
    for (Path log : directory.files(".log")) {
      OptionalLong hole = LogHoles.find(log);
      if (hole.isPresent() && salvage) {
        LogHoles.expose(log, hole.getAsLong());
      } else if (hole.isPresent()) {
        throw directory.damagedLog(
            log.getFileName() + " has zeros at byte " + hole.getAsLong(), null);
      }
    }
    if (!salvage && directory.hasData(".log")) {
      rehearse(directory, descriptors);
    }
    // The default mode silently drops all that follows a damaged record, which is what salvage is.
    databaseOptions.setWalRecoveryMode(
        salvage
            ? WALRecoveryMode.PointInTimeRecovery
            : WALRecoveryMode.TolerateCorruptedTailRecords);
    List<ColumnFamilyHandle> handles = new ArrayList<>();
    db = RocksDB.open(databaseOptions, path, descriptors, handles);
    for (ColumnFamilyHandle handle : handles) {
      String name = new String(handle.getName(), UTF_8);
      maps.put(
          name.startsWith(MAP_PREFIX)
              ? Integer.parseInt(name.substring(MAP_PREFIX.length()))
              : Storage.META,
          handle);
    }
    if (salvage) {
      directory.acknowledge(db().getLatestSequenceNumber());
    }
    checkNothingLost(db(), directory);
  }

  /** Replays the log without writing, because a real recovery deletes it, whatever it found. */
  private void rehearse(StoreDirectory directory, List<ColumnFamilyDescriptor> descriptors)
      throws RocksDBException, IOException {
    String path = directory.path().toString();
    databaseOptions.setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords);
    try (RocksDB trial =
        RocksDB.openReadOnly(databaseOptions, path, descriptors, new ArrayList<>())) {
      checkNothingLost(trial, directory);
    } catch (RocksDBException e) {
      // RocksDB does not say which file is at fault. If a laxer replay works, it is the log.
      databaseOptions.setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery);
      RocksDB.openReadOnly(databaseOptions, path, descriptors, new ArrayList<>()).close();
      throw directory.damagedLog(String.valueOf(e.getMessage()), e);
    }
  }

  private static void checkNothingLost(RocksDB recovered, StoreDirectory directory)
      throws IOException {
    long missing = directory.acknowledged() - recovered.getLatestSequenceNumber();
    if (missing > 0) {
      throw directory.damagedLog("it ends before the last write that was acknowledged", null);
    }
  }

  private <T extends AbstractNativeReference> T own(T reference) {
    owned.push(reference);
    return reference;
  }

  RocksDB db() {
    return requireNonNull(db);
  }

  ReadOptions readOptions() {
    return readOptions;
  }

  WriteOptions writeOptions() {
    return writeOptions;
  }

  /** Returns the options with which files for this database are written. The caller closes them. */
  Options newOptions() {
    return new Options(databaseOptions, mapOptions);
  }

  ColumnFamilyHandle map(int number) {
    ColumnFamilyHandle handle = maps.get(number);
    if (handle == null) {
      throw Storage.dropped();
    }
    return handle;
  }

  Set<Integer> mapNumbers() {
    return ImmutableSet.copyOf(maps.keySet());
  }

  void createMaps(List<Integer> numbers) throws RocksDBException {
    List<byte[]> names =
        numbers.stream().map(number -> (MAP_PREFIX + number).getBytes(UTF_8)).toList();
    List<ColumnFamilyHandle> handles = db().createColumnFamilies(mapOptions, names);
    for (int i = 0; i < numbers.size(); i++) {
      maps.put(numbers.get(i), handles.get(i));
    }
  }

  void dropMap(int number) throws RocksDBException {
    db().dropColumnFamily(map(number));
    db().destroyColumnFamilyHandle(requireNonNull(maps.remove(number)));
  }

  /** Writes every memtable out, which leaves the commit log empty. */
  void flush() throws RocksDBException {
    try (FlushOptions options = new FlushOptions().setWaitForFlush(true).setAllowWriteStall(true)) {
      db().flush(options, List.copyOf(maps.values()));
    }
  }

  /** Compacts a range, or with null bounds everything. */
  void compact(int map, byte @Nullable [] from, byte @Nullable [] to) throws RocksDBException {
    // Unless it is forced, the last level is left alone, and with it the dead keys there.
    try (CompactRangeOptions options =
        new CompactRangeOptions()
            .setBottommostLevelCompaction(
                CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)) {
      db().compactRange(map(map), from, to, options);
    }
  }

  @Override
  public void close() {
    if (db != null) {
      db.close();
    }
    owned.forEach(AbstractNativeReference::close);
  }
}
