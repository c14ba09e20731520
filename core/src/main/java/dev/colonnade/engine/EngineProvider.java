package dev.colonnade.engine;

import dev.colonnade.errors.StoreUnavailableException;
import java.util.ServiceLoader;

/** Opens the engines of one kind. Providers are found with {@link ServiceLoader}. */
public interface EngineProvider {
  /**
   * How to open an engine.
   *
   * @param create whether to make the store if there is none
   * @param durable whether {@link Engine#sync} waits for the disk
   * @param salvage whether to open a store whose commit log is damaged, and lose all from there on
   */
  record Settings(boolean create, boolean durable, boolean salvage) {}

  /** Returns whether {@code location}, a directory or a URL, is of this provider's kind. */
  boolean accepts(String location);

  /**
   * Opens the engine at {@code location}.
   *
   * @throws StoreUnavailableException if there is no store there, or it cannot be used now
   */
  Engine open(String location, Settings settings);

  /**
   * Opens the store at {@code location} as it is now, only to be read, whoever else has it open.
   *
   * @throws StoreUnavailableException if this kind of engine has no snapshots, or there is no store
   */
  default Engine openSnapshot(String location) {
    throw new StoreUnavailableException(
        "only a store on disk has snapshots", "open the store itself, which processes can share");
  }

  /**
   * Makes a new store beside whatever is at {@code location}, which it leaves alone. Closing the
   * engine removes that store.
   *
   * @throws StoreUnavailableException if this kind of engine has no such stores, or the location
   *     cannot be used now
   */
  default Engine openTemporary(String location) {
    throw new StoreUnavailableException(
        "a temporary store is in memory or on a cluster, not in a directory",
        "give cassandra://host:port, or nothing");
  }

  /** Returns the provider on the class path that accepts {@code location}. */
  static EngineProvider of(String location) {
    for (EngineProvider provider : ServiceLoader.load(EngineProvider.class)) {
      if (provider.accepts(location)) {
        return provider;
      }
    }
    throw new StoreUnavailableException(
        "no engine on the class path opens '" + location.replaceFirst("(?s)(://).*", "$1…") + "'",
        "a store is a directory, for which a program needs dev.colonnade:colonnade-rocksdb, or"
            + " cassandra://host:port, for which it needs dev.colonnade:colonnade-cassandra");
  }
}
