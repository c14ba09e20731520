package dev.colonnade;

import dev.colonnade.engine.EngineProvider;
import java.time.Clock;

/** How a store is opened. Immutable: each {@code with} method returns a new value. */
public final class StoreOptions {
  private static final StoreOptions DEFAULTS = new StoreOptions(Clock.systemUTC(), true, false);

  private final Clock clock;
  private final boolean durable;
  private final boolean salvage;

  private StoreOptions(Clock clock, boolean durable, boolean salvage) {
    this.clock = clock;
    this.durable = durable;
    this.salvage = salvage;
  }

  /** Returns the system's clock, and writes that are on disk when they return. */
  public static StoreOptions defaults() {
    return DEFAULTS;
  }

  /** Takes timestamps, expiry and {@code now()} from {@code newClock}, which a test can set. */
  public StoreOptions withClock(Clock newClock) {
    return new StoreOptions(newClock, durable, salvage);
  }

  /**
   * Lets a write return before it is on disk. It still survives the death of the process, but the
   * last writes may be lost if the machine loses power.
   */
  public StoreOptions withRelaxedDurability() {
    return new StoreOptions(clock, false, salvage);
  }

  /**
   * Opens a store whose commit log is damaged, as it was just before the damage. The writes from
   * there on are lost for good, so copy the directory first.
   */
  public StoreOptions withSalvage() {
    return new StoreOptions(clock, durable, true);
  }

  Clock clock() {
    return clock;
  }

  EngineProvider.Settings engineSettings(boolean create) {
    return new EngineProvider.Settings(create, durable, salvage);
  }
}
