package dev.colonnade.cassandra;

import com.google.common.base.Suppliers;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Table;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks for many cells at once, before each is needed. Not thread-safe. */
final class Prefetch {
  private final Replicas.Reader reader;
  private final Map<Integer, Map<ByteBuffer, Supplier<Optional<Cell>>>> started = new HashMap<>();
  private final Map<Integer, Boolean> emptiness = new HashMap<>();

  Prefetch(Replicas.Reader reader) {
    this.reader = reader;
  }

  /** Forgets the table's earlier keys. Nobody else may write to it from now on. */
  void start(Table table, List<byte[]> keys) {
    if (keys.size() > 1
        && !emptiness.computeIfAbsent(table.id(), unused -> reader.isSurelyEmpty(table))) {
      Map<ByteBuffer, Supplier<Optional<Cell>>> answers = new HashMap<>();
      for (byte[] key : keys) {
        answers.computeIfAbsent(
            ByteBuffer.wrap(key), unused -> Suppliers.memoize(reader.startGet(table, key)::get));
      }
      started.put(table.id(), answers);
    }
  }

  @Nullable Cell get(Table table, byte[] key) {
    if (emptiness.getOrDefault(table.id(), false)) {
      return null;
    }
    Supplier<Optional<Cell>> early =
        started.getOrDefault(table.id(), Map.of()).get(ByteBuffer.wrap(key));
    return early != null ? early.get().orElse(null) : reader.get(table, key);
  }
}
