package dev.colonnade.internal.stage;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Conditions;
import dev.colonnade.internal.algebra.Dependencies;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.JoinKind;
import dev.colonnade.internal.operator.Joining;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes a bound tree apart into {@link Block}s. What is not an inner join becomes a block of its
 * own, which is then an operand of the one around it.
 *
 * @param sorted what the view is sorted by, as the bound tree has it
 * @param uses how often the tree and the outputs read each of its columns
 */
record Flattening(List<Expr> sorted, Multiset<Expr> uses) {
  /** Joins the rows of a tree to those of a block. */
  void add(Block block, Rel tree) {
    if (tree instanceof Rel.Scan scan) {
      FromItem own = block.addTable(scan.item());
      own.family()
          .fieldNames()
          .forEach(each -> block.meanings.put(scan.item().column(each), own.column(each)));
    } else if (tree instanceof Rel.Unnest unnest) {
      addElements(block, block.translate(unnest.collection()), unnest.columns());
    } else if (tree instanceof Rel.Project project) {
      add(block, project.input());
      for (int i = 0; i < project.values().size(); i++) {
        block.meanings.put(project.column(i), block.translate(project.values().get(i)));
      }
    } else if (tree instanceof Rel.Filter
        || (tree instanceof Rel.Join join && join.kind() == JoinKind.INNER)) {
      List<Expr> conditions = tree.expressions().toList();
      block.awaited.addAll(conditions);
      tree.inputs().forEach(each -> add(block, each));
      block.awaited.subList(block.awaited.size() - conditions.size(), block.awaited.size()).clear();
      block.require(conditions);
    } else if (tree instanceof Rel.Join join) {
      addOuter(block, join);
    } else if (tree instanceof Rel.Group group) {
      addGroups(block, group);
    } else if (tree instanceof Rel.SetOperation operation) {
      new SetOperations(block).add(operation, each -> inner(block, each));
    } else if (tree instanceof Rel.Sort sort) {
      add(block, sort.input());
    } else {
      checkArgument(tree instanceof Rel.One, "no view keeps %s", tree);
    }
  }

  static void addElements(Block block, Expr collection, List<Expr.Column> bound) {
    List<Expr.Column> columns = new ArrayList<>();
    for (Expr.Column each : bound) {
      columns.add(block.newColumn(each.type()));
      block.meanings.put(each, Iterables.getLast(columns));
    }
    columns.add(block.newColumn(Types.BIGINT));
    block.operands.add(block.newOperand(new Origin.Unnested(collection, columns)));
  }

  private Block inner(Block outer, Rel tree) {
    Block inner = outer.inner();
    add(inner, tree);
    return inner;
  }

  private void addOuter(Block block, Rel.Join join) {
    if (join.kind() == JoinKind.FULL) {
      addFull(block, join);
      return;
    }
    add(block, join.left());
    Rel matches = join.right().where(join.conditions());
    Joining.Mark mark = join.mark();
    if (mark != null) {
      Expr.Column value = new Expr.Column(mark.position(), Types.BOOLEAN);
      boolean mayBeUnknown =
          !block.awaited.contains(value)
              && !(uses.count(value) == 1 && takesUnknownAsFalse(block.awaited, value));
      block.meanings.put(
          value,
          mark.test() == null
              ? exists(block, matches)
              : in(block, matches, mark.test(), mayBeUnknown));
      return;
    }
    Block right = inner(block, matches);
    Optional<Expr> isMatched = attach(block, right, join.kind());
    boolean padsColumns = !right.operands.stream().allMatch(Operand::keepsRows);
    right.meanings.forEach(
        (bound, value) -> {
          if (bound instanceof Expr.Column) {
            block.meanings.put(
                bound,
                isMatched.isEmpty()
                        || (padsColumns && value instanceof Expr.Column && right.isOwn(value))
                    ? value
                    : Exprs.onlyIf(isMatched.get(), value));
          }
        });
  }

  /** Returns whether a value is among some conditions, or under just AND and OR in those. */
  private static boolean takesUnknownAsFalse(List<Expr> conditions, Expr value) {
    for (Expr each : conditions) {
      if (each.equals(value)
          || (each instanceof Expr.Call call
              && (call.operator() == Operator.AND || call.operator() == Operator.OR)
              && takesUnknownAsFalse(call.operands(), value))) {
        return true;
      }
    }
    return false;
  }

  /** It is a LEFT JOIN, and then the right rows that match none. */
  private void addFull(Block block, Rel.Join join) {
    Block matched =
        inner(block, new Rel.Join(JoinKind.LEFT, join.left(), join.right(), join.conditions()));
    Block unmatched = inner(block, join.right());
    unmatched.conditions.add(Exprs.not(exists(unmatched, join.left().where(join.conditions()))));
    List<Expr> bound =
        matched.meanings.keySet().stream().filter(Expr.Column.class::isInstance).toList();
    List<Expr.Column> columns =
        SetOperations.unite(
            block,
            List.of(matched, unmatched),
            Stream.of(matched, unmatched)
                .map(
                    side ->
                        bound.stream()
                            .map(
                                each ->
                                    side.meanings.getOrDefault(
                                        each, new Expr.Constant(null, each.type())))
                            .toList())
                .toList());
    Streams.forEachPair(bound.stream(), columns.stream(), block.meanings::put);
  }

