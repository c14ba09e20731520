package dev.colonnade.internal.sort;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs by a tournament tree, in which a record takes one comparison at each height:
 * half as many as in a heap.
 */
final class MergedRuns extends AbstractIterator<EncodedRecord> {
  private final List<Iterator<EncodedRecord>> runs;

  /** The next record of each run, or null at its end. */
  private final @Nullable EncodedRecord[] heads;

  /** The run that wins at each node. Node n is over 2n and 2n + 1, and the leaves come last. */
  private final int[] winners;

  /** There is at least one run. */
  MergedRuns(List<Iterator<EncodedRecord>> runs) {
    this.runs = runs;
    this.heads = new EncodedRecord[runs.size()];
    this.winners = new int[2 * runs.size()];
    for (int run = 0; run < heads.length; run++) {
      winners[heads.length + run] = run;
      advance(run);
    }
    for (int node = heads.length - 1; node > 0; node--) {
      play(node);
    }
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    int run = winners[1];
    EncodedRecord least = heads[run];
    if (least == null) {
      return endOfData();
    }
    advance(run);
    for (int node = (heads.length + run) / 2; node > 0; node /= 2) {
      play(node);
    }
    return least;
  }

  private void advance(int run) {
    heads[run] = runs.get(run).hasNext() ? runs.get(run).next() : null;
  }

  private void play(int node) {
    EncodedRecord left = heads[winners[2 * node]];
    EncodedRecord right = heads[winners[2 * node + 1]];
    boolean leftWins = right == null || (left != null && EncodedRecord.compare(left, right) <= 0);
    winners[node] = winners[leftWins ? 2 * node : 2 * node + 1];
  }
}
