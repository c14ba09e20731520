package dev.colonnade.internal.algebra;

import com.google.common.collect.Iterables;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Lookup;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which values follow from others, in the rows of one tree.
 *
 * @param joins how some of the items are looked up. In a {@link LookupChain} that is each after the
 *     first.
 * @param padded the items of which a row may have nulls in place of a record
 */
public record Dependencies(List<FromItem> items, List<Lookup> joins, List<FromItem> padded) {
  /** Returns those of a tree of filters and joins. */
  public static Dependencies of(Rel tree) {
    return new LookupChain.Walk(tree).dependencies();
  }

  /** Returns whether rows that agree on all that is {@code known} agree on {@code expr}. */
  public boolean determines(Set<Expr> known, Expr expr) {
    return firstLoose(known, expr, /* bySpelling= */ true).isEmpty();
  }

  /**
   * Returns a part of {@code expr} that can differ between rows that agree on all that is {@code
   * known}.
   *
   * @param bySpelling whether what is computed from a value may depend on how that is spelt, as
   *     {@code 1.0 || 'x'} does
   */
  public Optional<Expr> firstLoose(Set<Expr> known, Expr expr, boolean bySpelling) {
    if (known.contains(expr)) {
      return Optional.empty();
    } else if (expr instanceof Expr.Column column) {
      return isOneRecord(known, column) ? Optional.empty() : Optional.of(expr);
    }
    for (Expr operand : expr.operands()) {
      boolean isRespelt =
          bySpelling
              && operand instanceof Expr.Column column
              && Types.hasSpellings(column.type())
              && !isOneRecord(known, column)
              && !(expr instanceof Expr.Arithmetic
                  || expr instanceof Expr.RankIn
                  || (expr instanceof Expr.Call call && call.operator().isPeriod()));
      Optional<Expr> loose =
          isRespelt ? Optional.of(operand) : firstLoose(known, operand, bySpelling);
      if (loose.isPresent()) {
        return loose;
      }
    }
    return Optional.empty();
  }

  /** Returns whether all those rows have the same record of the item that {@code column} is of. */
  private boolean isOneRecord(Set<Expr> known, Expr.Column column) {
    int index = Iterables.indexOf(items, each -> each.holds(column.position()));
    if (index < 0) {
      return false;
    }
    FromItem item = items.get(index);
    if (isNamed(item, known)) {
      return true;
    }
    Lookup join = Iterables.find(joins, each -> each.offset() == item.offset(), null);
    if (join == null) {
      return false;
    }
    Stream<Expr> others =
        Stream.ofNullable(join.condition())
            .flatMap(Expr::parts)
            .filter(each -> each instanceof Expr.Column other && !item.holds(other.position()));
    return Stream.concat(join.identity().stream(), others)
        .allMatch(each -> determines(known, each));
  }

  /** Only a field that is null in no record tells a record from the nulls that stand for none. */
  private boolean isNamed(FromItem item, Set<Expr> known) {
    FamilySchema family = item.family();
    Predicate<Name> isKnown = field -> family.has(field) && known.contains(item.column(field));
    return family.identityNames().stream()
            .allMatch(field -> isKnown.test(field) || isKnown.test(FamilySchema.originalOf(field)))
        && (!padded.contains(item) || family.identityNames().stream().anyMatch(isKnown));
  }
}
