package dev.colonnade.internal.algebra;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Lookup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree that reads one table, looks up at most one record of each other table for each of its
 * records, and may group them. That is what a design can weigh.
 *
 * @param where what must hold of the joined rows
 * @param group null if it does not group
 * @param order that of ORDER BY, or the one in which WITH TIES compares
 */
public record LookupChain(
    Dependencies sources,
    List<Expr> where,
    Rel.@Nullable Group group,
    List<Expr> having,
    SortOrder order) {
  /** Returns a tree as a chain, if it is one. Its ranks and limits are left aside. */
  public static Optional<LookupChain> of(Rel tree) {
    SelectClauses top = SelectClauses.of(tree);
    Walk walk = new Walk(top.rows());
    return walk.isChain
        ? Optional.of(
            new LookupChain(
                walk.dependencies(),
                List.copyOf(walk.where),
                top.group(),
                top.having(),
                top.order()))
        : Optional.empty();
  }

  /** Returns the first table. */
  public FromItem from() {
    return sources.items().get(0);
  }

  /** Returns the keys of its groups, if it has any. */
  public List<Expr> groupKeys() {
    return group == null ? List.of() : group.keys();
  }

  /** Finds the lookups among the joins that follow the first table of a tree. */
  static final class Walk {
    private final List<FromItem> items;
    private final List<FromItem> padded;
    private final List<Lookup> lookups = new ArrayList<>();
    private final List<Expr> where = new ArrayList<>();
    private final List<Expr> ofFirst = new ArrayList<>();
    private boolean isChain = true;

    Walk(Rel tree) {
      this.items = tree.items().toList();
      this.padded = tree.parts().flatMap(Walk::paddedSidesOf).flatMap(Rel::items).toList();
      add(tree);
      where.addAll(ofFirst);
    }

    private static Stream<Rel> paddedSidesOf(Rel node) {
      if (!(node instanceof Rel.Join join) || join.kind() == JoinKind.INNER) {
        return Stream.of();
      }
      return join.kind() == JoinKind.FULL ? join.inputs().stream() : Stream.of(join.right());
    }

    Dependencies dependencies() {
      return new Dependencies(items, List.copyOf(lookups), padded);
    }

    private void add(Rel tree) {
      if (tree instanceof Rel.Filter filter) {
        (filter.input() instanceof Rel.Scan ? ofFirst : where).addAll(filter.conditions());
        add(filter.input());
      } else if (tree instanceof Rel.Join join) {
        add(join.left());
        if (join.kind() == JoinKind.FULL) {
          // For an unmatched right row, nothing has been looked up.
          lookups.clear();
        }
        isChain &= addLookup(join);
      } else {
        isChain &= tree instanceof Rel.Scan;
      }
    }

    private boolean addLookup(Rel.Join join) {
      List<Expr> on = new ArrayList<>(join.conditions());
      Rel right = join.right();
      if (right instanceof Rel.Filter filter) {
        on.addAll(filter.conditions());
        right = filter.input();
      }
      boolean outer = join.kind() == JoinKind.LEFT;
      if (!(right instanceof Rel.Scan scan) || !(outer || join.kind() == JoinKind.INNER)) {
        return false;
      }
      Optional<KeyedJoin> found = KeyedJoin.of(scan.item(), on, outer);
      if (found.isEmpty() && !outer) {
        // After a comma, the condition is in WHERE.
        BitSet known = join.defined();
        List<Expr> ready = where.stream().filter(each -> Columns.areAmong(each, known)).toList();
        found = KeyedJoin.of(scan.item(), Lists.newArrayList(Iterables.concat(on, ready)), false);
        found.ifPresent(unused -> where.removeAll(ready));
      }
      found.ifPresent(
          keyed -> {
            lookups.add(keyed.lookup());
            where.addAll(keyed.filters());
          });
      return found.isPresent();
    }
  }
}
