package dev.colonnade.internal.stage;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.expression.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Joins operands one by one to a driver, so that a change of any record leads straight to the rows
 * that have it. Where a stage cannot do that, it is cut: its rows become the driver of the next.
 */
final class ChainOrder {
  /** What it takes to add an operand, from the cheapest. */
  private enum Effort {
    LOOKUP,
    OUTER_LOOKUP,
    LOOKUP_AFTER_CUT,
    FAN,
    PRODUCT
  }

  private record Choice(Operand original, Chain.Joint joint, boolean needsCut, Effort effort) {}

  private final Supplier<Expr.Column> markers;
  private final List<Operand> waiting;
  private final List<Expr> conditions;
  private final List<Chain.Joint> joints = new ArrayList<>();
  private final BitSet known = new BitSet();
  private int products;

  /** The number of fans and cuts. */
  private int cost;

  private ChainOrder(
      Operand driver,
      List<Operand> operands,
      List<Expr> conditions,
      Supplier<Expr.Column> markers) {
    this.markers = markers;
    this.waiting = new ArrayList<>(operands);
    this.conditions = new ArrayList<>(conditions);
    waiting.remove(driver);
    add(new Chain.Joint(driver, /* fans= */ false, 0, List.of(), List.of()));
    while (!waiting.isEmpty()) {
      take(
          waiting.stream()
              .filter(each -> each.expressions().allMatch(read -> isReady(read, each)))
              .map(this::choiceFor)
              .min(Comparator.comparing(Choice::effort))
              .orElseThrow());
    }
  }

  /**
   * Tries each inner table as the driver, and of equals takes the first.
   *
   * @param misfit says how badly a chain suits its reader
   */
  static Chain best(
      List<Operand> operands,
      List<Expr> conditions,
      ToLongFunction<Chain> misfit,
      Supplier<Expr.Column> markers) {
    return Collections.min(
            operands.stream()
                .filter(each -> each.isInner() && each.isTable())
                .map(driver -> new ChainOrder(driver, operands, conditions, markers))
                .toList(),
            Comparator.<ChainOrder>comparingInt(each -> each.products)
                .thenComparingLong(each -> misfit.applyAsLong(each.chain()))
                .thenComparingInt(each -> each.cost))
        .chain();
  }

  private Chain chain() {
    return new Chain(List.copyOf(joints));
  }

  private boolean isReady(Expr expr, Operand with) {
    return expr.positions().allMatch(each -> known.get(each) || with.positions().get(each));
  }

  private void take(Choice choice) {
    Chain.Joint joint = choice.joint();
    if (choice.needsCut()) {
      Operand rows = Operand.inner(new Origin.Joined(chain()), markers.get());
      joints.clear();
      add(new Chain.Joint(rows, /* fans= */ false, 0, List.of(), List.of()));
      joint = choiceFor(choice.original()).joint();
      cost++;
    }
    cost += joint.fans() ? 1 : 0;
    products += choice.effort() == Effort.PRODUCT ? 1 : 0;
    waiting.remove(choice.original());
    add(joint);
  }

  private void add(Chain.Joint joint) {
    known.or(joint.operand().positions());
    List<Expr> ready = conditions.stream().filter(each -> Columns.areAmong(each, known)).toList();
    conditions.removeAll(ready);
    joints.add(
        new Chain.Joint(joint.operand(), joint.fans(), joint.child(), joint.matches(), ready));
  }

  private Choice choiceFor(Operand original) {
    List<KeyMatch> all =
        original.isTable()
            ? KeyMatch.in(
                original.isInner() ? conditions : original.on(),
                original::decides,
                each -> Columns.areAmong(each, known))
            : List.of();
    Operand operand = byUniqueView(original, all);
    List<KeyPart> identity = operand.origin().identity();
    int child =
        IntStream.range(0, joints.size())
            .boxed()
            .max(
                Comparator.<Integer, Boolean>comparing(i -> KeyMatch.cover(identity, with(i, all)))
                    .thenComparingInt(i -> soughtBy(with(i, all)).size()))
            .orElseThrow();
    List<KeyMatch> matches = with(child, all);
    boolean isNamed = operand.isTable() && KeyMatch.cover(identity, all);
    boolean fans = !isNamed && !operand.keepsRows();
    boolean needsCut =
        (fans && chain().fan().isPresent())
            || (isNamed
                ? !KeyMatch.cover(identity, matches)
                : !soughtBy(matches).equals(soughtBy(all)));
    Effort effort =
        !fans
            ? needsCut
                ? Effort.LOOKUP_AFTER_CUT
                : operand.isInner() ? Effort.LOOKUP : Effort.OUTER_LOOKUP
            : operand.isTable() && all.stream().allMatch(each -> each.other().isInvariant())
                ? Effort.PRODUCT
                : Effort.FAN;
    return new Choice(
        original, new Chain.Joint(operand, fans, child, matches, List.of()), needsCut, effort);
  }

  private static Set<Expr> soughtBy(List<KeyMatch> matches) {
    return matches.stream().map(KeyMatch::own).collect(toImmutableSet());
  }

  /** Returns the equalities that one of the joints could answer for, from its records alone. */
  private List<KeyMatch> with(int joint, List<KeyMatch> all) {
    Operand child = joints.get(joint).operand();
    return all.stream()
        .filter(
            each ->
                each.other().isInvariant()
                    || (child.isTable()
                        && child.decides(each.other())
                        && (child.isInner() || Exprs.needsRecord(each.other()))))
        .toList();
  }

  /** The entry of a unique view is also found by that view's own key. */
  private static Operand byUniqueView(Operand operand, List<KeyMatch> matches) {
    if (operand.origin() instanceof Origin.Stored stored
        && !stored.item().named().identifies(stored.item().family())
        && !KeyMatch.cover(stored.identity(), matches)) {
      Origin entries = new Origin.Stored(stored.item(), stored.item().named());
      return KeyMatch.cover(entries.identity(), matches) ? operand.from(entries) : operand;
    }
    return operand;
  }
}
