package dev.colonnade.internal.derive;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.sort.ExternalSort;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/**
 * The work that derivations have put off until the end of a statement. It is sorted, so each group
 * or parent is visited once, and any amount of it fits the heap. Not thread-safe.
 */
public final class Agenda implements AutoCloseable {
  private final Supplier<Path> scratch;
  private final IdentityHashMap<Derivation, ExternalSort> work = new IdentityHashMap<>(4);

  /** If there is much, it waits in the directory that {@code scratch} gives. */
  public Agenda(Supplier<Path> scratch) {
    this.scratch = scratch;
  }

  /** See {@link Derivation.Output#defer}. */
  public void add(Derivation to, byte[] key, byte[] payload) {
    ExternalSort sort = work.get(to);
    if (sort == null) {
      sort = new ExternalSort(scratch, Math.max(1 << 19, ExternalSort.MEMORY / (1 + work.size())));
      work.put(to, sort);
    }
    sort.add(key, payload);
  }

  /** Does it all, and what comes of that, in the order of {@code derivations}. */
  public void settle(List<Derivation> derivations, Derivation.Output out) {
    for (int i = 0; !work.isEmpty(); i++) {
      try (ExternalSort sort = work.remove(derivations.get(i))) {
        if (sort != null) {
          Derivation next = derivations.get(i);
          next.settle(
              Iterators.peekingIterator(
                  out.readAhead(sort.sortedAhead(), some -> next.expect(some, out))),
              out);
        }
      }
    }
  }

  /** Takes all the deferred work that has the next key, and returns what came last. */
  static EncodedRecord lastWithKey(PeekingIterator<EncodedRecord> deferred) {
    EncodedRecord last = deferred.next();
    while (deferred.hasNext() && Arrays.equals(deferred.peek().key(), last.key())) {
      last = deferred.next();
    }
    return last;
  }

  /** Forgets it. */
  @Override
  public void close() {
    work.values().forEach(ExternalSort::close);
    work.clear();
  }
}
