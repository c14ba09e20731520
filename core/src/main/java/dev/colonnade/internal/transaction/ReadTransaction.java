package dev.colonnade.internal.transaction;

import static com.google.common.base.Preconditions.checkState;

import dev.colonnade.engine.CellReader;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.Backlog;
import dev.colonnade.internal.read.RecordReader;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that only reads, on an engine whose snapshots are of one moment. It takes no lock,
 * and nothing expires while it lasts. The caller keeps writes from it.
 */
public final class ReadTransaction implements OpenTransaction, RecordStore {
  private final StoreContext context;
  private final Catalog catalog;
  private final RecordReader moment;
  private final Backlog.Latest backlogs = new Backlog.Latest();
  private boolean isOpen = true;

  private ReadTransaction(StoreContext context, Catalog catalog, RecordReader moment) {
    this.context = context;
    this.catalog = catalog;
    this.moment = moment;
  }

  /** Begins one that sees {@code store} as it is now. */
  public static ReadTransaction on(RecordStore store) {
    while (true) {
      Catalog catalog = store.presentCatalog();
      RecordReader moment = store.read();
      if (store.presentCatalog() == catalog) {
        return new ReadTransaction(store.context(), catalog, moment);
      }
      moment.close();
    }
  }

  @Override
  public RecordStore records() {
    return this;
  }

  @Override
  public StoreContext context() {
    return context;
  }

  @Override
  public Catalog catalog() {
    checkOpen();
    return catalog;
  }

  @Override
  public RecordReader read(List<Layout> tables) {
    checkOpen();
    return new RecordReader(this, moment.cells(), second());
  }

  @Override
  public RecordReader latest(List<Layout> tables) {
    return read(tables);
  }

  @Override
  public Backlog backlogOf(Layout view, CellReader cells) {
    return backlogs.of(view, cells);
  }

  @Override
  public long second() {
    return moment.second();
  }

  @Override
  public <T extends @Nullable Object> T write(Function<RecordWriter, T> work) {
    throw new UnsupportedOperationException();
  }

  @Override
  public <T extends @Nullable Object> T exclusively(Function<WriteTransaction, T> work) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isOpen() {
    return isOpen;
  }

  @Override
  public void checkOpen() {
    context.checkOpen();
    checkState(isOpen, "the transaction has ended");
  }

  @Override
  public void commit() {
    close();
  }

  @Override
  public void close() {
    isOpen = false;
    moment.close();
  }
}
