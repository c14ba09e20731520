package dev.colonnade.internal.count;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.engine.Table;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.count.CountNode.Child;
import dev.colonnade.values.Values;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks the counts of a view against its entries, in one scan of each. */
public final class CountAudit {
  private final Layout view;
  private final CellReader cells;
  private final PeekingIterator<Cell> entries;
  private final Backlog backlog;
  private boolean isRight = true;

  private CountAudit(Layout view, CellReader cells) {
    this.view = view;
    this.cells = cells;
    this.backlog = new Backlog.Latest().of(view, cells);
    this.entries = Iterators.peekingIterator(CellCursor.scan(cells, view.table()));
  }

  /** Reports each row whose counts are wrong. The view has counts. */
  public static void check(Layout view, CellReader cells, Consumer<String> problems) {
    new CountAudit(view, cells).run(problems);
  }

  private void run(Consumer<String> problems) {
    Table counts = requireNonNull(view.counts());
    Span ofNodes = Span.of(new byte[] {CountedRow.NODE_TAG});
    // A root has the least key of its row.
    for (CellCursor roots = new CellCursor(cells, counts, ofNodes, /* reversed= */ false, 64);
        roots.hasNext(); ) {
      byte[] key = roots.next().key();
      CountedRow row =
          new CountedRow(
              view, view.prefixOf(Arrays.copyOfRange(key, 1, key.length), view.keySize()), cells);
      isRight = take(Cut.before(row.row)).count() == 0;
      check(
          row,
          row.node(CountNode.ROOT),
          null,
          backlog.indexOf(Cut.before(row.row)),
          backlog.indexOf(Cut.after(row.row)));
      if (!isRight) {
        problems.accept(
            "the counts are wrong in or before the row " + Values.describe(Bytes.copyOf(row.row)));
      }
      roots.skip(Cut.join(ofNodes.start().prefix(), row.row));
    }
    if (entries.hasNext()) {
      problems.accept(
          "the entry "
              + view.describe(new StoredRecord(view, entries.next()).identity())
              + " is not counted");
    }
  }

  /** Takes the entries of a node, and returns what its parent should say of them. */
  @CanIgnoreReturnValue
  private Child check(
      CountedRow row, CountNode node, byte @Nullable [] nodeEnd, int first, int last) {
    int[] changes = backlog.divide(node, row, first, last);
    long count = 0;
    long expiry = CountNode.NO_EXPIRY;
    for (int i = 0; i < node.children().size(); i++) {
      Child stored = node.children().get(i);
      byte[] end = node.endOf(i, nodeEnd);
      Child found =
          node.height() == 0
              ? take(row.span(CountNode.ROW_START, end).end())
              : check(row, row.node(stored.id()), end, changes[i], changes[i + 1]);
      isRight &=
          found.count() == stored.count() + backlog.sum(changes[i], changes[i + 1])
              && found.expiry() == stored.expiry();
      count += found.count();
      expiry = Math.min(expiry, found.expiry());
    }
    return new Child(CountNode.ROW_START, count, expiry, 0);
  }

  private Child take(Cut end) {
    long count = 0;
    long expiry = CountNode.NO_EXPIRY;
    for (; entries.hasNext() && Cut.before(entries.peek().key()).compareTo(end) < 0; count++) {
      expiry = Math.min(expiry, CountNode.expiryOf(entries.next().expiresAt()));
    }
    return new Child(CountNode.ROW_START, count, expiry, 0);
  }
}
