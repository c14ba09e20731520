package dev.colonnade.cassandra;

import com.google.common.collect.Streams;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a transaction has read without a lock, so that it can tell whether that still holds. Not
 * thread-safe.
 */
final class ReadSet {
  /** Beyond this many cells, locking is cheaper than reading them again. */
  private static final int MOST_CELLS = 1000;

  private record Read(Function<CellReader, List<Cell>> query, List<Cell> answer) {}

  private final Stripes stripes;
  private final List<Read> reads = new ArrayList<>();

  /**
   * For each stripe, the sequence that was known to be applied before the first read through it.
   */
  private final Map<Stripe.Id, Long> sequences = new HashMap<>();

  private int cells;

  ReadSet(Stripes stripes) {
    this.stripes = stripes;
  }

  /** Comes before a read through these stripes. */
  void expect(List<Stripe.Id> ids) {
    ids.forEach(id -> sequences.computeIfAbsent(id, stripes::sequenceOf));
  }

  void add(Function<CellReader, List<Cell>> query, List<Cell> answer) {
    reads.add(new Read(query, answer));
    cells += Math.max(1, answer.size());
  }

  int size() {
    return reads.size();
  }

  boolean isTooLarge() {
    return cells > MOST_CELLS;
  }

  /** Returns whether each read would give the same now. {@code hold} has all their stripes. */
  boolean holds(Hold hold, CellReader reader) {
    return sequences.entrySet().stream()
            .allMatch(each -> hold.sequenceFound(each.getKey()) == each.getValue())
        || reads.stream().allMatch(read -> areSame(read.answer, read.query.apply(reader)));
  }

  private static boolean areSame(List<Cell> some, List<Cell> others) {
    return some.size() == others.size()
        && Streams.zip(
                some.stream(),
                others.stream(),
                (a, b) -> Arrays.equals(a.key(), b.key()) && !a.supersedes(b) && !b.supersedes(a))
            .allMatch(same -> same);
  }
}
