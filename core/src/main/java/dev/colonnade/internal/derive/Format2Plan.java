package dev.colonnade.internal.derive;

import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.internal.operator.RowCodec;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Reads the plan of a view as format 2 stored it: its joins, filters, values and groups, in lists.
 * The fields of its sources had no gaps between them, and a group's rows started at position 0.
 */
final class Format2Plan {
  private Format2Plan() {}

  static Rel.Project decode(Bytes plan, List<FromItem> items) {
    ExprFormat.Reader in = new ExprFormat.Reader(RowCodec.decodeAll(plan.toByteArray()).iterator());
    int[] positions =
        items.stream()
            .flatMapToInt(item -> IntStream.range(item.offset(), item.end() - RecordFields.EXTRA))
            .toArray();
    UnaryOperator<Expr> ofSources = moving(position -> positions[position]);
    Rel rows = new Rel.Scan(items.get(0));
    for (FromItem item : items.subList(1, 1 + in.number())) {
      List<Expr> identity = all(in.exprs(), ofSources);
      Expr condition = in.optional();
      rows =
          ViewTree.lookingUp(
              rows,
              item,
              identity,
              condition == null ? null : ofSources.apply(condition),
              in.flag());
    }
    int first = Iterables.getLast(items).end();
    Rel.Project values =
        new Rel.Project(rows.where(all(in.exprs(), ofSources)), first, all(in.exprs(), ofSources));
    if (in.number() == 0) {
      return values;
    }
    int shared = in.number();
    int results = first + values.values().size() - shared;
    List<Aggregate> aggregates =
        in.list(in::aggregate).stream()
            .map(
                each ->
                    each.replacing(moving(position -> first + position))
                        .at(results + each.position()))
            .toList();
    UnaryOperator<Expr> ofGroup =
        moving(position -> (position < shared ? first : results) + position);
    Rel groups =
        new Rel.Group(
            values, IntStream.range(0, shared).<Expr>mapToObj(values::column).toList(), aggregates);
    return new Rel.Project(
        groups.where(all(in.exprs(), ofGroup)),
        results + shared + aggregates.size(),
        all(in.exprs(), ofGroup));
  }

  private static UnaryOperator<Expr> moving(IntUnaryOperator to) {
    return expr ->
        expr.replacing(
            part ->
                part instanceof Expr.Column column
                    ? new Expr.Column(to.applyAsInt(column.position()), column.type())
                    : null);
  }

  private static List<Expr> all(List<Expr> exprs, UnaryOperator<Expr> change) {
    return exprs.stream().map(change).toList();
  }
}
