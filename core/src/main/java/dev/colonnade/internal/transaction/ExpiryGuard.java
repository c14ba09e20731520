package dev.colonnade.internal.transaction;

import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Locks;
import dev.colonnade.errors.StoreUnavailableException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.Backlog;
import dev.colonnade.internal.read.CommitWatcher;
import dev.colonnade.internal.read.HeadCache;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that no read of an embedded engine shows a view that holds an expired record. A read
 * that finds some due removes them first. It never waits to do so: while another thread writes, or
 * where the store cannot be written, it reads a {@link Draft} in which they are removed.
 * Thread-safe.
 */
public final class ExpiryGuard implements CommitWatcher {
  private final StoreContext context;
  private volatile @Nullable Draft draft;

  /** Odd during a commit. */
  private volatile long version;

  /** For the store of {@code context}, of whose commits it must hear. */
  public ExpiryGuard(StoreContext context) {
    this.context = context;
  }

  private boolean isBehind() {
    long due = context.due();
    return due != Long.MAX_VALUE && due <= context.second();
  }

  /** Returns what to read in place of the store, or null if that is up to date itself. */
  public @Nullable RecordSource standIn() {
    if (!isBehind()) {
      return null;
    }
    Draft known = draft;
    if (known != null && known.version == version && context.second() < known.due) {
      return known;
    }
    try (Locks.Lock lock = context.engine().locks().forUpkeep().orElse(null)) {
      if (lock != null) {
        catchUp();
        return null;
      }
    } catch (StoreUnavailableException cannotWrite) {
      // As on a full disk. If the trouble is another, the draft meets it too.
    }
    Draft made = new Draft(version);
    draft = made.version % 2 == 0 ? made : null;
    return made;
  }

  /**
   * Removes what is due, in a transaction of its own under this thread's lock. A crash may undo
   * that, to no harm.
   */
  public void catchUp() {
    if (isBehind()) {
      try (WriteTransaction transaction = new WriteTransaction(context)) {
        transaction.commit();
      }
    }
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Commits come one at a time.
  public void before(@Nullable List<Change> changes) {
    version++;
    draft = null;
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Commits come one at a time.
  public void after() {
    version++;
  }

  /**
   * One moment of the store, under changes that stay on the heap. It lasts as long as its readers.
   */
  private final class Draft implements RecordSource {
    final long version;
    final long due;
    private final CellReader cells;
    private final Backlog.Latest backlogs = new Backlog.Latest();

    Draft(long version) {
      Catalog catalog = context.catalogs().recent();
      Engine.Draft changes = context.engine().draft();
      RecordReader.closeAfter(this, changes::close);
      this.version = version;
      this.cells = changes;
      this.due = new WriteTransaction(context, catalog, changes).catchUpFromTheStart();
    }

    @Override
    public RecordReader read() {
      return latest();
    }

    @Override
    public RecordReader latest() {
      return new RecordReader(this, cells, second());
    }

    @Override
    public HeadCache heads() {
      return new HeadCache(this, 0);
    }

    @Override
    public Backlog backlogOf(Layout view, CellReader reader) {
      return backlogs.of(view, reader);
    }

    @Override
    public long second() {
      return Math.min(context.second(), due - 1);
    }

    @Override
    public void checkOpen() {
      context.checkOpen();
    }
  }
}
