package dev.colonnade.internal.admin;

import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.codec.Layout;

/**
 * Gives back, at once, the space of all that is deleted or expired. The store stays in use
 * meanwhile.
 */
public final class Compaction {
  private Compaction() {}

  /** Compacts every family and view. */
  public static void run(Database database) {
    Engine engine = database.context().engine();
    for (Layout layout : database.catalog().allParts()) {
      database.reclaimer().reclaimAll(layout);
    }
    for (Table table : database.catalog().tables()) {
      Progress.stopIfInterrupted();
      engine.compact(table);
    }
  }
}
