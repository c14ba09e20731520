package dev.colonnade.internal.stage;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import java.util.List;

/**
 * How a stage sums up its values. Here a member's row is the list of those values, and a group's
 * row has the shared values and then the aggregates.
 *
 * @param shared how many of the values, the first ones, are equal throughout a group. They start
 *     with the identity of its result.
 * @param fields those of a result, from a group's row
 * @param isTotal whether there is one group, even with no members
 */
public record GroupPlan(
    int shared,
    List<Aggregate> aggregates,
    List<Expr> having,
    List<Expr> fields,
    boolean isTotal) {}
