package dev.colonnade.internal.stage;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The operands that one {@link Stage} will join, in order. Immutable. */
record Chain(List<Joint> joints) {
  /**
   * An operand in its place.
   *
   * @param matches the equalities with its child, and with constants, by which it is found
   * @param filters what a row must meet once it has the operand
   */
  record Joint(
      Operand operand, boolean fans, int child, List<KeyMatch> matches, List<Expr> filters) {
    /** Returns what tells apart the matches of one row. */
    List<KeyPart> distinction() {
      if (!operand.isInner()) {
        return List.of(new KeyPart(operand.markerOrEmpty(), Direction.ASC, Name.of("match")));
      }
      return operand.origin().identity().stream()
          .filter(
              part -> part.hasTwoZeros() || matches.stream().noneMatch(each -> each.names(part)))
          .toList();
    }
  }

  Operand driver() {
    return joints.get(0).operand();
  }

  Optional<Joint> fan() {
    return joints.stream().filter(Joint::fans).findFirst();
  }

  /** Returns what tells its rows apart: first the identity of the driver. */
  List<KeyPart> identity() {
    List<KeyPart> identity = new ArrayList<>(driver().origin().identity());
    fan().ifPresent(fan -> identity.addAll(fan.distinction()));
    return identity;
  }

  Stream<Expr.Column> columns() {
    return joints.stream()
        .map(Joint::operand)
        .flatMap(each -> Stream.concat(each.origin().allColumns(), Stream.of(each.marker())));
  }

  /** Returns what a message calls one of its values. */
  Name nameOf(Expr value) {
    for (Joint each : joints) {
      if (each.operand().decides(value)
          && each.operand().origin() instanceof Origin.Stored stored) {
        return stored.item().fieldOf(value).orElse(Name.of("value"));
      } else if (each.operand().decides(value)
          && each.operand().origin() instanceof Origin.Joined rows) {
        return rows.chain().nameOf(value);
      }
    }
    return Name.of("value");
  }

  Nullability nullability() {
    return new Nullability(
        Lists.transform(joints, Joint::operand),
        joints.stream().flatMap(each -> each.filters().stream()).toList());
  }
}
