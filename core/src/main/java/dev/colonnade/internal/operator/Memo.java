package dev.colonnade.internal.operator;

import dev.colonnade.internal.expression.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The first rows of a subquery, for the values that it has been run with. Not thread-safe. */
public final class Memo {
  private final RowCodec codec;
  private final int most;
  private final Workspace.Allowance allowance;
  private final Map<List<@Nullable Object>, List<Fields>> known = new HashMap<>();

  /** Keeps up to {@code most} rows of each run, for as long as the heap has room. */
  public Memo(RowCodec codec, int most, Workspace workspace) {
    this.codec = codec;
    this.most = most;
    this.allowance = workspace.newAllowance();
  }

  /** Returns the first rows that {@code run} gives, which depend on nothing but {@code values}. */
  public Iterator<Fields> get(List<@Nullable Object> values, Supplier<Iterator<Fields>> run) {
    List<Fields> rows = known.get(values);
    if (rows == null) {
      rows = new ArrayList<>(most);
      long bytes = 96 + RowCodec.heapBytesOf(values);
      for (Iterator<Fields> found = run.get(); rows.size() < most && found.hasNext(); ) {
        RowCodec.Copy copy = codec.copy(found.next());
        bytes += copy.heapBytes();
        rows.add(copy);
      }
      if (!allowance.reserve(bytes)) {
        known.clear();
        allowance.giveBack();
      }
      known.put(values, rows);
    }
    return rows.iterator();
  }
}
