package dev.colonnade.engine.embedded;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;

/** Scans sorted changes as if they had been made to a map. An empty value removes its key. */
public final class Overlay implements StorageReader.Visitor {
  private final Iterable<Map.Entry<byte[], byte[]>> changes;
  private final int direction;
  private final StorageReader.Visitor visitor;
  private PeekingIterator<Map.Entry<byte[], byte[]>> pending;
  private boolean going = true;

  private Overlay(
      Iterable<Map.Entry<byte[], byte[]>> changes,
      boolean reversed,
      StorageReader.Visitor visitor) {
    this.changes = changes;
    this.direction = reversed ? -1 : 1;
    this.visitor = visitor;
    this.pending = Iterators.peekingIterator(changes.iterator());
  }

  /**
   * Shows {@code visitor} the entries that {@code scanBelow} visits, with {@code changes} made to
   * them. Both are of one range, in the direction of the scan.
   */
  public static void scan(
      Iterable<Map.Entry<byte[], byte[]>> changes,
      boolean reversed,
      Consumer<StorageReader.Visitor> scanBelow,
      StorageReader.Visitor visitor) {
    Overlay overlay = new Overlay(changes, reversed, visitor);
    scanBelow.accept(overlay.pending.hasNext() ? overlay : visitor);
    while (overlay.going && overlay.pending.hasNext()) {
      overlay.visitChange();
    }
  }

  @Override
  public boolean visit(byte[] key, int keyLength, byte[] value, int valueLength) {
    while (going && pending.hasNext()) {
      byte[] changed = pending.peek().getKey();
      int order = direction * Arrays.compareUnsigned(changed, 0, changed.length, key, 0, keyLength);
      if (order > 0) {
        break;
      }
      visitChange();
      if (order == 0) {
        return going;
      }
    }
    going = going && visitor.visit(key, keyLength, value, valueLength);
    return going;
  }

  @Override
  public void passRemoved() {
    visitor.passRemoved();
  }

  @Override
  public void restart() {
    pending = Iterators.peekingIterator(changes.iterator());
    visitor.restart();
  }

  private void visitChange() {
    Map.Entry<byte[], byte[]> change = pending.next();
    if (change.getValue().length == 0) {
      visitor.passRemoved();
    } else {
      going = visitor.visit(change);
    }
  }
}
