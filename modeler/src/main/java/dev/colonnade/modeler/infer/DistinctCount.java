package dev.colonnade.modeler.infer;

import static java.util.Objects.requireNonNull;

import java.util.TreeSet;

/**
 * Estimates the number of distinct hashes from the k smallest (a KMV sketch). Up to k it is exact.
 */
final class DistinctCount {
  private static final int KEPT = 1024;

  private final TreeSet<Long> smallest = new TreeSet<>();
  private long bound = Long.MAX_VALUE;

  void add(long hash) {
    long positive = hash >>> 1;
    if (positive < bound && smallest.add(positive) && smallest.size() > KEPT) {
      bound = requireNonNull(smallest.pollLast());
    }
  }

  /** Beyond {@link #KEPT} it is off by a few per cent. */
  double estimate() {
    return isExact() ? smallest.size() : KEPT * ((double) Long.MAX_VALUE / bound);
  }

  boolean isExact() {
    return bound == Long.MAX_VALUE;
  }
}
