package dev.colonnade.internal.load;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One record for each key of a sorted run, with a count of those that this loses. */
public final class DistinctRecords extends AbstractIterator<EncodedRecord> {
  /** Two records with one key. */
  public record Collision(EncodedRecord first, EncodedRecord second) {
    /** Names the two by their origins, each of which is a {@code unit}, and gives their key. */
    public String describe(Layout layout, String unit) {
      return unit
          + "s "
          + first.origin()
          + " and "
          + second.origin()
          + " have the same key and name "
          + layout.describe(first.toRecord(layout).identity());
    }
  }

  private final PeekingIterator<EncodedRecord> sorted;
  private final boolean keepLast;
  private final Consumer<Collision> watcher;
  private long total;
  private long lost;
  private @Nullable Collision earliest;

  /** Of the records that share a key, the first is kept, or the last. */
  public DistinctRecords(Iterator<EncodedRecord> sorted, boolean keepLast) {
    this(sorted, keepLast, collision -> {});
  }

  /** Keeps one record for each key; {@code watcher} hears of each that repeats a key. */
  public DistinctRecords(
      Iterator<EncodedRecord> sorted, boolean keepLast, Consumer<Collision> watcher) {
    this.watcher = watcher;
    this.sorted = Iterators.peekingIterator(sorted);
    this.keepLast = keepLast;
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    if (!sorted.hasNext()) {
      return endOfData();
    }
    EncodedRecord first = sorted.next();
    EncodedRecord last = first;
    total++;
    while (sorted.hasNext() && Arrays.equals(sorted.peek().key(), first.key())) {
      last = sorted.next();
      total++;
      lost++;
      Collision collision = new Collision(first, last);
      watcher.accept(collision);
      if (earliest == null || last.origin() < earliest.second().origin()) {
        earliest = collision;
      }
    }
    return keepLast ? last : first;
  }

  /** Returns how many records have been read so far. */
  public long total() {
    return total;
  }

  /** Returns how many of those were not kept. */
  public long lost() {
    return lost;
  }

  /** Returns the collision so far that a reader of the input would have met first, or null. */
  public @Nullable Collision earliestCollision() {
    return earliest;
  }
}
