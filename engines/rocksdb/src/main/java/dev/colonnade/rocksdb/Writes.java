package dev.colonnade.rocksdb;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Maps;
import dev.colonnade.engine.embedded.Background;
import dev.colonnade.engine.embedded.Storage;
import dev.colonnade.errors.ColonnadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;

/** Makes writes, through the commit log or through staged files, and owns what they have staged. */
final class Writes implements AutoCloseable {
  /** Reads must merge every file of level 0, and ingested files that overlap all land there. */
  private static final int MOST_OVERLAPPING_FILES = 4;

  private final Rocks rocks;
  private final Guard guard;
  private final Reads reads;
  private final CommitLog log;
  private final Staging staging;
  private final WriteAccess access;
  private final Set<OpenWrite> withFiles = ConcurrentHashMap.newKeySet();

  Writes(
      Rocks rocks, Guard guard, Reads reads, CommitLog log, Staging staging, WriteAccess access) {
    this.rocks = rocks;
    this.guard = guard;
    this.reads = reads;
    this.log = log;
    this.staging = staging;
    this.access = access;
  }

  Storage.Write begin() {
    return new OpenWrite();
  }

  /** Discards what has been staged for maps that were dropped. For an exclusive step. */
  void forget(Set<Integer> maps) {
    withFiles.forEach(write -> write.forget(maps));
  }

  /** Discards all that is staged, while the directory is still ours. For an exclusive step. */
  @Override
  public void close() {
    List.copyOf(withFiles).forEach(OpenWrite::discard);
  }

  private void tidy(int map) {
    try {
      guard.lengthy(
          () -> {
            String files = rocks.db().getProperty(rocks.map(map), "rocksdb.num-files-at-level0");
            if (Integer.parseInt(files) > MOST_OVERLAPPING_FILES) {
              rocks.db().compactRange(rocks.map(map));
            }
          });
    } catch (ColonnadeException e) {
      // The write has been made and must not be reported as failed. The next one meets the cause.
    }
  }

  private final class OpenWrite implements Storage.Write {
    private final List<StagedFile> files = new ArrayList<>();
    private volatile @Nullable StagedIndex index;

    /**
     * Writes the files of the last changes, while the caller makes the next. One that fails stays.
     */
    private @Nullable Background<?> writing;

    private boolean closed;

    @Override
    public byte @Nullable [] get(int map, byte[] key) {
      catchUp();
      StagedIndex staged = index;
      if (staged == null) {
        return reads.get(map, key);
      }
      return guard.get(() -> Optional.ofNullable(staged.get(map, key))).orElse(null);
    }

    @Override
    public void scan(int map, byte[] from, byte[] to, boolean reversed, Visitor visitor) {
      catchUp();
      StagedIndex staged = index;
      if (staged == null) {
        reads.scan(map, from, to, reversed, visitor);
      } else {
        guard.shared(() -> staged.scan(map, from, to, reversed, visitor));
      }
    }

    @Override
    public void stage(Map<Integer, ? extends Map<byte[], byte[]>> changes) {
      catchUp();
      access.check();
      if (!guard.get(() -> changes.keySet().stream().allMatch(rocks.maps()::has))) {
        throw Storage.dropped();
      }
      writing = Background.start(() -> guard.get(() -> writeFiles(changes)));
    }

    /** A map may have been dropped since its changes were given. */
    private List<StagedFile> writeFiles(Map<Integer, ? extends Map<byte[], byte[]>> changes)
        throws RocksDBException {
      List<StagedFile> written = staging.write(Maps.filterKeys(changes, rocks.maps()::has));
      written.forEach(this::add);
      return written;
    }

    private void add(StagedFile file) {
      StagedIndex staged = index;
      if (staged == null) {
        staged =
            new StagedIndex(reads, staging.newPath("index", ""), rocks.options(), guard.failures());
        index = staged;
        withFiles.add(this);
      }
      staged.add(file);
      files.add(file);
    }

    @Override
    public void commit(Map<Integer, ? extends Map<byte[], byte[]>> changes) {
      catchUp();
      if (index == null) {
        access.write(() -> guard.shared(() -> reads.superseding(() -> log.commit(changes))));
        return;
      }
      stage(changes);
      catchUp();
      Set<Integer> maps =
          guard.get(() -> files.stream().map(StagedFile::map).collect(toImmutableSet()));
      access.write(() -> guard.shared(() -> staging.prepare(files)));
      guard.exclusive(() -> reads.superseding(this::commitOrGiveUp));
      guard.unlessClosed(this::discard);
      maps.forEach(Writes.this::tidy);
    }

    private void commitOrGiveUp() {
      try {
        staging.commit();
      } catch (IOException | RocksDBException e) {
        // The files are now for the next opening to ingest or to clear.
        files.clear();
        // Some maps may have the write and others not, so nobody may read until it is finished.
        throw guard.refuseFromNowOn(guard.failures().unfinished(e));
      }
    }

    void forget(Set<Integer> maps) {
      files.stream().filter(file -> maps.contains(file.map())).forEach(StagedFile::delete);
      files.removeIf(file -> maps.contains(file.map()));
      StagedIndex staged = index;
      if (staged != null) {
        maps.forEach(staged::forget);
      }
    }

    /** Waits for what is being staged, and throws if that failed. Not for use under the guard. */
    private void catchUp() {
      checkState(!closed, "the write is closed");
      if (writing != null) {
        writing.result();
        writing = null;
      }
    }

    @Override
    public void close() {
      closed = true;
      if (writing != null) {
        writing.await();
      }
      if (index != null) {
        guard.unlessClosed(this::discard);
      }
    }

    void discard() {
      StagedIndex staged = index;
      if (staged != null) {
        staged.close();
        files.forEach(StagedFile::delete);
        files.clear();
        index = null;
        withFiles.remove(this);
      }
    }
  }
}
