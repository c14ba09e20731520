package dev.colonnade.cassandra;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;

/** A write to one table. It has its timestamp, so making it again, or late, does no harm. */
sealed interface Mutation {
  Table table();

  long timestamp();

  /** Returns the key, or the start of the keys, that it changes. */
  byte[] key();

  /** {@code isReclaimed} says whether the server may drop the cell once it has expired. */
  record Put(Table table, Cell cell, boolean isReclaimed) implements Mutation {
    @Override
    public long timestamp() {
      return cell.timestamp();
    }

    @Override
    public byte[] key() {
      return cell.key();
    }
  }

  /** {@code span} is within one partition. */
  record Delete(Table table, Span span, long timestamp) implements Mutation {
    @Override
    public byte[] key() {
      return span.start().prefix();
    }
  }
}
