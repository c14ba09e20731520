package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.values.Name;
import java.util.Optional;

/**
 * What the part of a statement that is being bound allows, beyond fields, literals and functions.
 */
interface Clause {
  /** Returns its name, for a message. */
  String name();

  /** Returns whether {@code uuid()} and {@code now()} give each record an id of its own here. */
  default boolean makesIds() {
    return false;
  }

  /** Returns what a name that is no field stands for, if AS gave it. */
  default Optional<Expression> aliased(Name name) {
    return Optional.empty();
  }

  /** Returns the result of an aggregate. */
  default Expr aggregate(Expression.Invocation call) {
    throw call.place()
        .error(
            call.function() + "(…) sums up a group, so it cannot be in " + name(),
            "it goes after SELECT, HAVING or ORDER BY, and not inside another");
  }

  /** Returns the result of a call that has OVER. */
  default Expr window(Expression.Invocation call) {
    throw call.place()
        .error(
            call.function()
                + "(…) OVER (…) is computed of the results, so it cannot be in "
                + name(),
            "compute it in a subquery in FROM, and use its result here");
  }

  /** Returns the value of a subquery, or of the EXISTS or IN that has one. */
  default Expr subquery(Expression expression) {
    throw expression
        .place()
        .error("a subquery cannot be in " + name(), "run it first, and give its result as a value");
  }

  /** Returns a rank. */
  default Expr rank(Expression.RankCall call) {
    throw call.place().error("a rank cannot be in " + name(), "take it out");
  }
}
