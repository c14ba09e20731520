package dev.colonnade.rocksdb;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.testkit.EngineContract;
import java.nio.file.Path;

class RocksEngineTest extends EngineContract {
  /** With so little room, every large write goes through staged files. */
  @Override
  protected Engine open(Path place) {
    return new EmbeddedEngine(
        RocksProvider.openStorage(place, new EngineProvider.Settings(true, true, false)), 1500);
  }
}
