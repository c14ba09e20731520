package dev.colonnade.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Bare RocksDB, as the floor: keys packed by hand, no timestamps, no types and no checks. */
final class RocksSubject implements Subject {
  static {
    RocksDB.loadLibrary();
  }

  private final LRUCache cache = new LRUCache((MEMORY_MIB - 64L) << 20);
  private final BloomFilter filter = new BloomFilter(10);
  private final Options options = new Options();
  private final WriteOptions writeOptions = new WriteOptions();
  private final RocksDB db;

  RocksSubject(Path directory, boolean durable) throws RocksDBException {
    options
        .setCreateIfMissing(true)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setTableFormatConfig(
            new BlockBasedTableConfig().setBlockCache(cache).setFilterPolicy(filter));
    writeOptions.setSync(durable);
    db = RocksDB.open(options, directory.toString());
  }

  private static byte[] keyOf(long game, long points, long player) {
    return ByteBuffer.allocate(24)
        .putLong(game)
        .putLong(Long.MAX_VALUE - points)
        .putLong(player)
        .array();
  }

  private static long fold(long sum, ByteBuffer key, byte[] value) {
    return Score.fold(
        sum, Long.MAX_VALUE - key.getLong(8), key.getLong(16), new String(value, UTF_8));
  }

  @Override
  public long topTen(long game) throws RocksDBException {
    long sum = 0;
    try (RocksIterator entries = db.newIterator()) {
      entries.seek(Longs.toByteArray(game));
      for (int i = 0; i < 10 && entries.isValid(); i++, entries.next()) {
        ByteBuffer key = ByteBuffer.wrap(entries.key());
        sum = key.getLong(0) == game ? fold(sum, key, entries.value()) : sum;
      }
      entries.status();
    }
    return sum;
  }

  @Override
  public long get(long game, long points, long player) throws RocksDBException {
    return Score.fold(0, points, player, new String(db.get(keyOf(game, points, player)), UTF_8));
  }

  @Override
  public long scan() throws RocksDBException {
    long sum = 0;
    try (RocksIterator entries = db.newIterator()) {
      for (entries.seekToFirst(); entries.isValid(); entries.next()) {
        ByteBuffer key = ByteBuffer.wrap(entries.key());
        sum = fold(sum, key, entries.value()) + key.getLong(0);
      }
      entries.status();
    }
    return sum;
  }

  @Override
  public void put(List<Score> scores) throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      for (Score score : scores) {
        batch.put(
            keyOf(score.game(), score.points(), score.player()), score.nick().getBytes(UTF_8));
      }
      db.write(writeOptions, batch);
    }
  }

  @Override
  public void close() throws IOException {
    try (cache;
        filter;
        options;
        writeOptions;
        db;
        FlushOptions flush = new FlushOptions()) {
      db.flush(flush);
    } catch (RocksDBException e) {
      throw new IOException(e);
    }
  }
}
