package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.LookupChain;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A SELECT whose names have been resolved and whose types agree. It says nothing yet of how it is
 * answered. Immutable.
 *
 * @param outputs what it selects of each row of the tree
 * @param width the first position that no column has
 */
public record BoundSelect(
    Select select, Rel tree, List<Output> outputs, int width, Inputs inputs, Spelling spelling) {
  /** One field of the results. */
  public record Output(Name heading, Expr value) {}

  /**
   * Binds a SELECT.
   *
   * @throws ScriptException if it makes no sense, whatever is stored
   */
  public static BoundSelect of(Select select, Scope scope) {
    return of(select, new Binding(scope, null));
  }

  /** Binds a SELECT whose one table stands for {@code family}, which need not be in the scope. */
  public static BoundSelect of(Select select, FamilySchema family, Scope scope) {
    return of(select, new Binding(scope, family));
  }

  private static BoundSelect of(Select select, Binding binding) {
    Subtree bound = binding.bind(select, Surroundings.NONE);
    return new BoundSelect(
        select,
        bound.rows(),
        bound.outputs(),
        binding.width(),
        binding.inputs,
        new Spelling(binding, bound.rows(), select.place()));
  }

  /** Returns it as a chain of lookups, if it is one and is written as one. */
  public Optional<LookupChain> chain() {
    boolean isPlain =
        select.isFlat()
            && !select.distinct()
            && select.joins().stream().noneMatch(join -> join.kind() == From.Join.Kind.RIGHT);
    return isPlain ? LookupChain.of(tree) : Optional.empty();
  }

  /** Returns the first table that it reads. It must read one. */
  public FromItem from() {
    return tree.items().findFirst().orElseThrow();
  }

  /** Returns all that it computes. */
  public Stream<Expr> expressions() {
    return Stream.concat(
        outputs.stream().map(Output::value), tree.parts().flatMap(Rel::expressions));
  }

  /** Returns the ranks that name a view. */
  public Stream<Expr.RankIn> ranksInViews() {
    return expressions()
        .flatMap(Expr::parts)
        .filter(Expr.RankIn.class::isInstance)
        .map(Expr.RankIn.class::cast)
        .distinct();
  }

  /** Returns whether it has a rank that has no OVER and names no view. */
  public boolean hasBareRanks() {
    return tree.parts().anyMatch(Rel.Rank.class::isInstance);
  }
}