  /** Joins an inner block as {@code kind}, and returns whether a row has a match, unless all do. */
  private static Optional<Expr> attach(Block block, Block inner, JoinKind kind) {
    if (inner.operands.stream().allMatch(Operand::keepsRows)) {
      block.operands.addAll(inner.operands);
      return inner.conditions.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Exprs.choose(
                  Conditions.connect(Operator.AND, inner.conditions), Exprs.TRUE, Exprs.FALSE));
    }
    Operand joined;
    if (inner.operands.size() == 1 && inner.operands.get(0).isInner()) {
      joined = inner.operands.get(0).joined(kind, List.copyOf(inner.conditions));
    } else {
      if (!inner.hasOwnOperands()) {
        inner.localize(inner.outerColumns(Stream.of()));
      }
      joined = block.newOperand(new Origin.Joined(inner.chain())).joined(kind, inner.correlation());
    }
    block.operands.add(joined);
    return Optional.of(joined.marker().isNotNull());
  }

  private Expr exists(Block block, Rel rows) {
    return exists(block, inner(block, rows));
  }

  /** Counting the rows under each key lets only the first and the last of them change anything. */
  private static Expr exists(Block block, Block rows) {
    boolean isLookup =
        rows.operands.size() == 1
            && KeyMatch.cover(rows.operands.get(0).origin().identity(), rows.givenValues());
    Block found = rows;
    if (!isLookup
        && !rows.operands.stream().allMatch(Operand::keepsRows)
        && rows.hasOwnOperands()
        && rows.isCorrelatedByKeys()) {
      found = block.inner();
      new Gathering(rows, List.of(), List.of(), List.of()).addTo(found, /* isTotal= */ false);
    }
    return attach(block, found, JoinKind.SEMI).orElse(Exprs.TRUE);
  }

  /** Where no value is equal, a null on either side makes it unknown. */
  private Expr in(Block block, Rel rows, Expr test, boolean mayBeUnknown) {
    Expr isFound = exists(block, rows.where(List.of(test)));
    if (!mayBeUnknown) {
      return isFound;
    }
    List<Expr> doubts = new ArrayList<>();
    Block all = inner(block, rows);
    Expr own = all.translate(test);
    if (own instanceof Expr.Comparison pair && pair.left().size() == 1) {
      Expr subject = pair.left().get(0);
      if (all.nullability().mayBeNull(pair.right().get(0))) {
        doubts.add(exists(block, rows.where(List.of(Exprs.isNull(test.operands().get(1))))));
      }
      if (block.nullability().mayBeNull(subject)) {
        doubts.add(
            Conditions.connect(Operator.AND, List.of(Exprs.isNull(subject), exists(block, all))));
      }
    } else if (new Nullability(
            Lists.newArrayList(Iterables.concat(block.operands, all.operands)), all.conditions)
        .mayBeNull(own)) {
      all.conditions.add(Exprs.isNull(own));
      doubts.add(exists(block, all));
    }
    return doubts.isEmpty()
        ? isFound
        : Exprs.choose(
            isFound,
            Exprs.TRUE,
            Exprs.onlyIf(Exprs.not(Conditions.connect(Operator.OR, doubts)), Exprs.FALSE));
  }

  private void addGroups(Block block, Rel.Group group) {
    Block members = inner(block, group.input());
    Gathering gathering =
        new Gathering(
            members,
            members.translate(group.keys()),
            members.translate(identifying(group)),
            group.aggregates().stream().map(each -> each.replacing(members::translate)).toList());
    List<Expr> made = gathering.addTo(block, group.keys().isEmpty());
    block.meanings.putAll(members.meanings);
    BitSet own = group.defined();
    Streams.forEachPair(
        Stream.concat(group.keys().stream(), group.aggregates().stream().map(Aggregate::result)),
        made.stream(),
        (bound, value) -> {
          if (bound.positions().anyMatch(own::get)) {
            block.meanings.put(bound, value);
          }
        });
  }

  /** Returns those keys of GROUP BY that settle the others, in the view's order. */
  private List<Expr> identifying(Rel.Group group) {
    Dependencies sources = Dependencies.of(group.input());
    List<Expr> keys = new ArrayList<>(group.keys());
    List<Expr> dispensable = new ArrayList<>(Lists.reverse(keys));
    dispensable.sort(Comparator.comparing(sorted::contains));
    for (Expr key : dispensable) {
      Set<Expr> others = Sets.difference(Set.copyOf(keys), Set.of(key));
      // The records under -0.0 and 0.0 are in one group, so such a key names neither.
      Set<Expr> known =
          others.containsAll(Columns.in(Stream.of(key)))
              ? others
              : Sets.filter(others, each -> !KeyPart.hasTwoZeros(each));
      if (sources.determines(known, key)) {
        keys.remove(key);
      }
    }
    // Hidden keys are named by their places, which must be the same when the view is read as
    // printed.
    keys.sort(
        Comparator.comparingInt(key -> sorted.contains(key) ? sorted.indexOf(key) : sorted.size()));
    return keys;
  }
}
