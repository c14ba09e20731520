package dev.colonnade.cassandra;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Table;
import java.util.Collection;

/** The write of a cell; or, if its payload is empty, the delete of its key at its timestamp. */
record Change(Table table, Cell cell) {
  /** More than Cassandra adds to a cell when it measures a batch. */
  private static final int OVERHEAD = 48;

  static Change deleting(Table table, byte[] key, long timestamp) {
    return new Change(table, new Cell(key, timestamp, Cell.NEVER, new byte[0]));
  }

  static long bytesOf(Collection<Change> changes) {
    long bytes = 0;
    for (Change change : changes) {
      bytes += change.cell.key().length + change.cell.payload().length + OVERHEAD;
    }
    return bytes;
  }

  boolean deletes() {
    return cell.payload().length == 0;
  }

  /** Returns whichever of two changes of one key prevails. */
  static Change winner(Change a, Change b) {
    if (a.cell.timestamp() == b.cell.timestamp() && a.deletes() != b.deletes()) {
      return a.deletes() ? a : b;
    }
    return a.cell.supersedes(b.cell) ? a : b;
  }
}
