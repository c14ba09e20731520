package dev.colonnade.testkit;

import com.google.common.reflect.Reflection;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.engine.embedded.MemoryStorage;
import dev.colonnade.engine.embedded.Storage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

class MemoryEngineTest extends EngineContract {
  private final Map<Path, Storage> storages = new HashMap<>();

  /** The storage outlives its engines, so that it can be reopened; and every large write stages. */
  @Override
  protected Engine open(Path place) {
    Storage storage = storages.computeIfAbsent(place, unused -> new MemoryStorage());
    return new EmbeddedEngine(
        Reflection.newProxy(
            Storage.class,
            (proxy, method, arguments) ->
                method.getName().equals("close") ? null : method.invoke(storage, arguments)),
        300);
  }
}
