package dev.colonnade.query;

import com.google.common.math.LongMath;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.codec.StoredRecord;
import org.jspecify.annotations.Nullable;

/** Counts results against a LIMIT, which WITH TIES stretches over those that tie with the last. */
final class Quota {
  private final long limit;
  private final boolean withTies;
  private final int tieDepth;
  private long used;
  private byte @Nullable [] lastTie;

  Quota(Select.@Nullable Limit written, int tieDepth, Literals literals) {
    this.limit =
        written == null ? Long.MAX_VALUE : literals.readCount(written.count(), 0, "a limit");
    this.withTies = written != null && written.withTies();
    this.tieDepth = tieDepth;
  }

  /** Returns how many records will probably be read before this is used up. */
  long expected() {
    return LongMath.saturatedAdd(limit, withTies ? 1 : 0);
  }

  boolean isUnlimited() {
    return limit == Long.MAX_VALUE;
  }

  /** Returns whether nothing more can be admitted, so that there is no need to look. */
  boolean isSpent() {
    return used >= limit && lastTie == null;
  }

  boolean admits(StoredRecord next) {
    return used < limit || (lastTie != null && next.startsWith(lastTie));
  }

  void count(StoredRecord taken) {
    if (++used == limit && withTies) {
      lastTie = taken.groupPrefix(tieDepth);
    }
  }

  void reset() {
    used = 0;
    lastTie = null;
  }
}
