package dev.colonnade.internal.algebra;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.expression.Expr;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.Stream;

/** The columns that expressions read. */
public final class Columns {
  private Columns() {}

  /** Returns them, each once. */
  public static Set<Expr.Column> in(Stream<? extends Expr> exprs) {
    return exprs
        .flatMap(Expr::parts)
        .filter(Expr.Column.class::isInstance)
        .map(Expr.Column.class::cast)
        .collect(toImmutableSet());
  }

  /** Returns whether all that an expression reads is at these positions. */
  public static boolean areAmong(Expr expr, BitSet positions) {
    return expr instanceof Expr.Column column
        ? positions.get(column.position())
        : Iterables.all(expr.operands(), each -> areAmong(each, positions));
  }

  /** Returns whether an expression has another value each time that it is computed. */
  public static boolean isFresh(Expr expr) {
    return expr.parts().anyMatch(each -> each instanceof Expr.Slot slot && slot.fresh());
  }
}
