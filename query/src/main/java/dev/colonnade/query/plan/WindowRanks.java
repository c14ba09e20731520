package dev.colonnade.query.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.WindowCall;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Kind;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Rewrites {@code rank() OVER (…)} as a lookup in a view that has its order, where the SELECT skips
 * or filters the ranked rows. Then the rows ahead need not be read, and the filter can narrow the
 * read.
 */
record WindowRanks(Function<FromItem, List<FamilySchema>> tables) {
  /** Returns the tree with such ranks looked up, if it has any. */
  Optional<Rel> rewrite(Rel tree) {
    return rewrite(tree, /* isCut= */ false);
  }

  private Optional<Rel> rewrite(Rel node, boolean isCut) {
    if (node instanceof Rel.Window window) {
      return isCut ? lookUp(window) : Optional.empty();
    } else if (node instanceof Rel.Filter filter) {
      return rewrite(filter.input(), true).map(input -> input.where(filter.conditions()));
    } else if (node instanceof Rel.Limit limit) {
      return rewrite(limit.input(), limit.offset() != null)
          .map(
              input ->
                  new Rel.Limit(
                      input, limit.partition(), limit.offset(), limit.count(), limit.ties()));
    } else if (node instanceof Rel.Around around) {
      return rewrite(around.input(), true)
          .map(input -> new Rel.Around(input, around.count(), around.conditions()));
    } else if (node instanceof Rel.Project project) {
      return rewrite(project.input(), isCut)
          .map(input -> new Rel.Project(input, project.first(), project.values()));
    }
    return node instanceof Rel.Sort sort
        ? rewrite(sort.input(), isCut).map(input -> new Rel.Sort(input, sort.order()))
        : Optional.empty();
  }

  private Optional<Rel> lookUp(Rel.Window window) {
    JoinGraph graph = JoinGraph.of(window.input());
    if (graph.units().size() > 1
        || !(graph.units().get(0).rows() instanceof Rel.Scan scan)
        || !window.windowing().calls().stream()
            .allMatch(
                call -> call.measure() != null && call.measure() != Ranking.Measure.DENSE_RANK)) {
      return Optional.empty();
    }
    Where where = new Where(scan.item(), graph.conditions());
    return tables.apply(scan.item()).stream()
        .flatMap(table -> lookUp(window, where, table).stream())
        .findFirst();
  }

  /**
   * The rows that the window ranks together must be just the records that share some leading fields
   * of the table.
   */
  private static Optional<Rel> lookUp(Rel.Window window, Where where, FamilySchema table) {
    FromItem item = where.item();
    List<SortKey> order = window.windowing().order();
    List<Expr> stored = item.columns(table.identityNames());
    int scope =
        order.isEmpty()
            ? -1
            : Collections.indexOfSubList(stored, Lists.transform(order, SortKey::expr));
    if (scope < table.key().size()
        || table.columnName().isEmpty()
        || (table.bucket() != null && table.indexOf(table.bucket().field()) != scope)) {
      return Optional.empty();
    }
    List<Expr> peers = stored.subList(0, scope);
    List<Expr> partition = Lists.transform(window.windowing().partition(), SortKey::expr);
    Set<Boolean> mirrored =
        IntStream.range(0, order.size())
            .mapToObj(i -> order.get(i).direction() != table.identity().get(scope + i).direction())
            .collect(toImmutableSet());
    boolean isSame =
        mirrored.size() == 1
            && peers.containsAll(partition)
            && peers.stream()
                .allMatch(each -> partition.contains(each) || where.constants().contains(each))
            && table.identityNames().stream().allMatch(where::excludesNulls)
            && table.identity().stream()
                .noneMatch(
                    field ->
                        field.type().kind() == Kind.DOUBLE
                            && item.family().identityNames().contains(field.name()))
            && where.conditions().stream()
                .allMatch(
                    each ->
                        stored.stream().anyMatch(field -> field.isNotNull().equals(each))
                            || FieldTest.of(each, item, Expr::isInvariant)
                                .filter(test -> peers.containsAll(item.columns(test.fields())))
                                .isPresent());
    Rel rows = window.input();
    for (WindowCall call : window.windowing().calls()) {
      Expr place =
          new Expr.RankIn(
              requireNonNull(call.measure()),
              table.name(),
              stored,
              scope,
              scope + order.size(),
              mirrored.contains(true));
      rows = new Rel.Project(rows, call.result().position(), List.of(place));
    }
    return isSame ? Optional.of(rows) : Optional.empty();
  }
}
