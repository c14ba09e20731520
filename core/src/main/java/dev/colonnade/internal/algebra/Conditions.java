package dev.colonnade.internal.algebra;

import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import java.util.List;
import java.util.stream.Stream;

/** Takes conditions apart, and puts them together. */
public final class Conditions {
  private Conditions() {}

  /** Returns the AND or the OR of at least one condition. */
  public static Expr connect(Operator connective, List<Expr> operands) {
    return operands.size() == 1
        ? operands.get(0)
        : new Expr.Call(connective, operands, Types.BOOLEAN);
  }

  /** Returns the conditions that all hold just if this one does. */
  public static Stream<Expr> conjunctsOf(Expr condition) {
    return condition instanceof Expr.Call and && and.operator() == Operator.AND
        ? and.operands().stream().flatMap(Conditions::conjunctsOf)
        : Stream.of(condition);
  }

  /** Returns, for each branch of an OR, the conjuncts that can be tested out of their turn. */
  public static List<List<Expr>> branchesOf(Expr.Call or) {
    return or.operands().stream()
        .map(each -> conjunctsOf(each).filter(Conditions::cannotFail).toList())
        .toList();
  }

  /** Returns what all those branches say. */
  public static List<Expr> commonTo(List<List<Expr>> branches) {
    return branches.get(0).stream()
        .filter(each -> branches.stream().allMatch(branch -> branch.contains(each)))
        .toList();
  }

  private static boolean cannotFail(Expr condition) {
    return (condition instanceof Expr.Comparison
            || (condition instanceof Expr.Call call && call.operator() == Operator.IN))
        && condition.operands().stream()
            .allMatch(each -> each.operands().isEmpty() && !Columns.isFresh(each));
  }
}
