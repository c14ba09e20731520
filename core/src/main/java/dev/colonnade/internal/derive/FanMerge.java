package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Walks the rows that one record has in a stage with a fan, beside those that it should have, and
 * stores what differs. Not thread-safe.
 */
final class FanMerge {
  private final ResultTable target;
  private final byte[] prefix;
  private final Derivation.Output out;
  private final PeekingIterator<Cell> stored;
  private final PeekingIterator<StageRows.Wanted> wanted;

  /**
   * Starts at the first row under {@code prefix}, or beyond the name {@code after}.
   *
   * @param own null if the record has gone
   * @param isNew whether it is known to have no rows yet
   */
  FanMerge(
      ResultTable target,
      byte[] prefix,
      StageRows.Pass.@Nullable OfRecord own,
      byte @Nullable [] after,
      boolean isNew,
      Derivation.Output out) {
    Span span =
        after == null
            ? Span.of(prefix)
            : Span.of(prefix).beyond(Cut.join(prefix, after), /* reversed= */ false);
    this.target = target;
    this.prefix = prefix;
    this.out = out;
    this.stored =
        Iterators.peekingIterator(
            isNew
                ? Collections.<Cell>emptyIterator()
                : new CellCursor(
                    out.reader().cells(),
                    target.layout().table(),
                    span,
                    /* reversed= */ false,
                    64));
    this.wanted =
        Iterators.peekingIterator(
            own == null ? Collections.<StageRows.Wanted>emptyIterator() : own.after(after));
  }

  boolean hasNext() {
    return stored.hasNext() || wanted.hasNext();
  }

  /** Makes the next row what it should be, and returns its name. */
  @CanIgnoreReturnValue
  byte[] updateNext() {
    byte[] next = wanted.hasNext() ? Cut.join(prefix, wanted.peek().name()) : null;
    int sign =
        next == null
            ? -1
            : !stored.hasNext() ? 1 : Arrays.compareUnsigned(stored.peek().key(), next);
    byte[] key = sign < 0 ? stored.peek().key() : requireNonNull(next);
    target.change(
        key,
        sign <= 0 ? stored.next().payload() : null,
        sign >= 0 ? wanted.next().payload() : null,
        out);
    return Arrays.copyOfRange(key, prefix.length, key.length);
  }
}
