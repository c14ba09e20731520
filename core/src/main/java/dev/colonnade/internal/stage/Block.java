package dev.colonnade.internal.stage;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Direction;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Conditions;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Operands that are joined, in no order yet, and what their rows must meet. In a subquery these may
 * read the columns of outer blocks. Each use of a table has positions of its own. Not thread-safe.
 */
final class Block {
  /** What the blocks of one SELECT share. */
  private static final class Shared {
    /** Any table that it reads. */
    final FromItem someTable;

    int width;

    Shared(FromItem someTable) {
      this.someTable = someTable;
    }
  }

  /** NOT IN and FULL JOIN take a subtree several times, which multiplies as they are nested. */
  private static final int MOST_POSITIONS = 100_000;

  final List<Operand> operands = new ArrayList<>();
  final List<Expr> conditions = new ArrayList<>();

  /** What stands here for a column of the bound tree, or for a key of its groups. */
  final Map<Expr, Expr> meanings = new LinkedHashMap<>();

  /** Conditions of the bound tree, which will be among its own once their columns are. */
  final List<Expr> awaited = new ArrayList<>();

  private final @Nullable Block outer;
  private final Shared shared;

  Block(FromItem someTable) {
    this.outer = null;
    this.shared = new Shared(someTable);
  }

  private Block(@Nullable Block outer, Shared shared) {
    this.outer = outer;
    this.shared = shared;
  }

  /** Starts one that may read its columns. */
  Block inner() {
    return new Block(this, shared);
  }

  Expr.Column newColumn(FieldType type) {
    return new Expr.Column(newPositions(1), type);
  }

  private int newPositions(int count) {
    shared.width += count;
    if (shared.width > MOST_POSITIONS) {
      throw new InvalidInputException(
          "this SELECT is too large for one view", "make views of some of its subqueries");
    }
    return shared.width - count;
  }

  private Expr.Column newMarker() {
    return newColumn(KeyFunctions.BYTES);
  }

  Operand newOperand(Origin origin) {
    return Operand.inner(origin, newMarker());
  }

  /** Adds a use of a table, and returns it with its positions here. */
  @CanIgnoreReturnValue
  FromItem addTable(FromItem table) {
    FromItem own =
        new FromItem(
            table.name(),
            table.named(),
            table.family(),
            newPositions(table.end() - table.offset()));
    operands.add(newOperand(new Origin.Stored(own, own.family())));
    return own;
  }

  /** Returns an expression of the bound tree in its own terms. */
  Expr translate(Expr bound) {
    return bound.replacing(this::meaningOf);
  }

  List<Expr> translate(List<? extends Expr> bound) {
    return bound.stream().map(this::translate).toList();
  }

  private @Nullable Expr meaningOf(Expr bound) {
    Expr own = meanings.get(bound);
    return own != null || outer == null ? own : outer.meaningOf(bound);
  }

  /** Adds conditions of the bound tree. */
  void require(List<Expr> bound) {
    for (Expr each : translate(bound)) {
      Conditions.conjunctsOf(each).flatMap(Equality::split).forEach(this::addCondition);
    }
  }

  private void addCondition(Expr condition) {
    if (condition instanceof Expr.Call or && or.operator() == Operator.OR) {
      conditions.addAll(Conditions.commonTo(Conditions.branchesOf(or)));
    }
    conditions.add(condition);
  }

  BitSet positions() {
    BitSet positions = new BitSet();
    operands.forEach(each -> positions.or(each.positions()));
    return positions;
  }

  Nullability nullability() {
    return new Nullability(operands, conditions);
  }

  /** Returns whether an expression reads no outer block. */
  boolean isOwn(Expr expr) {
    return Columns.areAmong(expr, positions());
  }

  /** Returns whether its operands read no outer block. */
  boolean hasOwnOperands() {
    return operands.stream().flatMap(Operand::expressions).allMatch(this::isOwn);
  }

  /** Returns the conditions that read outer blocks. */
  List<Expr> correlation() {
    return conditions.stream().filter(each -> !isOwn(each)).toList();
  }

