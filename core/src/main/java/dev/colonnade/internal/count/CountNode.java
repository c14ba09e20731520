package dev.colonnade.internal.count;

import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.engine.Cell;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node of a row's counts. docs/format.md has its stored form.
 *
 * @param height 0 if its children are stretches of the row
 * @param nextId in the root, a number that no node has had
 */
record CountNode(int height, long nextId, List<Child> children) {
  static final long ROOT = 0;
  static final long NO_EXPIRY = Long.MAX_VALUE;

  /** A position is what follows the row key in a key. */
  static final byte[] ROW_START = {};

  /** The root of a row that has no entries. */
  static final CountNode EMPTY =
      new CountNode(0, ROOT + 1, List.of(new Child(ROW_START, 0, NO_EXPIRY, 0)));

  /**
   * The entries from one position up to that of the next child.
   *
   * @param start the first child of a node starts where the node does, whatever this says
   * @param count with those that have expired
   * @param expiry the earliest among them
   * @param id that of its node, if it is one
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Child(byte[] start, long count, long expiry, long id) {}

  /** Returns where a child starts, in a node that starts at {@code start}. */
  byte[] startOf(int child, byte[] start) {
    return child == 0 ? start : children.get(child).start();
  }

  /** Returns where a child ends, in a node that ends at {@code end}. Null is the end of the row. */
  byte @Nullable [] endOf(int child, byte @Nullable [] end) {
    return child + 1 == children.size() ? end : children.get(child + 1).start();
  }

  /**
   * Returns how many children, other than the first, start before a position. Null is the end of
   * the row.
   */
  int startsBefore(byte @Nullable [] position) {
    int low = 1;
    for (int high = children.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (CountedRow.isBefore(children.get(middle).start(), position)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  static long expiryOf(long expiresAt) {
    return expiresAt == Cell.NEVER ? NO_EXPIRY : expiresAt;
  }

  byte[] encode() {
    boolean expires = false;
    for (Child child : children) {
      expires |= child.expiry() != NO_EXPIRY;
    }
    KeyWriter out = new KeyWriter();
    Varints.write(2L * height + (expires ? 1 : 0), out);
    Varints.write(nextId, out);
    for (int i = 0; i < children.size(); i++) {
      Child child = children.get(i);
      Varints.writeBytes(startOf(i, ROW_START), out);
      Varints.write(child.count(), out);
      if (expires) {
        Varints.write(child.expiry(), out);
      }
      if (height > 0) {
        Varints.write(child.id(), out);
      }
    }
    return out.toByteArray();
  }

  static CountNode decode(ByteBuffer in) {
    long header = Varints.read(in);
    long nextId = Varints.read(in);
    List<Child> children = new ArrayList<>(64);
    do {
      children.add(
          new Child(
              Varints.readBytes(in),
              Varints.read(in),
              header % 2 == 0 ? NO_EXPIRY : Varints.read(in),
              header < 2 ? 0 : Varints.read(in)));
    } while (in.hasRemaining());
    return new CountNode((int) (header / 2), nextId, children);
  }

  /** Reads no more of a node than its height. */
  static long heightOf(ByteBuffer in) {
    return Varints.read(in) / 2;
  }
}
