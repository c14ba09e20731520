package dev.colonnade.internal.derive;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Cut;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.schema.QualifiedName;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sorted view in which two records may not claim one entry. That is judged at the end of a
 * statement, so one UPDATE can swap two names.
 */
public record UniqueView(SortedView sorted) implements Derivation {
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
    return sorted.audit(reader, scratch);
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

  @Override
  public void settle(PeekingIterator<EncodedRecord> claims, Output out) {
    Layout view = sorted.target();
    while (claims.hasNext()) {
      byte[] prefix = StateTable.prefix(claims.peek().key(), 1);
      byte[] key = StateTable.part(prefix, 0);
      Cell stored = out.reader().cells().get(view.table(), key);
      byte[] holder = stored == null ? null : source().keyOf(ownerOf(stored));
      Cell held = stored;
      Cell claimed = null;
      while (claims.hasNext() && Cut.startsWith(claims.peek().key(), prefix)) {
        EncodedRecord claim = Agenda.lastWithKey(claims);
        held = Arrays.equals(StateTable.part(claim.key(), 1), holder) ? null : held;
        claimed = onlyOf(claimed, entryOf(key, claim.payload()));
      }
      Cell entry = onlyOf(held, claimed);
      if (entry != stored) {
        out.replace(view, stored, entry, out.timestamp());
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
    throw new InvalidInputException(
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
