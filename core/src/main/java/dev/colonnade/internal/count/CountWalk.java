package dev.colonnade.internal.count;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.count.CountNode.Child;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes over the live entries of a span within one row, from one end, by their counts. It reads
 * only a stretch that the span cuts through, or in which something has expired. It serves for one
 * walk.
 */
public final class CountWalk {
  private final CountedRow row;
  private final Backlog backlog;
  private final byte[] from;
  private final byte @Nullable [] to;
  private final boolean reversed;
  private final long second;
  private final Consumer<Span> onExpired;
  private long wanted;
  private long passed;
  private @Nullable Span rest;

  /**
   * {@code span} is not empty, and what has expired by {@code second} does not count.
   *
   * @param onExpired hears of each stretch that had to be read because of that
   */
  public CountWalk(
      Layout view,
      Span span,
      boolean reversed,
      CellReader cells,
      Backlog backlog,
      long second,
      Consumer<Span> onExpired) {
    this.backlog = backlog;
    this.row = new CountedRow(view, view.prefixOf(span.start().prefix(), view.keySize()), cells);
    byte[] start = positionOf(span.start());
    this.from = requireNonNullElse(start, CountNode.ROW_START);
    this.to = start == null ? CountNode.ROW_START : positionOf(span.end());
    this.reversed = reversed;
    this.second = second;
    this.onExpired = onExpired;
  }

  /** Returns null for a cut that comes after all the keys of the row. */
  private byte @Nullable [] positionOf(Cut cut) {
    byte[] ceiling = cut.ceiling();
    return ceiling != null && Cut.startsWith(ceiling, row.row) ? row.positionOf(ceiling) : null;
  }

  /**
   * Passes as many whole stretches as hold at most {@code most} entries, and returns how many they
   * hold.
   */
  public long pass(long most) {
    wanted = most;
    walk(
        row.node(CountNode.ROOT),
        CountNode.ROW_START,
        null,
        backlog.indexOf(Cut.before(row.row)),
        backlog.indexOf(Cut.after(row.row)));
    return passed;
  }

  /** Returns the part of the span that was not passed, or null if all of it was. */
  public @Nullable Span rest() {
    return rest;
  }

  /** The changes of the backlog from {@code first} to just before {@code last} are the node's. */
  private void walk(
      CountNode node, byte[] nodeStart, byte @Nullable [] nodeEnd, int first, int last) {
    int[] changes = backlog.divide(node, row, first, last);
    int lowest = node.startsBefore(from);
    int highest = node.startsBefore(to);
    for (int step = 0; step <= highest - lowest && rest == null; step++) {
      int i = reversed ? highest - step : lowest + step;
      Child child = node.children().get(i);
      long whole = child.count() + backlog.sum(changes[i], changes[i + 1]);
      if (lowest < i && i < highest && child.expiry() > second && whole <= wanted - passed) {
        passed += whole;
        continue;
      }
      byte[] start = node.startOf(i, nodeStart);
      byte[] end = node.endOf(i, nodeEnd);
      if (CountedRow.isBefore(from, end) && CountedRow.isBefore(start, to)) {
        visit(node.height(), child, start, end, changes[i], changes[i + 1]);
      }
    }
  }

  private void visit(
      int height,
      Child child,
      byte[] start,
      byte @Nullable [] end,
      int firstChange,
      int lastChange) {
    long whole = child.count() + backlog.sum(firstChange, lastChange);
    boolean startsInside = !CountedRow.isBefore(start, from);
    boolean endsInside = to == null || (end != null && !CountedRow.isBefore(to, end));
    boolean isCounted = whole == 0 || (startsInside && endsInside && child.expiry() > second);
    if (height > 0 && !(isCounted && whole <= wanted - passed)) {
      walk(row.node(child.id()), start, end, firstChange, lastChange);
      return;
    }
    byte[] first = startsInside ? start : from;
    byte[] last = endsInside ? end : to;
    long count = isCounted ? whole : countLive(first, last);
    if (child.expiry() <= second) {
      onExpired.accept(row.span(start, end));
    }
    if (count <= wanted - passed) {
      passed += count;
    } else {
      rest = reversed ? row.span(from, last) : row.span(first, to);
    }
  }

  private long countLive(byte[] start, byte @Nullable [] end) {
    long live = 0;
    for (CellCursor entries = row.entries(start, end); entries.hasNext(); ) {
      live += entries.next().isLiveAt(second) ? 1 : 0;
    }
    return live;
  }
}
