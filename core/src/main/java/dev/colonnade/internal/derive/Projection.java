package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Progress;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.QualifiedName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of a stage that joins tables.
 *
 * <p>It computes a row anew from the inputs as they are at the end of a statement, and compares it
 * with what is stored. So it does not matter how many of a row's records changed, nor in which
 * order, and it does no harm to compute one needlessly.
 */
public final class Projection implements Stepwise {
  /** With more to look at, a step goes on in another commit. */
  private static final int ROWS_A_COMMIT = 1024;

  // How a record came to be deferred. One of these starts the payload, and the record's follows.
  private static final byte INSERTED = 0;
  private static final byte CHANGED = 1;
  private static final byte REMOVED = 2;

  /** Something that it is joined to has changed. It is read when its turn comes. */
  private static final byte STALE = 3;

  /** As {@link #STALE}, for one row. The record's key follows, and the work's key adds the name. */
  private static final byte ONE_ROW = 4;

  /** Not one record, but all that the driver has, none of which has rows yet. */
  private static final byte FILLING = 5;

  private final StageRows rows;
  private final ResultTable target;
  private final byte @Nullable [] padding;

  Projection(StageRows rows) {
    this.rows = rows;
    this.target = rows.target();
    this.padding = rows.padding().orElse(null);
  }

  @Override
  public QualifiedName view() {
    return target.layout().schema().name();
  }

  @Override
  public Layout source() {
    return rows.driver().layout();
  }

  @Override
  public List<Layout> targets() {
    return List.of(target.layout());
  }

