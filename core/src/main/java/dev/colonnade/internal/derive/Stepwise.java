package dev.colonnade.internal.derive;

import dev.colonnade.engine.Step;
import dev.colonnade.internal.codec.StoredRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A derivation that can also be kept in {@linkplain Step steps}, each a transaction of its own,
 * while others write to its sources.
 *
 * <p>The law: once every step that was left has been taken, in any order and any number of times,
 * its tables hold what {@link #rebuild} would put into empty ones. Each of their cells is written
 * only by steps that have entered one and the same key.
 */
public interface Stepwise extends Derivation {
  /** Returns whether a shared engine keeps it in steps. If not, it only fills it so. */
  default boolean followsCommit() {
    return true;
  }

  /** Returns whether it has anything to {@link #begin} with. */
  default boolean hasFirstStep() {
    return false;
  }

  /** Does in place of {@link #begin}. */
  default void leaveFirstStep(Output out) {}

  /** Does in place of {@link #apply}: leaves a step for each key that a change may outdate. */
  void leaveSteps(@Nullable StoredRecord before, @Nullable StoredRecord after, Output out);

  /**
   * Brings some items of a key up to date, from the sources as they are once it has entered that.
   */
  void take(byte[] key, List<byte[]> items, Output out);
}
