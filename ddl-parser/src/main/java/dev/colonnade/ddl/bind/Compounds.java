package dev.colonnade.ddl.bind;

import com.google.common.collect.Streams;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SetOperator;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.stream.IntStream;

/** Binds UNION, INTERSECT and EXCEPT. */
record Compounds(Binder binder, Surroundings around, Binding binding) {
  /**
   * The results have the headings of the first operand, and for each field a type that suits all.
   */
  Subtree bind(From.Compound compound) {
    List<Select> operands = compound.operands();
    List<Subtree> bound = operands.stream().map(each -> binding.bind(each, around)).toList();
    List<BoundSelect.Output> first = bound.get(0).outputs();
    for (int i = 1; i < bound.size(); i++) {
      if (bound.get(i).outputs().size() != first.size()) {
        throw operands
            .get(i)
            .place()
            .error(
                "this selects "
                    + Wording.count(bound.get(i).outputs().size(), "value")
                    + ", and the SELECT before "
                    + compound.operator()
                    + " has "
                    + first.size(),
                "select as many in each");
      }
    }
    List<List<Expr>> byField =
        IntStream.range(0, first.size())
            .mapToObj(field -> unified(field, bound, operands))
            .toList();
    List<Rel.SetOperation.Branch> branches =
        IntStream.range(0, bound.size())
            .mapToObj(
                i ->
                    new Rel.SetOperation.Branch(
                        bound.get(i).rows(), byField.stream().map(each -> each.get(i)).toList()))
            .toList();
    Rel.SetOperation result;
    if (compound.operator() == SetOperator.INTERSECT) {
      result = combine(compound, branches.subList(0, 2));
      for (Rel.SetOperation.Branch next : branches.subList(2, branches.size())) {
        binding.countOperator(operands.get(0).place());
        result =
            combine(
                compound,
                List.of(new Rel.SetOperation.Branch(result, List.copyOf(result.columns())), next));
      }
    } else {
      result = combine(compound, branches);
    }
    return new Subtree(
        result,
        Streams.zip(
                first.stream(),
                result.columns().stream(),
                (output, column) -> new BoundSelect.Output(output.heading(), column))
            .toList());
  }

  private List<Expr> unified(int field, List<Subtree> bound, List<Select> operands) {
    return binder.unify(
        Streams.zip(
                bound.stream(),
                operands.stream(),
                (each, text) ->
                    Subqueries.standInFor(each.outputs().get(field), binder, binding, text.place()))
            .toList(),
        null);
  }

  private Rel.SetOperation combine(From.Compound compound, List<Rel.SetOperation.Branch> branches) {
    return new Rel.SetOperation(
        compound.operator(),
        compound.all(),
        branches,
        branches.get(0).values().stream().map(each -> binding.newColumn(each.type())).toList());
  }
}
