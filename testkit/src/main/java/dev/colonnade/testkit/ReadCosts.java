package dev.colonnade.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.colonnade.Batch;
import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Engine;
import dev.colonnade.query.Session;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.testkit.internal.CellCounter;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.function.Supplier;

/** Counts the cells that reads take from an engine. */
final class ReadCosts {
  private static final int ROW_LENGTH = 1000;

  private final CellCounter cells = new CellCounter();

  private ReadCosts() {}

  static void check(Engine engine) {
    ReadCosts costs = new ReadCosts();
    Schema schema =
        Ddl.schema(
            """
            CREATE COLUMN FAMILY scores (KEY (game int), COLUMN (player int), VALUE (score int));
            CREATE VIEW board FROM scores (KEY (game), COLUMN (score DESC, player));
            """);
    try (Store store = Store.on(costs.cells.around(engine), StoreOptions.defaults())) {
      store.apply(schema, Migration.Removal.KEEP);
      Batch batch = store.batch();
      for (int i = 0; i < 2 * ROW_LENGTH; i++) {
        batch
            .on(store.family("scores").row(i % 2))
            .put(ColumnKey.of(i), Tuple.of(i * 7919 % 10_007));
      }
      batch.commit();
      Row board = store.family("board").row(1);
      Session session = Session.on(store);
      String select = "SELECT rank(), player FROM scores WHERE game = 1 ";
      costs.expect(10, 10, () -> board.first(10));
      costs.expect(10, 10, () -> board.last(10));
      costs.cells.take();
      store.family("scores").row(1).put(ColumnKey.of(-1), Tuple.of(5000));
      assertEquals(5, board.first(5).size());
      assertEquals(
          engine.isShared() ? 5 : 0,
          costs.cells.take(),
          "the cache must outlast a change far from the head of a row, and be off if processes"
              + " share the engine");
      costs.expect(10, 11, () -> board.top(10));
      costs.expect(10, 11, () -> board.read(Slice.all().below(5000)).page(10).items());
      costs.expect(10, 10, () -> session.query(select + "ORDER BY score DESC LIMIT 10").toList());
      costs.expect(
          10, 11, () -> session.query(select + "ORDER BY score LIMIT 10 WITH TIES").toList());
      costs.expect(20, 20, () -> session.query("SELECT * FROM board PER ROW LIMIT 10").toList());
      costs.expect(
          20,
          22,
          () -> session.query("SELECT * FROM board ORDER BY score PER ROW LIMIT 10").toList());
    }
  }

  private void expect(int results, int mostCells, Supplier<List<?>> read) {
    cells.take();
    assertEquals(results, read.get().size());
    long taken = cells.take();
    assertTrue(
        taken >= results && taken <= mostCells, results + " results took " + taken + " cells");
  }
}
