package dev.colonnade.records;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One draft for each key of a sorted run, with a count of those that this loses. */
public final class DistinctDrafts extends AbstractIterator<Draft> {
  /** Two drafts with one key. */
  public record Collision(Draft first, Draft second) {}

  private final PeekingIterator<Draft> sorted;
  private final boolean keepLast;
  private long total;
  private long lost;
  private @Nullable Collision earliest;

  /** Of the drafts that share a key, the first is kept, or the last. */
  public DistinctDrafts(SortedDrafts sorted, boolean keepLast) {
    this.sorted = Iterators.peekingIterator(sorted);
    this.keepLast = keepLast;
  }

  @Override
  protected @Nullable Draft computeNext() {
    if (!sorted.hasNext()) {
      return endOfData();
    }
    Draft first = sorted.next();
    Draft last = first;
    total++;
    while (sorted.hasNext() && Arrays.equals(sorted.peek().key(), first.key())) {
      last = sorted.next();
      total++;
      lost++;
      if (earliest == null || last.origin() < earliest.second().origin()) {
        earliest = new Collision(first, last);
      }
    }
    return keepLast ? last : first;
  }

  /** Returns how many drafts have been read so far. */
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
