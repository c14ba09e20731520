package dev.colonnade.internal.count;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Engine;
import dev.colonnade.internal.count.CountNode.Child;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings the counts of one row up to date with any number of changes, in one pass that visits only
 * the nodes that they reach. A node is split when it is full, and removed when it is empty.
 */
final class CountUpdate {
  /**
   * A stretch is split into some of this many entries once it has twice as many. A read counts
   * through half of one.
   */
  static final int STRETCH = 12;

  /** The same for the children of a node. */
  private static final int FAN_OUT = 32;

  /** An entry that came or went. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Change(byte[] position, boolean added, long expiry) {}

  private final CountedRow row;
  private final Engine.Transaction transaction;
  private final PeekingIterator<Change> changes;

  /** For each height, the children that wait for a node. */
  private final List<List<Child>> waiting = new ArrayList<>();

  private long nextId;

  /** The {@code changes} are in order, and the transaction has made them. */
  CountUpdate(CountedRow row, Engine.Transaction transaction, Iterator<Change> changes) {
    this.row = row;
    this.transaction = transaction;
    this.changes = Iterators.peekingIterator(changes);
  }

  void run() {
    CountNode old = row.node(CountNode.ROOT);
    nextId = old.nextId();
    merge(old, CountNode.ROW_START, null);
    int height = old.height();
    for (; height + 1 < waiting.size(); height++) {
      if (!waiting.get(height).isEmpty()) {
        close(height, waiting.get(height).size(), nextId++);
      }
    }
    CountNode root = new CountNode(height, nextId, at(height));
    while (root.height() > 0 && root.children().size() == 1) {
      long only = root.children().get(0).id();
      root = new CountNode(root.height() - 1, nextId, row.node(only).children());
      transaction.remove(row.counts, row.keyOf(only), 0);
    }
    store(CountNode.ROOT, root);
  }

  private void merge(CountNode node, byte[] nodeStart, byte @Nullable [] nodeEnd) {
    for (int i = 0; i < node.children().size(); i++) {
      Child child = node.children().get(i);
      byte[] start = node.startOf(i, nodeStart);
      byte[] end = node.endOf(i, nodeEnd);
      if (!hasChangeBefore(end)) {
        add(
            node.height(),
            i > 0 ? child : new Child(start, child.count(), child.expiry(), child.id()));
      } else if (node.height() == 0) {
        recount(child, start, end);
      } else {
        merge(row.node(child.id()), start, end);
        close(node.height() - 1, at(node.height() - 1).size(), child.id());
      }
    }
  }

  private boolean hasChangeBefore(byte @Nullable [] end) {
    return changes.hasNext() && CountedRow.isBefore(changes.peek().position(), end);
  }

  private void recount(Child stretch, byte[] start, byte @Nullable [] end) {
    if (stretch.count() == 0) {
      split(start, Iterators.filter(lastChanges(end), Change::added));
      return;
    }
    long count = stretch.count();
    long expiry = stretch.expiry();
    boolean isKnown = true;
    while (hasChangeBefore(end)) {
      Change change = changes.next();
      count += change.added() ? 1 : -1;
      isKnown &= change.added() || change.expiry() > expiry || expiry == CountNode.NO_EXPIRY;
      expiry = Math.min(expiry, change.expiry());
    }
    if (count >= 2 * STRETCH || (count > 0 && !isKnown)) {
      split(
          start,
          Iterators.transform(
              row.entries(start, end),
              cell ->
                  new Change(
                      row.positionOf(cell.key()), true, CountNode.expiryOf(cell.expiresAt()))));
    } else if (count > 0) {
      add(0, new Child(start, count, expiry, 0));
    }
  }

  /**
   * A row that was empty has what was last done at each position, so a load need not read back what
   * it wrote.
   */
  private Iterator<Change> lastChanges(byte @Nullable [] end) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Change computeNext() {
        Change last = hasChangeBefore(end) ? changes.next() : endOfData();
        while (last != null
            && changes.hasNext()
            && Arrays.equals(changes.peek().position(), last.position())) {
          last = changes.next();
        }
        return last;
      }
    };
  }

  private void split(byte[] first, Iterator<Change> entries) {
    byte[] start = first;
    byte[] last = first;
    long count = 0;
    long expiry = CountNode.NO_EXPIRY;
    while (entries.hasNext()) {
      Change entry = entries.next();
      if (count == STRETCH) {
        add(0, new Child(start, count, expiry, 0));
        // The shortest position that parts the two.
        start = Arrays.copyOf(entry.position(), Arrays.mismatch(last, entry.position()) + 1);
        count = 0;
        expiry = CountNode.NO_EXPIRY;
      }
      count++;
      expiry = Math.min(expiry, entry.expiry());
      last = entry.position();
    }
    if (count > 0) {
      add(0, new Child(start, count, expiry, 0));
    }
  }

  private void add(int height, Child child) {
    List<Child> children = at(height);
    Child before = children.isEmpty() ? null : children.get(children.size() - 1);
    if (height == 0 && before != null && before.count() + child.count() <= STRETCH) {
      children.set(
          children.size() - 1,
          new Child(
              before.start(),
              before.count() + child.count(),
              Math.min(before.expiry(), child.expiry()),
              0));
    } else if (children.add(child) && children.size() == 2 * FAN_OUT) {
      close(height, FAN_OUT, nextId++);
    }
  }

  /** Makes a node of the first children that wait at a height. */
  private void close(int height, int size, long id) {
    List<Child> children = at(height).subList(0, size);
    store(id, new CountNode(height, 0, children));
    if (size > 0) {
      long count = 0;
      long expiry = CountNode.NO_EXPIRY;
      for (Child child : children) {
        count += child.count();
        expiry = Math.min(expiry, child.expiry());
      }
      Child parent = new Child(children.get(0).start(), count, expiry, id);
      children.clear();
      add(height + 1, parent);
    }
  }

  private List<Child> at(int height) {
    while (waiting.size() <= height) {
      waiting.add(new ArrayList<>(2 * FAN_OUT));
    }
    return waiting.get(height);
  }

  private void store(long id, CountNode node) {
    if (node.children().isEmpty()) {
      transaction.remove(row.counts, row.keyOf(id), 0);
    } else {
      transaction.put(row.counts, new Cell(row.keyOf(id), 0, Cell.NEVER, node.encode()));
    }
  }
}