  @Override
  public boolean owns(Cell cell) {
    return rows.owns(cell);
  }

  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    if (rows.driver().matters(before, after)) {
      Cell cell = requireNonNullElse(after, before).cell();
      defer(
          after == null ? REMOVED : before == null ? INSERTED : CHANGED,
          cell.key(),
          cell.payload(),
          out);
    }
  }

  /** Has the rows of a record computed again: the one that has a {@code name}, or else all. */
  void refresh(Seeker.Found record, byte @Nullable [] name, Output out) {
    if (name != null) {
      withPadding(name)
          .forEach(each -> defer(ONE_ROW, Cut.join(record.key(), each), record.key(), out));
    } else if (record.cell() != null) {
      defer(CHANGED, record.key(), record.cell().payload(), out);
    } else {
      defer(STALE, record.key(), StateTable.EMPTY, out);
    }
  }

  /** Any match of a LEFT JOIN may be the first, or the last. */
  private List<byte[]> withPadding(byte[] name) {
    return padding == null ? List.of(name) : List.of(padding, name);
  }

  private void defer(byte cause, byte[] key, byte[] payload, Output out) {
    out.defer(this, key, Cut.join(new byte[] {cause}, payload));
  }

  private static boolean hasCause(EncodedRecord deferred, byte cause) {
    return deferred.payload()[0] == cause;
  }

  private static byte[] contentOf(EncodedRecord deferred) {
    return Arrays.copyOfRange(deferred.payload(), 1, deferred.payload().length);
  }

  @Override
  public void settle(PeekingIterator<EncodedRecord> deferred, Output out) {
    StageRows.Pass pass = rows.new Pass(out);
    while (deferred.hasNext()) {
      Progress.report(Progress.Stage.WRITING, 0);
      if (hasCause(deferred.peek(), FILLING)) {
        deferred.forEachRemaining(isCovered -> {});
        fill(pass, out);
      } else if (hasCause(deferred.peek(), ONE_ROW)) {
        settleSome(deferred, pass, out);
      } else {
        settleAll(deferred, pass, out);
      }
    }
  }

  /** The scan waits for its turn, when the indexes are full. */
  @Override
  public void rebuild(Output out) {
    defer(FILLING, StateTable.EMPTY, StateTable.EMPTY, out);
  }

  private void fill(StageRows.Pass pass, Output out) {
    for (Iterator<Cell> all = out.reader().cells().scan(source().table()); all.hasNext(); ) {
      StageRows.Pass.OfRecord own = start(new StoredRecord(source(), all.next()), pass, out);
      updateAll(own.prefix(), own, /* isNew= */ true, out);
    }
  }

  /** No record's key starts with another's, so all the work for one comes together. */
  private static boolean hasMoreOf(byte[] record, PeekingIterator<EncodedRecord> deferred) {
    return deferred.hasNext() && Cut.startsWith(deferred.peek().key(), record);
  }

  private void settleAll(PeekingIterator<EncodedRecord> deferred, StageRows.Pass pass, Output out) {
    EncodedRecord first = deferred.next();
    EncodedRecord last = first;
    while (hasMoreOf(first.key(), deferred)) {
      EncodedRecord next = deferred.next();
      last = hasCause(next, STALE) || hasCause(next, ONE_ROW) ? last : next;
    }
    StoredRecord record =
        hasCause(last, STALE)
            ? read(last.key(), out)
            : new StoredRecord(source(), new Cell(last.key(), 0, Cell.NEVER, contentOf(last)));
    if (record != null) {
      StageRows.Pass.OfRecord own = hasCause(last, REMOVED) ? null : start(record, pass, out);
      updateAll(
          own == null ? rows.prefixOf(record) : own.prefix(), own, hasCause(first, INSERTED), out);
    }
  }

  private void settleSome(
      PeekingIterator<EncodedRecord> deferred, StageRows.Pass pass, Output out) {
    byte[] key = contentOf(deferred.peek());
    StageRows.Pass.OfRecord own = start(requireNonNull(read(key, out)), pass, out);
    while (hasMoreOf(key, deferred)) {
      byte[] work = Agenda.lastWithKey(deferred).key();
      updateOne(own, Arrays.copyOfRange(work, key.length, work.length), out);
    }
  }

  private @Nullable StoredRecord read(byte[] key, Output out) {
    Cell cell = out.reader().cells().get(source().table(), key);
    return cell == null ? null : new StoredRecord(source(), cell);
  }

  private StageRows.Pass.OfRecord start(StoredRecord record, StageRows.Pass pass, Output out) {
    return pass.of(record, e -> out.refuse(blame(e, record)));
  }

  private void updateOne(StageRows.Pass.OfRecord own, byte[] name, Output out) {
    byte[] payload = own.at(name);
    byte[] prefix = own.prefix();
    if (prefix != null) {
      byte[] key = Cut.join(prefix, name);
      target.change(key, target.read(key, out), payload, out);
    }
  }

  /**
   * Makes all the rows of a record what they should be.
   *
   * @param own null if the record has gone
   * @param isNew whether it is known to have none yet
   */
  private void updateAll(
      byte @Nullable [] prefix, StageRows.Pass.@Nullable OfRecord own, boolean isNew, Output out) {
    if (prefix != null && rows.hasFan()) {
      FanMerge merge = new FanMerge(target, prefix, own, /* after= */ null, isNew, out);
      while (merge.hasNext()) {
        merge.updateNext();
      }
      return;
    }
    byte[] payload = own == null ? null : own.at(StateTable.EMPTY);
    if (prefix != null) {
      target.change(prefix, isNew ? null : target.read(prefix, out), payload, out);
    }
  }

  /** The record may go before the step is taken, and in a state in which that leaves none. */
  @Override
  public void leaveSteps(@Nullable StoredRecord before, @Nullable StoredRecord after, Output out) {
    if (rows.driver().matters(before, after)) {
      StoredRecord record = requireNonNullElse(after, before);
      leave(new RowsItem(record.cell().key(), rows.prefixOf(record), null, null), out);
    }
  }

  /** Does in place of {@link #refresh}. */
  void leaveStep(byte[] record, byte @Nullable [] name, Output out) {
    if (name == null) {
      leave(new RowsItem(record, null, null, null), out);
    } else {
      withPadding(name).forEach(each -> leave(new RowsItem(record, null, each, null), out));
    }
  }

  /** The key is the row of the driver's record. */
  private void leave(RowsItem item, Output out) {
    out.leave(this, source().prefixOf(item.record(), source().keySize()), item.toBytes());
  }

  @Override
  public void take(byte[] row, List<byte[]> items, Output out) {
    out.enter(target.layout().table(), List.of(row));
    List<RowsItem> all = items.stream().map(RowsItem::of).toList();
    out.expect(source().table(), Lists.transform(all, RowsItem::record));
    List<@Nullable StoredRecord> records = new ArrayList<>();
    List<byte @Nullable []> prefixes = new ArrayList<>();
    List<byte[]> keys = new ArrayList<>();
    for (RowsItem item : all) {
      StoredRecord record = read(item.record(), out);
      byte[] prefix = record == null ? item.prefix() : rows.prefixOf(record);
      records.add(record);
      prefixes.add(prefix);
      if (prefix != null && (item.name() != null || !rows.hasFan())) {
        keys.add(Cut.join(prefix, requireNonNullElse(item.name(), StateTable.EMPTY)));
      }
    }
    out.expect(target.layout().table(), keys);
    StageRows.Pass pass = rows.new Pass(out);
    pass.expectParents(records.stream().flatMap(Stream::ofNullable).toList());
    int allowed = ROWS_A_COMMIT;
    for (int i = 0; i < all.size(); i++) {
      StoredRecord record = records.get(i);
      if (allowed == 0) {
        out.resume(all.get(i).toBytes());
      } else {
        StageRows.Pass.OfRecord own = record == null ? null : start(record, pass, out);
        allowed -= take(all.get(i), prefixes.get(i), own, allowed, out);
      }
    }
  }

  /** Returns how many rows of a fan it has merged, which is at most {@code allowed}. */
  private int take(
      RowsItem item,
      byte @Nullable [] prefix,
      StageRows.Pass.@Nullable OfRecord own,
      int allowed,
      Output out) {
    if (item.name() != null) {
      if (own != null) {
        updateOne(own, item.name(), out);
      }
      return 0;
    } else if (prefix == null || !rows.hasFan()) {
      updateAll(prefix, own, /* isNew= */ false, out);
      return 0;
    }
    FanMerge merge = new FanMerge(target, prefix, own, item.after(), /* isNew= */ false, out);
    int merged = 0;
    while (merged < allowed && merge.hasNext()) {
      byte[] name = merge.updateNext();
      if (++merged == allowed) {
        out.resume(new RowsItem(item.record(), prefix, null, name).toBytes());
      }
    }
    return merged;
  }
}
