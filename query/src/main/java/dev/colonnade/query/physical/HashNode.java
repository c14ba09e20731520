package dev.colonnade.query.physical;

import com.google.common.collect.Lists;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.HashKey;
import dev.colonnade.internal.operator.HashTable;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Workspace;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/**
 * Reads its input once in a run, into a hash table, and then gives the rows whose keys equal those
 * of each left row.
 *
 * @param equalities what the keys come from; with none, it gives all the rows each time
 * @param settlesIn whether it gives just one row, which settles an IN: see {@link
 *     HashTable#findForIn}
 */
public record HashNode(
    PlanNode input,
    List<Equality> equalities,
    HashKey keys,
    HashKey probe,
    RowCodec codec,
    boolean settlesIn)
    implements PlanNode.Unary {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    HashTable table = tableIn(run, scope);
    return want.skipIn(settlesIn ? table.findForIn(probe, scope) : table.find(probe, scope));
  }

  HashTable tableIn(Execution run, Workspace scope) {
    return run.keptBy(
        this,
        HashTable.class,
        () -> {
          HashTable table =
              new HashTable(keys, codec, /* keepsNulls= */ settlesIn, run.workspace());
          try (Workspace filling = scope.within(Fields.NONE, new BitSet())) {
            table.fill(input.open(run, filling, Want.ALL), filling);
          }
          return table;
        });
  }

  @Override
  public void explain(Explanation out) {
    input.explain(out);
    out.line(
        equalities.isEmpty() ? "keep" : "hash",
        "once, in memory and on disk"
            + (equalities.isEmpty()
                ? ""
                : ", for " + out.conditions(Lists.transform(equalities, Equality::condition))));
  }
}
