package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.UniqueViolationException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sorted view in which two records may not claim one entry. That is judged at the end of a
 * statement, so one UPDATE can swap two names.
 *
 * @param isShared whether it is on a cluster, where an entry is later than its record if another
 *     had the value in between
 */
public record UniqueView(SortedView sorted, boolean isShared) implements Stepwise {
  @Override
  public QualifiedName view() {
    return sorted.view();
  }

  @Override
  public Layout source() {
    return sorted.source();
  }

  @Override
  public List<Layout> targets() {
    return sorted.targets();
  }

  @Override
  public Audit audit(RecordReader reader, Supplier<Path> scratch) {

    return new SortedViewAudit(sorted, reader, /* comparesTimestamps= */ !isShared);
  }

  /**
   * Defers claims under the keys of the entry and of the record. A payload is the entry's
   * timestamp, expiry and payload, or empty for a claim that is given up.
   */
  @Override
  public void apply(
      @Nullable StoredRecord before, @Nullable StoredRecord after, long timestamp, Output out) {
    byte[] record = requireNonNullElse(after, before).cell().key();
    Cell was = sorted.formerEntryOf(before);
    Cell is = sorted.newEntryOf(after, out);
    if (was != null) {
      out.defer(this, StateTable.key(was.key(), record), StateTable.EMPTY);
    }
    if (is != null) {
      byte[] times =
          ByteBuffer.allocate(16).putLong(is.timestamp()).putLong(is.expiresAt()).array();
      out.defer(this, StateTable.key(is.key(), record), Cut.join(times, is.payload()));
    }
  }

  /**
   * What one record has done to one entry in a statement.
   *
   * @param entry what it claims in the end, or null
   * @param isRenewal whether it had the entry to begin with, and has it still
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Claim(byte[] record, @Nullable Cell entry, boolean isRenewal) {}

  /** Takes the deferred work for the next entry, whose key is given. */
  private static List<Claim> claimsOn(byte[] key, PeekingIterator<EncodedRecord> deferred) {
    byte[] prefix = StateTable.key(key);
    List<Claim> claims = new ArrayList<>(1);
    while (deferred.hasNext() && Cut.startsWith(deferred.peek().key(), prefix)) {
      boolean had = deferred.peek().payload().length == 0;
      EncodedRecord last = Agenda.lastWithKey(deferred);
      Cell entry = entryOf(key, last.payload());
      claims.add(new Claim(StateTable.part(last.key(), 1), entry, had && entry != null));
    }
    return claims;
  }

  /** An entry that stays with its record is safe under that record's row, and is not entered. */
  private static boolean stays(List<Claim> claims) {
    return claims.size() == 1 && claims.get(0).isRenewal;
  }

  @Override
  public void expect(List<EncodedRecord> deferred, Output out) {
    List<byte[]> keys = new ArrayList<>();
    List<byte[]> contested = new ArrayList<>();
    for (PeekingIterator<EncodedRecord> all = Iterators.peekingIterator(deferred.iterator());
        all.hasNext(); ) {
      byte[] key = StateTable.part(all.peek().key(), 0);
      keys.add(key);
      if (!stays(claimsOn(key, all))) {
        contested.add(key);
      }
    }
    out.enter(sorted.target().table(), contested);
    out.expect(sorted.target().table(), keys);
  }

  @Override
  public void settle(PeekingIterator<EncodedRecord> deferred, Output out) {
    while (deferred.hasNext()) {
      byte[] key = StateTable.part(deferred.peek().key(), 0);
      settle(key, claimsOn(key, deferred), out);
    }
  }

  private void settle(byte[] key, List<Claim> claims, Output out) {
    Layout view = sorted.target();
    Cell stored = stays(claims) ? out.reader().cells().get(view.table(), key) : null;
    // In a view that is being filled, a record may lack the entry that it is due.
    if (!isHeldBy(stored, claims)) {
      out.enter(view.table(), List.of(key));
      stored = out.reader().cells().get(view.table(), key);
    }
    Cell claimed = null;
    for (Claim claim : claims) {
      claimed = onlyOf(claimed, claim.entry);
    }
    Cell entry = onlyOf(isHeldBy(stored, claims) ? null : stored, claimed);
    if (entry != stored) {
      out.replace(view, stored, entry, out.timestamp());
    }
  }

  private byte[] holderOf(Cell entry) {
    return source().keyOf(ownerOf(entry));
  }

  private boolean isHeldBy(@Nullable Cell entry, List<Claim> claims) {
    byte[] holder = entry == null ? null : holderOf(entry);
    return claims.stream().anyMatch(claim -> Arrays.equals(claim.record, holder));
  }

  @Override
  public boolean followsCommit() {
    return false;
  }

  /** The key is that of an entry, and the item that of a record which may be due it. */
  @Override
  public void leaveSteps(@Nullable StoredRecord before, @Nullable StoredRecord after, Output out) {
    Cell entry = sorted.newEntryOf(after, out);
    if (entry != null) {
      out.leave(this, entry.key(), requireNonNull(after).cell().key());
    }
  }

  @Override
  public void take(byte[] key, List<byte[]> records, Output out) {
    Layout view = sorted.target();
    out.enter(view.table(), List.of(key));
    out.expect(view.table(), List.of(key));
    for (byte[] record : records) {
      Cell cell = out.reader().cells().get(source().table(), record);
      Cell due = sorted.newEntryOf(cell == null ? null : new StoredRecord(source(), cell), out);
      Cell stored = out.reader().cells().get(view.table(), key);
      if (due != null
          && Arrays.equals(due.key(), key)
          && !isHeldBy(stored, List.of(new Claim(record, due, /* isRenewal= */ false)))) {
        boolean isFirst = stored != null && Arrays.compareUnsigned(record, holderOf(stored)) < 0;
        out.replace(
            view, null, isFirst ? onlyOf(due, stored) : onlyOf(stored, due), out.timestamp());
      }
    }
  }

  private static @Nullable Cell entryOf(byte[] key, byte[] claim) {
    ByteBuffer in = ByteBuffer.wrap(claim);
    return claim.length == 0
        ? null
        : new Cell(key, in.getLong(), in.getLong(), Arrays.copyOfRange(claim, 16, claim.length));
  }

  private List<Object> ownerOf(Cell entry) {
    return sorted.sourceOf(new StoredRecord(sorted.target(), entry));
  }

  private @Nullable Cell onlyOf(@Nullable Cell one, @Nullable Cell other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    throw new UniqueViolationException(
        "view '"
            + view().name()
            + "' is unique, and the records "
            + source().describe(ownerOf(one))
            + " and "
            + source().describe(ownerOf(other))
            + " would both have "
            + sorted.target().describe(new StoredRecord(sorted.target(), other).identity()),
        "give one of them another value");
  }
}