  /** Returns those of the {@link #correlation} that give one of its values. */
  List<KeyMatch> givenValues() {
    BitSet own = positions();
    return KeyMatch.in(
            correlation(),
            each -> !each.isInvariant() && Columns.areAmong(each, own),
            each -> each.positions().noneMatch(own::get))
        .stream()
        .filter(KeyMatch::namesOwn)
        .toList();
  }

  /** Returns whether its correlation says nothing of its rows but for {@link #givenValues}. */
  boolean isCorrelatedByKeys() {
    BitSet own = positions();
    List<Expr> keys = Lists.transform(givenValues(), each -> each.equality().condition());
    return correlation().stream()
        .allMatch(each -> keys.contains(each) || each.positions().noneMatch(own::get));
  }

  /** Returns the columns of outer blocks that it reads, or that {@code values} do. */
  Set<Expr.Column> outerColumns(Stream<Expr> values) {
    BitSet own = positions();
    return Sets.filter(
        Columns.in(
            Streams.concat(
                operands.stream().flatMap(Operand::expressions), conditions.stream(), values)),
        each -> !own.get(each.position()));
  }

  /**
   * Makes it compute its rows for all the values that some outer columns can have, which it joins
   * as operands of its own. Its correlation is then one equality for each outer block that has
   * some.
   *
   * @param columns must include all that it reads of those
   * @return what now stands for each
   */
  @CanIgnoreReturnValue
  Map<Expr, Expr> localize(Set<Expr.Column> columns) {
    Map<Expr, Expr> copies = new HashMap<>();
    List<Operand> domains = new ArrayList<>();
    List<Expr> links = new ArrayList<>();
    for (Block level = outer; level != null; level = level.outer) {
      List<Expr.Column> read = columns.stream().filter(level::isOwn).toList();
      if (!read.isEmpty()) {
        Expr.Column key = newColumn(KeyFunctions.BYTES);
        Map<Expr.Column, Expr> values =
            new LinkedHashMap<>(Map.of(key, KeyFunctions.fingerprint(read)));
        for (Expr.Column each : read) {
          Expr.Column copy = newColumn(each.type());
          copies.put(each, copy);
          values.put(copy, each);
        }
        List<KeyPart> identity = List.of(new KeyPart(key, Direction.ASC, Name.of("arguments")));
        domains.add(
            newOperand(
                new Origin.Grouped(
                    level.rowsSoFar(), identity, values, List.of(), /* isTotal= */ false)));
        links.add(Exprs.compare(key, ComparisonOperator.EQUAL, KeyFunctions.fingerprint(read)));
      }
    }
    operands.replaceAll(each -> each.map(expr -> Exprs.replace(expr, copies)));
    operands.addAll(domains);
    conditions.replaceAll(each -> Exprs.replace(each, copies));
    conditions.addAll(links);
    return copies;
  }

  /** Returns a chain that has at least the rows on which a subquery of it will be computed. */
  private Chain rowsSoFar() {
    Block copy = new Block(outer, shared);
    copy.operands.addAll(operands);
    copy.conditions.addAll(conditions);
    copy.meanings.putAll(meanings);
    copy.require(
        awaited.stream()
            .filter(each -> Columns.in(Stream.of(each)).stream().allMatch(meanings::containsKey))
            .toList());
    if (!copy.hasOwnOperands()) {
      copy.localize(copy.outerColumns(Stream.of()));
    }
    return copy.chain();
  }

  /**
   * Puts its operands in order, and leaves out its correlation. It must {@link #hasOwnOperands}.
   */
  Chain chain() {
    return chain(any -> 0);
  }

  /** Puts the operands in the order that {@link ChainOrder#best} chooses. */
  Chain chain(ToLongFunction<Chain> misfit) {
    List<Operand> all = new ArrayList<>(operands);
    if (all.stream().noneMatch(each -> each.isInner() && each.isTable())) {
      all.add(oneRow());
    }
    return ChainOrder.best(
        all, conditions.stream().filter(this::isOwn).toList(), misfit, this::newMarker);
  }

  /** What has no FROM starts from a total of nothing. */
  private Operand oneRow() {
    Block nothing = inner();
    nothing.addTable(shared.someTable);
    nothing.conditions.add(Exprs.FALSE);
    return newOperand(
        new Origin.Grouped(nothing.chain(), List.of(), Map.of(), List.of(), /* isTotal= */ true));
  }
}
