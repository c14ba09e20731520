package dev.colonnade.internal.transaction;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.count.PendingCounts;
import dev.colonnade.internal.derive.Derivation;
import dev.colonnade.internal.read.CommitWatcher;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way from a transaction to its engine's cells. With each change of a record it runs the
 * family's derivations, and lists what it changed for the cache. Not thread-safe.
 */
public final class CellWriter {
  /** Beyond this many changes, listing them costs more than it saves. */
  private static final int MOST_CHANGES = 10_000;

  private final Engine.Transaction transaction;
  private final Supplier<Catalog> catalog;
  private final PendingCounts counts;
  private final List<CommitWatcher.Change> changes = new ArrayList<>();
  private final Multiset<QualifiedName> perishables = HashMultiset.create();
  private final Derivation.Output derived =
      new Derivation.Output() {
        @Override
        public void put(Layout target, Cell cell) {
          list(target, cell.key());
          transaction.put(target.table(), cell);
        }

        @Override
        public void remove(Layout target, byte[] key, long timestamp) {
          list(target, key);
          transaction.remove(target.table(), key, timestamp);
        }

        @Override
        public void count(Layout target, byte[] key, boolean added, long expiresAt) {
          counts.note(target, key, added, expiresAt, catalog.get().viewCount());
        }
      };

  CellWriter(Engine.Transaction transaction, Supplier<Catalog> catalog, PendingCounts counts) {
    this.counts = counts;
    this.transaction = transaction;
    this.catalog = catalog;
  }

  /** Returns the engine's transaction, for reads and for what is not a cell. */
  public Engine.Transaction transaction() {
    return transaction;
  }

  boolean hasDerivations(Layout family) {
    return !catalog.get().derivationsOf(family).isEmpty();
  }

  /**
   * {@code before} is what the family has under that key, expired or not. Without derivations it
   * may be left out.
   */
  void put(Layout family, @Nullable Cell before, Cell after) {
    if (after.expiresAt() != Cell.NEVER) {
      perishables.add(family.schema().name());
    }
    transaction.together(
        () -> {
          transaction.put(family.table(), after);
          changed(family, before, after, after.timestamp());
        });
  }

  /**
   * Removes the cells that a tombstone hides, and returns how many of them were live when it was
   * made.
   */
  long delete(Layout family, Tombstone tombstone) {
    perishables.add(family.schema().name());
    long[] live = {0};
    transaction.delete(
        family.table(),
        tombstone,
        cell -> {
          live[0] += cell.isLiveAt(tombstone.second()) ? 1 : 0;
          changed(family, cell, null, tombstone.timestamp());
        });
    return live[0];
  }

  /**
   * Removes a cell, of a family or a view, and leaves no tombstone. It cannot erase a later write,
   * so it needs no lock on its row.
   */
  public void purge(Layout layout, Cell cell) {
    transaction.together(
        () -> {
          transaction.remove(layout.table(), cell.key(), cell.timestamp());
          changed(layout, cell, null, cell.timestamp());
        });
  }

  void rebuild(Derivation derivation) {
    derivation.rebuild(transaction, derived);
  }

  private void changed(Layout layout, @Nullable Cell before, @Nullable Cell after, long timestamp) {
    list(layout, requireNonNullElse(after, before).key());
    List<Derivation> derivations = catalog.get().derivationsOf(layout);
    if (!derivations.isEmpty()) {
      StoredRecord was = before == null ? null : new StoredRecord(layout, before);
      StoredRecord is = after == null ? null : new StoredRecord(layout, after);
      for (Derivation derivation : derivations) {
        derivation.apply(was, is, timestamp, derived);
      }
    }
  }

  private void list(Layout layout, byte[] key) {
    if (changes.size() < MOST_CHANGES) {
      changes.add(new CommitWatcher.Change(layout, key));
    }
  }

  /** Returns the cells that were written or removed, or null if they were too many to list. */
  @Nullable List<CommitWatcher.Change> changes() {
    return changes.size() < MOST_CHANGES ? changes : null;
  }

  /** Returns each family once for each expiring cell and each tombstone that it was given. */
  Multiset<QualifiedName> perishables() {
    return perishables;
  }
}
