package dev.colonnade.rocksdb;

import dev.colonnade.engine.embedded.StorageReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/** Runs scans, on scanners that it keeps between them. Thread-safe. */
final class Scanners implements AutoCloseable {
  private static final int BOUND_BYTES = 512;
  private static final int MOST_IDLE = 32;
  private static final long DEAD_KEY_LIMIT = 1000;

  /**
   * A shorter run of dead keys is worth a sweep only where reads far outnumber writes, so it is
   * looked for only there.
   */
  private static final long SHORT_RUN = 16;

  private static final int SCANS_A_PROBE = 4096;
  private static final int SCANS_A_COMMIT = 64;

  private final Rocks rocks;
  private final List<Scanner> idle = new ArrayList<>();
  private int surplusOfScans;

  Scanners(Rocks rocks) {
    this.rocks = rocks;
  }

  /** Scans. If that met a long run of dead keys, returns the keys that it passed, else null. */
  @Nullable KeyRange scan(
      Scanner.Sight sight,
      org.rocksdb.@Nullable Snapshot snapshot,
      byte[] from,
      byte[] to,
      boolean reversed,
      StorageReader.Visitor visitor)
      throws RocksDBException {
    if (from.length > BOUND_BYTES || to.length > BOUND_BYTES) {
      scanPatiently(sight, snapshot, from, to, reversed, visitor);
      return null;
    }
    Scanner scanner = borrow(sight);
    try {
      scanner.aim(sight, rocks, snapshot);
      if (scanner.scan(from, to, reversed, visitor)) {
        return null;
      }
    } finally {
      giveBack(scanner);
    }
    // A second iterator may show a later commit, so the read starts again, to see one moment.
    visitor.restart();
    StopFinder finder = new StopFinder(visitor, reversed ? from : to);
    scanPatiently(sight, snapshot, from, to, reversed, finder);
    return reversed ? new KeyRange(finder.stop, to) : new KeyRange(from, finder.stop);
  }

  /** Notes the key at which a visitor stops, if it does so before the end. */
  private static final class StopFinder implements StorageReader.Visitor {
    private final StorageReader.Visitor visitor;
    private byte[] stop;

    StopFinder(StorageReader.Visitor visitor, byte[] end) {
      this.visitor = visitor;
      this.stop = end;
    }

    @Override
    public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
      boolean going = visitor.visit(key, keyLength, value, valueLength);
      if (!going) {
        stop = Arrays.copyOf(key, keyLength);
      }
      return going;
    }

    @Override
    public void restart() {
      visitor.restart();
    }
  }

  private void scanPatiently(
      Scanner.Sight sight,
      org.rocksdb.@Nullable Snapshot snapshot,
      byte[] from,
      byte[] to,
      boolean reversed,
      StorageReader.Visitor visitor)
      throws RocksDBException {
    try (Scanner scanner = new Scanner(Math.max(from.length, to.length), /* deadKeyLimit= */ 0)) {
      scanner.aim(sight, rocks, snapshot);
      scanner.scan(from, to, reversed, visitor);
    }
  }

  private synchronized Scanner borrow(Scanner.Sight sight) {
    if (++surplusOfScans == SCANS_A_PROBE) {
      surplusOfScans = 0;
      return new Scanner(BOUND_BYTES, SHORT_RUN);
    }
    int chosen = -1;
    for (int i = idle.size() - 1; i >= 0; i--) {
      if (idle.get(i).shows(sight)) {
        return idle.remove(i);
      }
      chosen = idle.get(i).isBlank() ? i : chosen;
    }
    return chosen >= 0 ? idle.remove(chosen) : new Scanner(BOUND_BYTES, DEAD_KEY_LIMIT);
  }

  private synchronized void giveBack(Scanner scanner) {
    if (scanner.deadKeyLimit() == SHORT_RUN) {
      scanner.close();
      return;
    } else if (idle.size() == MOST_IDLE) {
      idle.remove(0).close();
    }
    idle.add(scanner);
  }

  /**
   * Closes the idle iterators, or those of one moment, so that they hold on to nothing that is old.
   */
  synchronized void blank(@Nullable Object moment) {
    surplusOfScans = moment == null ? Math.max(0, surplusOfScans - SCANS_A_COMMIT) : surplusOfScans;
    for (Scanner scanner : idle) {
      if (moment == null || scanner.isAt(moment)) {
        scanner.blank();
      }
    }
  }

  @Override
  public synchronized void close() {
    idle.forEach(Scanner::close);
    idle.clear();
  }
}
