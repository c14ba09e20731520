package dev.colonnade.internal.transaction;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A store in terms of flat records. In the database itself each write is a transaction of its own,
 * and returns once it is durable. In an open transaction it is a part of that, and its failure
 * rolls back the whole.
 */
public interface RecordStore extends RecordSource {
  /** Returns the catalog. Another process may have changed it a moment ago. */
  Catalog catalog();

  /** As {@link #catalog}, but never out of date. A transaction's catalog never is. */
  default Catalog presentCatalog() {
    return catalog();
  }

  /** Fixes the present moment for reading any table. The caller closes the reader. */
  default RecordReader read() {
    return read(List.copyOf(catalog().layouts()));
  }

  /**
   * Runs {@code work}, and returns its result. On a cluster earlier runs may be abandoned, with no
   * effect on the store.
   */
  @CanIgnoreReturnValue
  <T extends @Nullable Object> T write(Function<RecordWriter, T> work);

  /**
   * Runs {@code work}, which may {@linkplain WriteTransaction#alter change the schema}, while
   * nothing else writes.
   */
  @CanIgnoreReturnValue
  <T extends @Nullable Object> T exclusively(Function<WriteTransaction, T> work);

  /** Returns what all transactions on the store share. */
  StoreContext context();
}
