package dev.colonnade;

import static com.google.common.base.Preconditions.checkArgument;

import dev.colonnade.engine.EngineProvider;
import java.time.Clock;

/** How a store is opened. Immutable: each {@code with} method returns a new value. */
public final class StoreOptions {
  private static final StoreOptions DEFAULTS =
      new StoreOptions(
          Clock.systemUTC(), true, false, Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8));

  private final Clock clock;
  private final boolean durable;
  private final boolean salvage;
  private final long cacheBytes;

  private StoreOptions(Clock clock, boolean durable, boolean salvage, long cacheBytes) {
    this.clock = clock;
    this.durable = durable;
    this.salvage = salvage;
    this.cacheBytes = cacheBytes;
  }

  /** Returns the system's clock, writes that are on disk when they return, and the usual cache. */
  public static StoreOptions defaults() {
    return DEFAULTS;
  }

  /** Takes timestamps, expiry and {@code now()} from {@code newClock}, which a test can set. */
  public StoreOptions withClock(Clock newClock) {
    return new StoreOptions(newClock, durable, salvage, cacheBytes);
  }

  /**
   * Lets a write return before it is on disk. It still survives the death of the process, but the
   * last writes may be lost if the machine loses power.
   */
  public StoreOptions withRelaxedDurability() {
    return new StoreOptions(clock, false, salvage, cacheBytes);
  }

  /**
   * Opens a store whose commit log is damaged, as it was just before the damage. The writes from
   * there on are lost for good, so copy the directory first.
   */
  public StoreOptions withSalvage() {
    return new StoreOptions(clock, durable, true, cacheBytes);
  }

  /**
   * Lets about this much of the heap hold the ends of rows that {@link Row#first} and {@link
   * Row#last} have read; 0 turns that off. The default is 64 MiB, or an eighth of the heap if that
   * is less. The cache never changes an answer, so a store on a cluster has none.
   */
  public StoreOptions withCacheBytes(long bytes) {
    checkArgument(bytes >= 0, "a size cannot be negative: %s", bytes);
    return new StoreOptions(clock, durable, salvage, bytes);
  }

  Clock clock() {
    return clock;
  }

  long cacheBytes() {
    return cacheBytes;
  }

  EngineProvider.Settings engineSettings(boolean create) {
    return new EngineProvider.Settings(create, durable, salvage);
  }
}
