package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Columns;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.query.plan.Planner;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query on records that need no join, and the key that would serve it if it were the only one.
 *
 * @param bound with the names that the records' fields have
 * @param ownOrder its leading {@code required} name fields are there for the query, the rest for
 *     identity
 * @param verdicts remembers {@link #isServedBy}, which a search asks again and again
 */
record AccessPattern(
    Query query,
    BoundSelect bound,
    Where where,
    Shape ownOrder,
    int required,
    boolean ranksOne,
    Map<Shape, Boolean> verdicts) {
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** Works out what a SELECT needs of the records that it reads, if any order serves it. */
  static Optional<AccessPattern> of(Query query, BoundSelect bound) {
    return Planner.viewFor(bound, Schema.empty()).map(view -> of(query, bound, view));
  }

  private static AccessPattern of(Query query, BoundSelect bound, ViewSchema view) {
    Select select = bound.select();
    Where where = new Where(bound.from(), bound.chain().orElseThrow().where());
    Set<Name> asked = new HashSet<>(where.fields());
    asked.addAll(orderedBy(bound));
    asked.addAll(groupedBy(bound));
    int required =
        (int) view.columnName().stream().takeWhile(part -> asked.contains(part.field())).count();
    return new AccessPattern(
        query,
        bound,
        where,
        new Shape(
            Lists.transform(view.key(), ViewSchema.Part::field),
            select.limits().perRow() == null ? null : view.bucket(),
            view.columnName()),
        required,
        Planner.ranksOne(bound),
        new HashMap<>());
  }

  private static Set<Name> fieldsOf(Stream<Expr> values, BoundSelect bound) {
    return Columns.in(values).stream()
        .flatMap(each -> bound.from().fieldOf(each).stream())
        .collect(toImmutableSet());
  }

  private static Set<Name> orderedBy(BoundSelect bound) {
    return bound.select().orderBy().isEmpty()
        ? Set.of()
        : fieldsOf(
            bound.chain().orElseThrow().order().directed().stream().map(SortKey::expr), bound);
  }

  private static Set<Name> groupedBy(BoundSelect bound) {
    return fieldsOf(bound.chain().orElseThrow().groupKeys().stream(), bound);
  }

  /** Returns the fields that it reads. */
  Set<Name> fields() {
    return fieldsOf(bound.expressions(), bound);
  }

  Select select() {
    return bound.select();
  }

  /** Returns whether one slice of {@code shape}, or one a bucket, answers it. */
  boolean isServedBy(Shape shape, FamilySchema records) {
    if (ranksOne) {
      return shape.equals(ownOrder);
    }
    boolean isPerRow = select().limits().perRow() != null;
    boolean sameRows =
        !isPerRow
            || (Objects.equals(shape.bucket(), ownOrder.bucket())
                && Set.copyOf(shape.key()).equals(Set.copyOf(ownOrder.key())));
    return sameRows && verdicts.computeIfAbsent(shape, unused -> isSliceOf(shape.over(records)));
  }

  /**
   * Returns whether it reads a slice of a layout, whose rows need not be those of {@link
   * #ownOrder}.
   */
  boolean isSliceOf(FamilySchema layout) {
    return Planner.fit(bound, layout)
        .filter(read -> !read.slice().scansRows() || select().limits().perRow() != null)
        .isPresent();
  }

  /** Returns what the query does with a field of a key, if anything. */
  Optional<String> useOf(Name field) {
    if (where.fields().contains(field) && !ranksOne) {
      return Optional.of(where.lists(field) ? "tested for equality" : "tested by a range");
    } else if (orderedBy(bound).contains(field)) {
      return Optional.of("the order");
    }
    return groupedBy(bound).contains(field) ? Optional.of("the groups") : Optional.empty();
  }
}
