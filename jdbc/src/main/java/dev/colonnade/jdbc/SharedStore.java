package dev.colonnade.jdbc;

import static java.util.Objects.requireNonNull;

import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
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

  private final JdbcAddress address;
  private @Nullable Store store;
  private int users;

  private SharedStore(JdbcAddress address) {
    this.address = address;
  }

  /** Opens the store if need be, and makes it if there is none. A snapshot is always a new one. */
  static SharedStore acquire(JdbcAddress address) {
    SharedStore shared =
        address.isSnapshot()
            ? new SharedStore(address)
            : ALL.computeIfAbsent(address.location(), unused -> new SharedStore(address));
    shared.addUser();
    return shared;
  }

  private synchronized void addUser() {
    if (store == null) {
      store = open();
    }
    users++;
  }

  private Store open() {
    if (address.isSnapshot()) {
      return Store.openSnapshot(Path.of(address.location()));
    }
    return isInMemory()
        ? Store.inMemory(Schema.empty())
        : Store.open(address.location(), Schema.empty(), StoreOptions.defaults());
  }

  private boolean isInMemory() {
    return address.location().startsWith(JdbcAddress.MEMORY);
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
