package dev.colonnade.rocksdb;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WALRecoveryMode;

/** The ways to open a store's database. All but a salvage refuse one that has lost writes. */
record Recovery(StoreDirectory directory, RocksOptions options) {
  /** An open database, which owns the handles of its column families. */
  record Opened(RocksDB db, ColumnFamilies maps, boolean writable) {}

  /** RocksDB's default mode silently drops all that follows a damaged record. */
  private static final WALRecoveryMode STRICT = WALRecoveryMode.TolerateCorruptedTailRecords;

  private static final WALRecoveryMode UP_TO_DAMAGE = WALRecoveryMode.PointInTimeRecovery;

  /** Opens the database for writing, or only for reading if the disk is too full for that. */
  Opened open() throws RocksDBException, IOException {
    if (directory.hasData(".log")) {
      // A rehearsal, because a real recovery deletes the log, whatever it found.
      openReadOnly().db().close();
    }
    try (DBOptions database = databaseOptions(STRICT)) {
      return checked(openWritable(database));
    } catch (RocksDBException e) {
      if (!Failures.isDiskFull(e) || !directory.hasDatabase()) {
        throw e;
      }
      return openInLittleRoom();
    }
  }

  /** As {@link #open}, but keeps the commit log, which there may be no room to write out. */
  Opened openInLittleRoom() throws RocksDBException, IOException {
    // Later writes go to a new log, and must not be more durable than these.
    directory.syncLogs();
    try (DBOptions database = databaseOptions(STRICT).setAvoidFlushDuringRecovery(true)) {
      return checked(openWritable(database));
    } catch (RocksDBException e) {
      if (!Failures.isDiskFull(e)) {
        throw e;
      }
      return openReadOnly();
    }
  }

  /** Replays the commit log in memory, and changes no file. */
  Opened openReadOnly() throws RocksDBException, IOException {
    for (Path log : directory.files(".log")) {
      OptionalLong hole = LogHoles.find(log);
      if (hole.isPresent()) {
        throw directory
            .failures()
            .damagedLog(log.getFileName() + " has zeros at byte " + hole.getAsLong(), null);
      }
    }
    try {
      return checked(replay(STRICT));
    } catch (RocksDBException e) {
      // RocksDB does not say which file is at fault. If a laxer replay works, it is the log.
      replay(UP_TO_DAMAGE).db().close();
      throw directory.failures().damagedLog(directory.failures().reason(e), e);
    }
  }

  /** Opens the database as it was before the damage to its log, and gives up the rest for good. */
  Opened salvage() throws RocksDBException, IOException {
    for (Path log : directory.files(".log")) {
      OptionalLong hole = LogHoles.find(log);
      if (hole.isPresent()) {
        LogHoles.expose(log, hole.getAsLong());
      }
    }
    try (DBOptions database = databaseOptions(UP_TO_DAMAGE)) {
      Opened opened = openWritable(database);
      try {
        directory.acknowledge(opened.db().getLatestSequenceNumber());
      } catch (IOException e) {
        opened.db().close();
        throw e;
      }
      return checked(opened);
    }
  }

  private DBOptions databaseOptions(WALRecoveryMode mode) {
    return options.newDatabaseOptions().setWalRecoveryMode(mode);
  }

  private Opened openWritable(DBOptions database) throws RocksDBException {
    // Were CURRENT lost, RocksDB would start afresh and delete the files that it did not know.
    database.setCreateIfMissing(!directory.hasData(".sst") && !directory.hasData(".log"));
    List<ColumnFamilyHandle> handles = new ArrayList<>();
    RocksDB db = RocksDB.open(database, path(), descriptors(), handles);
    return new Opened(db, new ColumnFamilies(db, options.map(), handles), /* writable= */ true);
  }

  private Opened replay(WALRecoveryMode mode) throws RocksDBException {
    try (DBOptions database = databaseOptions(mode)) {
      List<ColumnFamilyHandle> handles = new ArrayList<>();
      RocksDB db = RocksDB.openReadOnly(database, path(), descriptors(), handles);
      return new Opened(db, new ColumnFamilies(db, options.map(), handles), /* writable= */ false);
    }
  }

  private String path() {
    return directory.nativePath().toString();
  }

  private List<ColumnFamilyDescriptor> descriptors() throws RocksDBException {
    try (Options all = options.newOptions()) {
      List<byte[]> names = RocksDB.listColumnFamilies(all, path());
      return (names.isEmpty() ? List.of(RocksDB.DEFAULT_COLUMN_FAMILY) : names)
          .stream().map(name -> new ColumnFamilyDescriptor(name, options.map())).toList();
    }
  }

  private Opened checked(Opened opened) throws IOException {
    try {
      if (directory.acknowledged() > opened.db().getLatestSequenceNumber()) {
        throw directory
            .failures()
            .damagedLog("it ends before the last write that was acknowledged", null);
      }
      return opened;
    } catch (IOException | RuntimeException e) {
      opened.db().close();
      throw e;
    }
  }
}
