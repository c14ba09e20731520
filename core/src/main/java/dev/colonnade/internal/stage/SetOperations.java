package dev.colonnade.internal.stage;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Streams;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.SetOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds UNION, INTERSECT and EXCEPT to a block. All but UNION ALL count each row in each branch. */
record SetOperations(Block block) {
  /** {@code inner} makes a block of a branch, inside this one. */
  void add(Rel.SetOperation operation, Function<Rel, Block> inner) {
    List<Block> branches = operation.inputs().stream().map(inner).toList();
    boolean isUnion = operation.operator() == SetOperator.UNION;
    int width = operation.columns().size();
    List<List<Expr>> values = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      values.add(new ArrayList<>(branches.get(i).translate(operation.branches().get(i).values())));
      values.get(i).add(i == 0 ? Exprs.TRUE : Exprs.FALSE);
    }
    List<? extends Expr> results;
    if (isUnion && operation.all()) {
      results = unite(block, branches, values);
    } else {
      Block members = block.inner();
      List<Expr> columns = List.copyOf(unite(members, branches, values));
      Expr isFirst = columns.get(width);
      List<Aggregate> counts =
          Stream.of(isFirst, Exprs.not(isFirst))
              .map(
                  each ->
                      new Aggregate(
                          Aggregate.Function.COUNT, Exprs.onlyIf(each, Exprs.TRUE), false, 0))
              .toList();
      List<Expr> keys = columns.subList(0, width);
      results = new Gathering(members, keys, keys, counts).addTo(block, /* isTotal= */ false);
      if (!isUnion) {
        keep(operation, results.get(width), results.get(width + 1));
      }
    }
    Streams.forEachPair(operation.columns().stream(), results.stream(), block.meanings::put);
  }

  /** Keeps of each row as many as INTERSECT or EXCEPT does, by how many each side has. */
  private void keep(Rel.SetOperation operation, Expr first, Expr others) {
    boolean intersects = operation.operator() == SetOperator.INTERSECT;
    if (operation.all()) {
      Expr count =
          intersects
              ? Exprs.choose(Exprs.compare(first, ComparisonOperator.LESS, others), first, others)
              : new Expr.Arithmetic(List.of(first, others), "-", Types.INTEGER);
      Flattening.addElements(block, KeyFunctions.copies(count), List.of());
    } else {
      block.conditions.add(Exprs.compare(first, ComparisonOperator.GREATER, Exprs.number(0)));
      block.conditions.add(
          Exprs.compare(
              others,
              intersects ? ComparisonOperator.GREATER : ComparisonOperator.EQUAL,
              Exprs.number(0)));
    }
  }

  /**
   * Adds to a block the rows of several, each with its {@code values}, and returns the columns of
   * those.
   */
  static List<Expr.Column> unite(Block block, List<Block> branches, List<List<Expr>> values) {
    Set<Expr.Column> outer =
        IntStream.range(0, branches.size())
            .boxed()
            .flatMap(i -> branches.get(i).outerColumns(values.get(i).stream()).stream())
            .collect(toImmutableSet());
    List<Origin.United.Branch> all = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      Block branch = branches.get(i);
      List<Expr> given = new ArrayList<>(Exprs.replace(values.get(i), branch.localize(outer)));
      branch.givenValues().forEach(each -> given.add(each.own()));
      all.add(new Origin.United.Branch(branch.chain(), given));
    }
    List<Expr.Column> columns =
        all.get(0).values().stream().map(each -> block.newColumn(each.type())).toList();
    List<Expr.Column> key =
        Stream.of(Types.BIGINT, KeyFunctions.BYTES, KeyFunctions.BYTES)
            .map(block::newColumn)
            .toList();
    block.operands.add(block.newOperand(new Origin.United(all, key, columns)));
    int width = values.get(0).size();
    Streams.forEachPair(
        columns.stream().skip(width),
        branches.get(0).givenValues().stream(),
        (column, link) ->
            block.conditions.add(Exprs.compare(column, ComparisonOperator.EQUAL, link.other())));
    return columns.subList(0, width);
  }
}
