package dev.colonnade.internal.stage;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.algebra.Equality;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An equality by which each side of a join can find the other, since both values can be written as
 * one key.
 *
 * @param own of the operand that is being joined
 * @param order that of such a key
 */
record KeyMatch(Expr own, Expr other, ValueOrder order, Equality equality) {
  /** Returns those among some conditions. */
  static List<KeyMatch> in(List<Expr> conditions, Predicate<Expr> isOwn, Predicate<Expr> isOther) {
    return conditions.stream()
        .flatMap(each -> Equality.of(each, isOwn, isOther).flatMap(KeyMatch::of).stream())
        .toList();
  }

  private static Optional<KeyMatch> of(Equality equality) {
    return Stream.of(equality.own(), equality.other())
        .filter(side -> isKeyFor(side, equality))
        .findFirst()
        .map(
            side ->
                new KeyMatch(
                    equality.own(), equality.other(), new ValueOrder(side.type()), equality));
  }

  private static boolean isKeyFor(Expr side, Equality equality) {
    Expr opposite = side.equals(equality.own()) ? equality.other() : equality.own();
    return FieldTest.sortsAsKey(
        equality.order(), side.type(), opposite.type(), /* isBound= */ false);
  }

  /** Returns whether, of all the different values of {@link #own}, at most one can match. */
  boolean namesOwn() {
    return isKeyFor(own, equality);
  }

  /** Returns it as the other side sees it. */
  KeyMatch mirrored() {
    return new KeyMatch(
        /* own= */ other,
        /* other= */ own,
        order,
        new Equality(/* own= */ other, /* other= */ own, equality.order(), equality.condition()));
  }

  /** Returns one for each of the first parts of a key, as far as {@code matches} give them. */
  static List<KeyMatch> leading(List<KeyPart> key, List<KeyMatch> matches) {
    List<KeyMatch> found = new ArrayList<>();
    for (KeyPart part : key) {
      KeyMatch match = Iterables.find(matches, each -> each.names(part), null);
      if (match == null) {
        break;
      }
      found.add(match);
    }
    return found;
  }

  boolean names(KeyPart part) {
    return own.equals(part.value()) && namesOwn();
  }

  /** Returns whether some equalities give the whole of a key. */
  static boolean cover(List<KeyPart> key, List<KeyMatch> matches) {
    return leading(key, matches).size() == key.size();
  }
}
