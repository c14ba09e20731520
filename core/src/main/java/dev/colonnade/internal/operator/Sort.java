package dev.colonnade.internal.operator;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.sort.ExternalSort;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorts rows. Those that tie stay in the order in which they came. */
public final class Sort extends AbstractIterator<Fields> {
  /**
   * Up to this many keys are remembered in order to drop, unsorted, the rows that come after them.
   */
  private static final int MOST_REMEMBERED = 10_000;

  private static final int LONGEST_REMEMBERED = 512;

  private final Iterator<Fields> input;
  private final List<SortKey> keys;
  private final RowCodec codec;
  private final long wanted;
  private final Workspace workspace;
  private final PriorityQueue<byte[]> least =
      new PriorityQueue<>((a, b) -> Arrays.compareUnsigned(b, a));
  private @Nullable Iterator<EncodedRecord> sorted;

  /**
   * Rows that come after the first {@code wanted}, and do not tie with the last of those, may be
   * left out.
   */
  public Sort(
      Iterator<Fields> input,
      List<SortKey> keys,
      RowCodec codec,
      long wanted,
      Workspace workspace) {
    this.input = input;
    this.keys = keys;
    this.codec = codec;
    this.wanted = wanted;
    this.workspace = workspace;
  }

  @Override
  protected @Nullable Fields computeNext() {
    if (sorted == null) {
      ExternalSort sort = workspace.newSort(1);
      input.forEachRemaining(
          row -> {
            byte[] key = SortKey.encode(keys, SortKey.valuesOf(keys, row, workspace));
            if (mayBeWanted(key)) {
              sort.add(key, codec.encode(row));
            }
          });
      sorted = sort.sorted();
    }
    return sorted.hasNext() ? codec.decode(sorted.next().payload()) : endOfData();
  }

  private boolean mayBeWanted(byte[] key) {
    if (wanted > MOST_REMEMBERED) {
      return true;
    } else if (least.size() >= wanted
        && (wanted == 0 || Arrays.compareUnsigned(key, least.element()) > 0)) {
      return false;
    } else if (key.length <= LONGEST_REMEMBERED && least.add(key) && least.size() > wanted) {
      least.remove();
    }
    return true;
  }
}
