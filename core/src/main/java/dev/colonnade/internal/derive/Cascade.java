package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.schema.QualifiedName;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the change of a joined record back to the rows that have it, or had: from each input to
 * its child, and so to the driver. If it passes the fan, it goes on for just the row of that match.
 *
 * <p>It goes through the referrers as they are at the end of the statement. That misses no row: of
 * the records in a row that changed, the earliest is still named by the same ones before it.
 */
final class Cascade implements Stepwise {
  private static final int REFERRERS_A_STEP = 256;

  private final InputTable parent;
  private final InputTable child;
  private final Seeker referrers;
  private final StageRows rows;
  private final Projection projection;

  /** That of the child; null if the child is the driver. */
  private final @Nullable Cascade next;

  Cascade(
      InputTable parent,
      InputTable child,
      Seeker referrers,
      StageRows rows,
      Projection projection,
      @Nullable Cascade next) {
    this.parent = parent;
    this.child = child;
    this.referrers = referrers;
    this.rows = rows;
    this.projection = projection;
    this.next = next;
  }

  @Override
  public QualifiedName view() {
    return projection.view();
  }

  @Override
  public Layout source() {
    return parent.layout();
  }

  @Override
  public List<Layout> targets() {
    return List.of();
  }

  /** Takes the prefix of some referrers, and the name of the one row of each, or null for all. */
  private interface Work {
    void add(byte[] prefix, byte @Nullable [] name);
  }

  private void follow(@Nullable StoredRecord before, @Nullable StoredRecord after, Work work) {
    if (parent.matters(before, after)) {
      Stream.of(before, after)
          .filter(Objects::nonNull)
          .forEach(each -> pass(parent.rowOf(each), null, work));
    }
  }

  /** A record for which a value fails is found by no row. */
  private void pass(Fields record, byte @Nullable [] name, Work work) {
    byte[] prefix;
    try {
      prefix = parent.mayMatch(record) ? referrers.prefixFor(record) : null;
    } catch (InvalidInputException e) {
      return;
    }
    if (prefix != null) {
      work.add(prefix, parent.input().fans() ? rows.nameOf(record) : name);
    }
  }

  /** Has the cascade of the child take one of its records. */
  private void passOn(Seeker.Found referrer, byte @Nullable [] name, Work work, Output out) {
    Cell cell = referrers.read(referrer, out);
    if (cell != null) {
      requireNonNull(next).pass(child.rowOf(cell), name, work);
    }
  }

  private boolean mayMatch(Seeker.Found referrer) {
    return referrer.cell() == null || child.mayMatch(child.rowOf(referrer.cell()));
  }

  private Work deferring(Output out) {
    return (prefix, name) ->
        out.defer(
            this,
            name == null ? StateTable.key(prefix) : StateTable.key(prefix, name),
            new byte[] {(byte) (name == null ? 0 : 1)});
  }

  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    follow(before, after, deferring(out));
  }

  @Override
  public void settle(PeekingIterator<EncodedRecord> deferred, Output out) {
    while (deferred.hasNext()) {
      EncodedRecord work = Agenda.lastWithKey(deferred);
      byte[] name = work.payload()[0] == 0 ? null : StateTable.part(work.key(), 1);
      for (Iterator<Seeker.Found> all =
              referrers.under(StateTable.part(work.key(), 0), null, 16, out);
          all.hasNext(); ) {
        Seeker.Found referrer = all.next();
        if (next != null) {
          passOn(referrer, name, next.deferring(out), out);
        } else if (mayMatch(referrer)) {
          projection.refresh(referrer, name, out);
        }
      }
    }
  }

  /** The item has the name of the row, and the name of the referrer after which to go on. */
  private Work leaving(Output out) {
    return (prefix, name) -> out.leave(this, prefix, StateTable.pack(name, null));
  }

  @Override
  public void leaveSteps(@Nullable StoredRecord before, @Nullable StoredRecord after, Output out) {
    follow(before, after, leaving(out));
  }

  /**
   * Passes each step on to a page of the referrers, and leaves one for the rest. It writes nothing,
   * so it enters nothing.
   */
  @Override
  public void take(byte[] prefix, List<byte[]> items, Output out) {
    Map<Optional<Bytes>, List<Seeker.Found>> pages = new HashMap<>();
    for (byte[] item : items) {
      List<byte @Nullable []> parts = StateTable.unpack(item);
      byte[] name = parts.get(0);
      byte[] after = parts.get(1);
      List<Seeker.Found> page =
          pages.computeIfAbsent(
              Optional.ofNullable(after).map(Bytes::copyOf),
              unused ->
                  ImmutableList.copyOf(
                      Iterators.limit(
                          referrers.under(prefix, after, REFERRERS_A_STEP, out),
                          REFERRERS_A_STEP)));
      if (next != null) {
        referrers.expect(page, out);
        page.forEach(each -> passOn(each, name, next.leaving(out), out));
      } else {
        page.stream()
            .filter(this::mayMatch)
            .forEach(each -> projection.leaveStep(each.key(), name, out));
      }
      if (page.size() == REFERRERS_A_STEP) {
        out.leave(this, prefix, StateTable.pack(name, Iterables.getLast(page).name()));
      }
    }
  }

  /** It keeps nothing: the projection reads every input as it is rebuilt. */
  @Override
  public void rebuild(Output out) {}
}
