package dev.colonnade.internal.stage;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.ValueOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Chooses how the tables of a chain find each other's records: by a slice of one row, or else
 * through an index. So nothing is scanned.
 *
 * @param moved where the stage has each column of the chain
 */
record Searches(Chain chain, Map<Expr, Expr> moved) {
  /** {@code rest} are the fields of the stage's target, but for those that its driver decides. */
  Stage.Link linkOf(Chain.Joint joint, List<Expr> rest) {
    List<KeyMatch> back =
        joint.matches().stream()
            .filter(each -> !each.other().isInvariant())
            .map(KeyMatch::mirrored)
            .toList();
    int child = back.isEmpty() ? 0 : joint.child();
    return new Stage.Link(matches(joint, rest), child, referrers(chain.joints().get(child), back));
  }

  private Stage.Search matches(Chain.Joint joint, List<Expr> rest) {
    List<KeyPart> identity = joint.operand().origin().identity();
    List<KeyMatch> leading = KeyMatch.leading(identity, joint.matches());
    List<Expr> after = identity.stream().skip(leading.size()).map(KeyPart::value).toList();
    // A fan's matches must come as the target sorts them.
    boolean isInOrder =
        !joint.fans() || Iterables.elementsEqual(after, Iterables.limit(rest, after.size()));
    boolean isSlice =
        after.isEmpty()
            || (isInOrder
                && isSlice(joint, leading, joint.matches())
                && ownConditions(joint).allMatch(each -> isAmong(each, leading)));
    return isSlice ? slice(leading) : index(joint, joint.matches());
  }

  private static boolean isAmong(Expr condition, List<KeyMatch> matches) {
    return matches.stream().anyMatch(each -> each.equality().condition().equals(condition));
  }

  private Stage.Search referrers(Chain.Joint child, List<KeyMatch> back) {
    List<KeyMatch> leading = KeyMatch.leading(child.operand().origin().identity(), back);
    return isSlice(child, leading, back) ? slice(leading) : index(child, back);
  }

  /**
   * Returns whether a slice has just the records for which {@code all} hold, and lies in one row.
   */
  private static boolean isSlice(Chain.Joint table, List<KeyMatch> leading, List<KeyMatch> all) {
    Origin origin = table.operand().origin();
    List<KeyPart> identity = origin.identity();
    boolean hasBuckets = origin instanceof Origin.Stored stored && stored.table().bucket() != null;
    return identity.stream().limit(leading.size()).noneMatch(KeyPart::hasTwoZeros)
        && (leading.size() == identity.size()
            || (leading.size() >= origin.keySize()
                && !hasBuckets
                && all.stream()
                    .allMatch(
                        each -> leading.stream().anyMatch(one -> one.own().equals(each.own())))));
  }

  private Stage.Search slice(List<KeyMatch> leading) {
    return search(
        leading,
        Lists.transform(leading, each -> new ValueOrder(each.own().type())),
        false,
        List.of());
  }

  private Stage.Search index(Chain.Joint table, List<KeyMatch> matches) {
    return search(
        matches, Lists.transform(matches, KeyMatch::order), true, ownConditions(table).toList());
  }

  private Stage.Search search(
      List<KeyMatch> matches, List<ValueOrder> orders, boolean isIndexed, List<Expr> filters) {
    return new Stage.Search(
        Exprs.replace(Lists.transform(matches, KeyMatch::own), moved),
        Exprs.replace(Lists.transform(matches, KeyMatch::other), moved),
        List.copyOf(orders),
        isIndexed,
        Exprs.replace(filters, moved));
  }

  private static Stream<Expr> ownConditions(Chain.Joint joint) {
    Operand operand = joint.operand();
    return (operand.isInner() ? joint.filters() : operand.on()).stream().filter(operand::decides);
  }
}
