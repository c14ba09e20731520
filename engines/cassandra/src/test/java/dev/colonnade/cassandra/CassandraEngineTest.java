package dev.colonnade.cassandra;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.EngineProvider;
import dev.colonnade.testkit.EngineContract;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

class CassandraEngineTest extends EngineContract {
  private final Map<Path, String> places = new HashMap<>();

  @Override
  protected Engine open(Path place) {
    return new CassandraProvider()
        .open(
            places.computeIfAbsent(place, unused -> LocalNode.shared().newPlace()),
            new EngineProvider.Settings(true, true, false));
  }

  @Override
  protected int seeds() {
    return 1;
  }

  @Override
  protected int steps(int usual) {
    return Boolean.getBoolean("colonnade.slow") ? usual : usual / 4;
  }

  @Override
  protected int concurrentUpdates() {
    return 120;
  }
}
