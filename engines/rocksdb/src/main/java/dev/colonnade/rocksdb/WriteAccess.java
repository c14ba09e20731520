package dev.colonnade.rocksdb;

import java.io.IOException;
import java.nio.file.Path;
import org.rocksdb.RocksDBException;

/**
 * Lets writes through if the store can be written, also after its disk has been full. Thread-safe.
 *
 * <p>Once a write of its own has failed, RocksDB refuses all others: for good after a quota, and
 * else until a poll finds 64 MiB free. Java has no call to resume it, so it is opened anew.
 */
final class WriteAccess {
  /** About what RocksDB writes for each map when it opens. */
  private static final long OPTIONS_BYTES = 8 << 10;

  private final Rocks rocks;
  private final Guard guard;
  private final Reads reads;
  private final CommitLog log;
  private final Staging staging;
  private final StoreDirectory directory;
  private volatile boolean stalled;
  private volatile boolean used;

  WriteAccess(
      Rocks rocks,
      Guard guard,
      Reads reads,
      CommitLog log,
      Staging staging,
      StoreDirectory directory) {
    this.rocks = rocks;
    this.guard = guard;
    this.reads = reads;
    this.log = log;
    this.staging = staging;
    this.directory = directory;
    this.stalled = !rocks.isWritable();
  }

  /** Throws if the store is read-only. */
  void check() {
    if (directory.isCheckpoint()) {
      throw directory.failures().snapshotIsReadOnly();
    } else if (!directory.isWritable()) {
      throw directory.failures().readOnly();
    }
  }

  /** Returns whether the last write failed for want of room. */
  boolean isStalled() {
    return stalled;
  }

  /** Returns whether anything has been written, or may have been. */
  boolean wasUsed() {
    return used;
  }

  /** Runs {@code write}, which must do no harm if it is run again. Not for a guarded step. */
  void write(Runnable write) {
    check();
    used = true;
    if (!stalled) {
      try {
        write.run();
        return;
      } catch (Failures.DiskFull e) {
        // It may be old news: the failure of a flush in the background, before room was made.
        stalled = true;
      }
    }
    resume();
    try {
      write.run();
    } catch (Failures.DiskFull e) {
      stalled = true;
      throw e;
    }
  }

  private synchronized void resume() {
    if (stalled) {
      // Reopening ends the snapshots, so it is not tried in vain.
      guard.shared(this::checkRoom);
      guard.exclusive(this::reopen);
      if (!guard.get(rocks::isWritable)) {
        throw noRoom(new IOException("no space left to write the commit log out"));
      }
      stalled = false;
    }
  }

  private void checkRoom() throws IOException {
    try {
      Disk.checkRoom(staging.newPath("room", ".tmp"), mebibytesNeeded());
    } catch (IOException e) {
      if (Failures.isDiskFull(e)) {
        throw noRoom(e);
      }
      throw e;
    }
  }

  private Failures.DiskFull noRoom(IOException cause) {
    return directory
        .failures()
        .diskFull("make room for " + mebibytesNeeded() + " MiB or more", cause);
  }

  /** If opening has failed for want of room before, it may have to write the whole log out. */
  private int mebibytesNeeded() {
    long bytes = rocks.maps().numbers().size() * OPTIONS_BYTES;
    if (!rocks.isWritable()) {
      for (Path file : directory.files(".log")) {
        bytes += file.toFile().length();
      }
    }
    return (int) (bytes >> 20) + 1;
  }

  private void reopen() throws IOException {
    reads.close();
    try {
      rocks.reopen();
    } catch (RocksDBException | IOException | RuntimeException e) {
      throw guard.refuseFromNowOn(directory.failures().notReopened(e));
    }
    log.markSynced();
  }
}
