package dev.colonnade.query;

import com.google.common.reflect.Reflection;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import java.util.concurrent.atomic.AtomicLong;

/** An engine in memory that counts what is asked of it. */
final class Watched {
  final AtomicLong openSnapshots = new AtomicLong();
  final AtomicLong cellsRead = new AtomicLong();
  final AtomicLong cellsWritten = new AtomicLong();
  final AtomicLong catalogsStored = new AtomicLong();
  final Store store;

  Watched(StoreOptions options) {
    store = Store.on(watching(Engine.class, EmbeddedEngine.inMemory()), options);
  }

  Watched() {
    this(StoreOptions.defaults());
  }

  private <T> T watching(Class<T> type, T delegate) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          Object result = method.invoke(delegate, arguments);
          if (result instanceof CellReader.Chunk chunk) {
            cellsRead.addAndGet(chunk.cells().size());
          } else if (type == Engine.class && result instanceof Engine.Snapshot snapshot) {
            openSnapshots.incrementAndGet();
            return watching(Engine.Snapshot.class, snapshot);
          } else if (method.getName().equals("sharedFor")) {
            return null;
          } else if (result instanceof Engine.Transaction transaction) {
            return watching(Engine.Transaction.class, transaction);
          } else if (type == Engine.Snapshot.class && method.getName().equals("close")) {
            openSnapshots.decrementAndGet();
          } else if (method.getName().equals("put") || method.getName().equals("remove")) {
            cellsWritten.incrementAndGet();
          } else if (method.getName().equals("putCatalog")) {
            catalogsStored.incrementAndGet();
          }
          return result;
        });
  }
}
