package dev.colonnade.internal.derive;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.schema.Computation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of a view's SELECT. Their rows have the {@linkplain Computation.Source#fields
 * fields} of each source in turn.
 *
 * @param joins one for each source after the first
 * @param values what is taken of each row that passes. Without groups, that is the fields of a
 *     result.
 */
public record ViewPlan(
    List<Join> joins, List<Expr> filters, List<Expr> values, @Nullable Groups groups) {
  /** See {@link Lookup}. */
  public record Join(List<Expr> identity, @Nullable Expr condition, boolean outer) {}

  /**
   * How values are summed up. A group's row has the shared values, and then the aggregates.
   *
   * @param shared how many of the values, the first ones, are equal throughout a group. They start
   *     with the identity of its result.
   * @param aggregates their arguments are among the values
   * @param fields those of a result, from a group's row
   */
  public record Groups(
      int shared, List<Aggregate> aggregates, List<Expr> having, List<Expr> fields) {}

  /** Returns its stored form. */
  public Bytes toBytes() {
    return PlanFormat.encode(this);
  }
}
