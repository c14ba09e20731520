package dev.colonnade.internal.transaction;

import com.google.common.primitives.Longs;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Progress;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.FamilyMatch;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.sort.ExternalSort;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Copies the live records of a family, with their timestamps and expiries, into the empty table of
 * another definition, or of another version of its collations. It takes bounded memory.
 */
public record Rewrite(Layout old, Layout fresh, TableChange change) {
  private static final int EXAMPLES = 3;

  /** Returns those that a change of the catalog takes. {@code target} has the former names. */
  public static List<Rewrite> allFor(Schema target, Catalog before, Catalog next) {
    return FamilyMatch.of(target, before.schema(), before.history()).values().stream()
        .map(FamilyMatch::change)
        .map(
            each ->
                new Rewrite(
                    before.stored(each.old().name()).orElseThrow(),
                    next.stored(each.wanted().name()).orElseThrow(),
                    each))
        .filter(each -> before.predates(each.fresh.table()))
        .toList();
  }

  /**
   * Finds out whether {@link #copy} would be refused, and writes nothing.
   *
   * @throws RefusedRecordsException if it would
   */
  public void check(CellReader cells, StoreContext context) {
    convert(cells, context, expired -> {}, live -> {});
  }

  /**
   * Throws {@link RefusedRecordsException} if a value does not convert, or two records would be
   * one.
   */
  void copy(CellWriter cells, StoreContext context) {
    Engine.Transaction transaction = cells.transaction();
    TableNote blank = TableNote.of(fresh.table(), transaction);
    TableNote[] note = {TableNote.of(old.table(), transaction)};
    transaction.expectLoad(fresh.table(), /* reads= */ true);
    convert(
        transaction,
        context,
        expired -> note[0] = note[0].without(Tombstone.ofExpired(expired)),
        live -> {
          Progress.report(Progress.Stage.WRITING, 1);
          cells.put(fresh, null, live);
        });
    // A tombstone has only the order bytes of its ends.
    for (Iterator<Tombstone> all = transaction.tombstones(old.table(), Span.ALL); all.hasNext(); ) {
      Tombstone tombstone = all.next();
      if (!change.keepsKeys()
          || old.isCollated(tombstone.span().start().prefix())
          || old.isCollated(tombstone.span().end().prefix())) {
        note[0] = note[0].without(tombstone);
      } else {
        transaction.putTombstone(fresh.table(), tombstone);
      }
    }
    note[0].replace(blank, fresh.table(), transaction);
  }

  private void convert(
      CellReader cells, StoreContext context, Consumer<Cell> expired, Consumer<Cell> live) {
    Conversion conversion = new Conversion(change, fresh);
    boolean staysSorted = change.keepsKeys() && old.collations().isEmpty();
    long second = context.second();
    Examples misfits = new Examples();
    try (ExternalSort sort = new ExternalSort(context::scratchDirectory, 2 * ExternalSort.MEMORY)) {
      for (Iterator<Cell> all = cells.scan(old.table()); all.hasNext(); ) {
        Cell cell = all.next();
        if (!cell.isLiveAt(second)) {
          expired.accept(cell);
          continue;
        }
        StoredRecord record = new StoredRecord(old, cell);
        EncodedRecord converted;
        try {
          converted = conversion.of(record);
        } catch (InvalidInputException e) {
          misfits.add(() -> old.describe(record.identity()) + ": " + e.problem());
          continue;
        }
        if (misfits.count == 0 && staysSorted) {
          live.accept(converted.toCell(cell.timestamp(), cell.expiresAt()));
        } else if (misfits.count == 0) {
          sort.add(forSorting(converted, cell));
        }
      }
      misfits.throwIfAny("would not fit", "UPDATE or DELETE those records, and try again");
      passDistinct(sort.sortedAhead(), cells, live);
    }
  }

  private void passDistinct(Iterator<EncodedRecord> sorted, CellReader cells, Consumer<Cell> live) {
    Examples collisions = new Examples();
    EncodedRecord last = null;
    while (sorted.hasNext()) {
      EncodedRecord next = sorted.next();
      EncodedRecord previous = last;
      if (previous != null && Arrays.equals(previous.key(), next.key())) {
        collisions.add(
            () ->
                describeSource(previous, cells)
                    + " and "
                    + describeSource(next, cells)
                    + " would both be "
                    + fresh.describe(new StoredRecord(fresh, cellOf(next)).identity()));
      } else if (collisions.count == 0) {
        live.accept(cellOf(next));
      }
      last = next;
    }
    collisions.throwIfAny(
        "would be overwritten",
        change.keepsKeys()
            ? "this version of ICU4J takes them for one: delete one of each with the version that"
                + " wrote them"
            : "add a field that tells them apart to the COLUMN; or DELETE one of each, and try"
                + " again");
  }

  /**
   * The timestamp goes through the sort as the origin. The payload starts with the expiry, and ends
   * with the old key, by which a collision is explained.
   */
  private static EncodedRecord forSorting(EncodedRecord converted, Cell source) {
    byte[] payload = converted.payload();
    byte[] all =
        ByteBuffer.allocate(Long.BYTES + payload.length + source.key().length)
            .putLong(source.expiresAt())
            .put(payload)
            .put(source.key())
            .array();
    return new EncodedRecord(converted.key(), all, payload.length, source.timestamp());
  }

  private static Cell cellOf(EncodedRecord sorted) {
    byte[] all = sorted.payload();
    return new Cell(
        sorted.key(),
        sorted.origin(),
        Longs.fromByteArray(all),
        Arrays.copyOfRange(all, Long.BYTES, Long.BYTES + sorted.fieldsGiven()));
  }

  private String describeSource(EncodedRecord sorted, CellReader cells) {
    byte[] key =
        Arrays.copyOfRange(
            sorted.payload(), Long.BYTES + sorted.fieldsGiven(), sorted.payload().length);
    Cell source = cells.get(old.table(), key);
    return source == null
        ? "a record that has just gone"
        : old.describe(new StoredRecord(old, source).identity());
  }

  private final class Examples {
    private final List<String> shown = new ArrayList<>();
    private long count;

    void add(Supplier<String> example) {
      if (count++ < EXAMPLES) {
        shown.add(example.get());
      }
    }

    void throwIfAny(String fate, String help) {
      if (count > 0) {
        throw new RefusedRecordsException(
            old.schema().name()
                + ": "
                + Wording.count(count, "record")
                + " "
                + fate
                + (count > EXAMPLES ? ", such as " : ": ")
                + String.join("; ", shown),
            help);
      }
    }
  }
}
