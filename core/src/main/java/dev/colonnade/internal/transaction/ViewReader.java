package dev.colonnade.internal.transaction;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.schema.QualifiedName;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads families in {@code cells}, and each view where {@code sourceOf} says, as it is asked. */
record ViewReader(CellReader cells, Function<QualifiedName, CellReader> sourceOf)
    implements CellReader {
  private CellReader holderOf(Table table) {
    return table.derived() ? sourceOf.apply(table.schema().name()) : cells;
  }

  @Override
  public @Nullable Cell get(Table table, byte[] key) {
    return holderOf(table).get(table, key);
  }

  @Override
  public Chunk read(Table table, Span span, boolean reversed, int limit) {
    return holderOf(table).read(table, span, reversed, limit);
  }
}
