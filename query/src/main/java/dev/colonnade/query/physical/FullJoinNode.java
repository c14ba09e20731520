package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.HashKey;
import dev.colonnade.internal.operator.HashTable;
import dev.colonnade.internal.operator.Joining;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.internal.operator.Workspace;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/**
 * A FULL JOIN: a left join on a hash table, and then the rows of that which found no match.
 *
 * @param right gives the keys and the rows of the table, which is made anew each time
 * @param rest what must hold of a match, besides its keys
 * @param number a position at which the table keeps a number for each row
 */
public record FullJoinNode(
    Joining joining,
    PlanNode left,
    HashNode right,
    List<Expr> rest,
    int number,
    HashKey keysOfLeft,
    RowCodec ofLeft)
    implements PlanNode {
  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    HashTable table = new HashTable(right.keys(), right.codec(), /* keepsNulls= */ true, scope);
    long[] count = {0};
    table.fill(
        Iterators.transform(
            right.input().open(run, scope, Want.ALL), row -> row.with(number, count[0]++)),
        scope);
    BitSet matched = new BitSet();
    Expr condition = FilterNode.allOf(rest);
    Iterator<Fields> joined =
        joining.over(
            table.inStep(left.open(run, scope, Want.ALL), keysOfLeft, ofLeft, scope),
            inner ->
                Iterators.filter(
                    table.find(right.probe(), inner),
                    row -> {
                      boolean matches = condition.holds(row, inner);
                      if (matches) {
                        matched.set(numberOf(row));
                      }
                      return matches;
                    }),
            scope);
    Iterator<Fields> unmatched =
        Iterators.transform(
            Iterators.filter(table.all(), row -> !matched.get(numberOf(row))),
            row -> joining.beside(Fields.NONE, row));
    return want.skipIn(Iterators.concat(joined, unmatched));
  }

  private int numberOf(Fields row) {
    return Math.toIntExact((Long) requireNonNull(row.get(number)));
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(left, right);
  }

  @Override
  public boolean keepsOrder() {
    return false;
  }

  @Override
  public void explain(Explanation out) {
    left.explain(out);
    out.line("join", "each with its matches, or with nulls, and then what has no match, in");
    out.nested(FilterNode.of(right, rest));
  }
}
