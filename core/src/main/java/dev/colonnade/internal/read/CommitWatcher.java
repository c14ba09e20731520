package dev.colonnade.internal.read;

import dev.colonnade.internal.codec.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hears of every commit that may change what a read gives. Calls come one commit at a time. */
public interface CommitWatcher {
  /** A cell that is written or removed. */
  @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
  record Change(Layout layout, byte[] key) {}

  /** Comes before the commit is visible, with its changes; or with null if anything may change. */
  void before(@Nullable List<Change> changes);

  /** Comes once the commit is visible, or has failed. */
  void after();
}
