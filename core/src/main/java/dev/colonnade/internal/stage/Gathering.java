package dev.colonnade.internal.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.JoinKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes an operand of the groups of a block. What that block is given by outer ones becomes one
 * more key, so that the groups for all their rows are kept side by side.
 *
 * @param identifying those of the keys that settle the others
 */
record Gathering(
    Block members, List<Expr> keys, List<Expr> identifying, List<Aggregate> aggregates) {
  /** Adds them to a block, and returns what stands there for each key and then each aggregate. */
  @CanIgnoreReturnValue
  List<Expr> addTo(Block block, boolean isTotal) {
    List<Expr> read =
        Stream.concat(keys.stream(), aggregates.stream().flatMap(Aggregate::expressions)).toList();
    if (!members.hasOwnOperands()
        || !members.isCorrelatedByKeys()
        || !read.stream().allMatch(members::isOwn)) {
      Map<Expr, Expr> copies = members.localize(members.outerColumns(read.stream()));
      return new Gathering(
              members,
              Exprs.replace(keys, copies),
              Exprs.replace(identifying, copies),
              aggregates.stream()
                  .map(each -> each.replacing(expr -> Exprs.replace(expr, copies)))
                  .toList())
          .addTo(block, isTotal);
    }
    List<Expr> correlation = members.correlation();
    List<Expr> given = members.givenValues().stream().map(KeyMatch::own).toList();
    given.stream()
        .filter(new Nullability(members.operands, List.of())::mayBeNull)
        .forEach(each -> members.conditions.add(each.isNotNull()));
    Chain chain = members.chain();
    Map<Expr, Expr.Column> computed = new LinkedHashMap<>();
    for (Expr key : Iterables.concat(given, keys)) {
      computed.computeIfAbsent(
          key, unused -> key instanceof Expr.Column column ? column : block.newColumn(key.type()));
    }
    List<KeyPart> identity =
        Stream.concat(given.stream(), identifying.stream())
            .distinct()
            .map(
                key ->
                    KeyPart.of(
                        requireNonNull(computed.get(key)),
                        chain.nullability().mayBeNull(key),
                        chain.nameOf(key)))
            .toList();
    List<Aggregate> placed =
        aggregates.stream()
            .map(each -> each.at(block.newColumn(each.result().type()).position()))
            .toList();
    Operand groups =
        block.newOperand(
            new Origin.Grouped(
                chain,
                identity,
                sharedBy(chain, computed),
                placed,
                isTotal && correlation.isEmpty()));
    List<Expr> on = Exprs.replace(correlation, Maps.filterKeys(computed, given::contains));
    // A total has its one result also for an outer row that gives it no members.
    boolean isPadded = isTotal && !on.isEmpty();
    block.operands.add(isPadded ? groups.joined(JoinKind.SINGLE, on) : groups);
    block.conditions.addAll(isPadded ? List.of() : on);
    return Stream.concat(
            keys.stream().map(computed::get),
            placed.stream().map(each -> isPadded ? orOfNone(each) : each.result()))
        .toList();
  }

  /** Any column of the members may turn out to be read, if the keys settle it. */
  private static Map<Expr.Column, Expr> sharedBy(Chain chain, Map<Expr, Expr.Column> computed) {
    Map<Expr.Column, Expr> shared = new LinkedHashMap<>();
    chain.columns().forEach(each -> shared.put(each, each));
    computed.forEach((key, column) -> shared.put(column, key));
    return shared;
  }

  private static Expr orOfNone(Aggregate aggregate) {
    return aggregate.function() == Aggregate.Function.COUNT
        ? new Expr.Call(
            Operator.COALESCE, List.of(aggregate.result(), Exprs.number(0)), Types.BIGINT)
        : aggregate.result();
  }
}
