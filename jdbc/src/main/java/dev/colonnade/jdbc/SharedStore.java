package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNull;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.schema.Schema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A store that connections share. It is closed with the last of them; but one in memory stays for
 * as long as the JVM, or a pool that let go of its idle connections would lose the data.
 * Thread-safe.
 */
final class SharedStore {
  private static final Map<String, SharedStore> ALL = new ConcurrentHashMap<>();

  private final String location;
  private @Nullable Store store;
  private int users;

  private SharedStore(String location) {
    this.location = location;
  }

  /** Opens the store if need be, and makes it if there is none. */
  static SharedStore acquire(String location) {
    SharedStore shared = ALL.computeIfAbsent(location, SharedStore::new);
    shared.addUser();
    return shared;
  }

  private synchronized void addUser() {
    if (store == null) {
      store =
          isInMemory()
              ? Store.inMemory(Schema.empty())
              : Store.open(location, Schema.empty(), StoreOptions.defaults());
    }
    users++;
  }

  private boolean isInMemory() {
    return location.startsWith(JdbcAddress.MEMORY);
  }

  synchronized Store store() {
    return requireNonNull(store);
  }

  synchronized void release() {
    if (--users == 0 && !isInMemory()) {
      Store last = store();
      store = null;
      last.close();
    }
  }
}
