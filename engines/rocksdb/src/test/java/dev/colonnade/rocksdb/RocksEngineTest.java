package dev.colonnade.rocksdb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.colonnade.Batch;
import dev.colonnade.Column;
import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Slice;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.testkit.EngineContract;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksEngineTest extends EngineContract {
  /** With so little room, every large write goes through staged files. */
  @Override
  protected Engine open(Path place) {
    return new EmbeddedEngine(
        RocksProvider.openStorage(place, new EngineProvider.Settings(true, true, false)), 1500);
  }

  @Override
  protected int seeds() {
    return 2;
  }

  /** More dead keys than a scan passes before it starts again and asks for a sweep. */
  @Test
  void aReadBehindManyDeadKeysIsRightAndHasThemSwept(@TempDir Path place)
      throws InterruptedException {
    try (Store store = Store.open(place, Ddl.schema("CREATE COLUMN FAMILY t (COLUMN (n int))"))) {
      Row row = store.family("t").row();
      Batch batch = store.batch();
      IntStream.range(0, 5000).forEach(n -> batch.on(row).put(ColumnKey.of(n)));
      batch.commit();
      row.delete(Slice.above(1).below(4998));
      List<ColumnKey> left =
          List.of(ColumnKey.of(0), ColumnKey.of(1), ColumnKey.of(4998), ColumnKey.of(4999));
      assertEquals(left, Lists.transform(row.first(9), Column::name));
      assertEquals(
          left,
          Lists.reverse(Lists.transform(row.read(Slice.all().reversed()).toList(), Column::name)));
      for (int waited = 0; store.stats().get(0).size().sstables() == 0; waited++) {
        assertTrue(waited < 3000, "nothing was swept");
        Thread.sleep(10);
      }
    }
  }
}
