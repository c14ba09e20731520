package dev.colonnade.cassandra;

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
  private final Map<ByteBuffer, Supplier<Optional<Cell>>> started = new HashMap<>();
  private int table;
  private boolean isEmpty;

  Prefetch(Replicas.Reader reader) {
    this.reader = reader;
  }

  /** Nobody else may write to the table from now on. */
  void start(Table next, List<byte[]> keys) {
    if (next.id() != table) {
      table = next.id();
      isEmpty = reader.isSurelyEmpty(next);
    }
    started.clear();
    keys.forEach(
        key ->
            started.put(
                ByteBuffer.wrap(key), isEmpty ? Optional::empty : reader.startGet(next, key)));
  }

  @Nullable Cell get(Table wanted, byte[] key) {
    Supplier<Optional<Cell>> early =
        wanted.id() == table ? started.remove(ByteBuffer.wrap(key)) : null;
    return early != null ? early.get().orElse(null) : reader.get(wanted, key);
  }
}
