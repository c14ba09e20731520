package dev.colonnade.query;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.Backlog;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store, with more tables that are kept elsewhere. It caches nothing. */
final class Overlaid implements RecordSource {
  private final RecordSource store;
  private final Map<Integer, ? extends CellReader> others;

  /** {@code others} has those tables by their ids. */
  Overlaid(RecordSource store, Map<Integer, ? extends CellReader> others) {
    this.store = store;
    this.others = others;
  }

  private record Cells(CellReader own, Map<Integer, ? extends CellReader> others)
      implements CellReader {
    private CellReader of(Table table) {
      return requireNonNullElse(others.get(table.id()), own);
    }

    @Override
    public @Nullable Cell get(Table table, byte[] key) {
      return of(table).get(table, key);
    }

    @Override
    public Chunk read(Table table, Span span, boolean reversed, int limit) {
      return of(table).read(table, span, reversed, limit);
    }

    @Override
    public CellScan scan(Table table, CellScan.Request request) {
      return of(table).scan(table, request);
    }

    @Override
    public byte[] placeOf(Table table, byte[] key) {
      return of(table).placeOf(table, key);
    }

    @Override
    public Passed pass(Table table, Span span, boolean reversed, long most, long second) {
      return of(table).pass(table, span, reversed, most, second);
    }

    @Override
    public byte @Nullable [] note(Table table) {
      return of(table).note(table);
    }
  }

  private RecordReader over(RecordReader own) {
    return new RecordReader(
        this, new Cells(own.cells(), others), own.second(), runs -> own.close());
  }

  @Override
  public RecordReader read(List<Layout> tables) {
    return over(store.read(tables));
  }

  @Override
  public RecordReader latest(List<Layout> tables) {
    return over(store.latest(tables));
  }

  @Override
  public Backlog backlogOf(Layout view, CellReader cells) {
    return store.backlogOf(view, ((Cells) cells).own);
  }

  @Override
  public long second() {
    return store.second();
  }

  @Override
  public void checkOpen() {
    store.checkOpen();
  }
}
