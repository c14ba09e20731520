package dev.colonnade.query.plan;

import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.ViewBinder;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The view with a SELECT that would serve another SELECT, which no sorted copy can.
 *
 * @param views those that do not exist yet
 * @param reading the SELECT that then has the same answer
 */
public record ComputedAdvice(List<ViewSchema> views, Select reading) {
  /** Returns the advice for a SELECT, if there is any. */
  public static Optional<ComputedAdvice> of(BoundSelect query, Schema schema) {
    return dependsOnRows(query)
        ? Optional.empty()
        : Precomputation.of(query, schema)
            .filter(Precomputation::computes)
            .flatMap(split -> of(split, query, schema));
  }

  /**
   * Returns the advice for a SELECT, if it is better than a sorted copy. One with no KEY would have
   * every record read, where a view can be keyed by what a JOIN or an UNNEST brings.
   *
   * @param sorted the copy that would serve it, if any would
   */
  public static Optional<ComputedAdvice> inPlaceOf(
      @Nullable ViewSchema sorted, BoundSelect query, Schema schema) {
    if (sorted == null) {
      return of(query, schema);
    }
    return sorted.key().isEmpty() && query.chain().isEmpty()
        ? of(query, schema).filter(ComputedAdvice::isKeyed)
        : Optional.empty();
  }

  /** Returns whether each of its new views has a KEY. */
  public boolean isKeyed() {
    return views.stream().noneMatch(view -> view.key().isEmpty());
  }

  /** Returns whether the answer depends on the row key or the order of what FROM names. */
  public static boolean dependsOnRows(BoundSelect query) {
    Select.Limits limits = query.select().limits();
    return limits.perRow() != null
        || (query.select().orderBy().isEmpty() && (limits.takeTies() || query.hasBareRanks()));
  }

  private static Optional<ComputedAdvice> of(
      Precomputation split, BoundSelect query, Schema schema) {
    QualifiedName source = query.from().named().name();
    QualifiedName name =
        QualifiedName.firstFree(
            source.keyspace(),
            source.name()
                + (query.select().distinct()
                    ? "_distinct"
                    : split.groups()
                        ? "_totals"
                        : query.select().joins().isEmpty() ? "_computed" : "_joined"),
            each -> schema.find(each).isEmpty());
    Scope scope = new Scope(schema, null);
    ViewFields fields = new ViewFields();
    Select reading = split.reading(fields, name);
    Select definition = split.definition(fields);
    ViewSchema plain = ViewBinder.bind(name, null, definition, scope);
    Schema larger = schema.with(plain);
    BoundSelect bound = BoundSelect.of(reading, scope.withSchema(larger));
    ViewSchema order = Planner.viewFor(bound, larger).orElse(null);
    if (Planner.ranksOne(bound)) {
      return Optional.empty();
    }
    // With no layout of its own, a view is sorted by what identifies a result.
    for (ViewSchema layout : Arrays.asList(order == null ? null : asWritten(order), null)) {
      ViewSchema view = ViewBinder.bind(name, layout, definition, scope);
      if (serves(view, reading, schema)) {
        return existing(layout, definition, scope)
            .or(() -> existing(null, definition, scope))
            .map(other -> reading(other, reading, schema))
            .or(() -> Optional.of(new ComputedAdvice(List.of(view), reading)));
      }
    }
    return Optional.empty();
  }

  /** Returns the view that has this layout and this SELECT, if there is one. */
  private static Optional<ViewSchema> existing(
      @Nullable ViewSchema layout, Select definition, Scope scope) {
    return scope.schema().all(ViewSchema.class).stream()
        .filter(each -> each.computation() != null)
        .filter(each -> each.equals(ViewBinder.bind(each.name(), layout, definition, scope)))
        .findFirst();
  }

  /** Returns a layout without the hidden fields, which the store adds again. */
  private static ViewSchema asWritten(ViewSchema order) {
    Set<Name> seen = new HashSet<>();
    UnaryOperator<List<ViewSchema.Part>> visible =
        parts ->
            parts.stream()
                .map(
                    part ->
                        new ViewSchema.Part(
                            FamilySchema.originalOf(part.field()), part.direction()))
                .filter(
                    part ->
                        !HiddenNames.contains(part.field().toString()) && seen.add(part.field()))
                .toList();
    List<ViewSchema.Part> key = visible.apply(order.key());
    List<ViewSchema.Part> name = visible.apply(order.columnName());
    return seen.isEmpty()
        ? order
        : new ViewSchema(order.name(), order.family(), key, order.bucket(), name, 0, null);
  }

  private static boolean serves(ViewSchema view, Select reading, Schema schema) {
    Schema larger = schema.with(view);
    // With filtering allowed, a refusal does not look for advice of its own.
    BoundSelect bound = BoundSelect.of(reading.withFiltering(true), new Scope(larger, null));
    return Planner.plan(bound, larger, /* filters= */ false) instanceof Plan.Ready;
  }

  /** Returns the advice to read a view that exists, which may have to be sorted another way. */
  private static ComputedAdvice reading(ViewSchema view, Select select, Schema schema) {
    Select reading = select.withFrom(Reference.to(view.name(), select.place()), select.alias());
    BoundSelect bound = BoundSelect.of(reading, new Scope(schema, null));
    boolean isServed =
        schema.tablesOf(view.name()).stream()
            .anyMatch(each -> Planner.fit(bound, each).isPresent());
    return new ComputedAdvice(
        isServed ? List.of() : Planner.viewFor(bound, schema).stream().toList(), reading);
  }

  /** Returns the statements that make the views, each on lines of its own. */
  public String creation(Name selected) {
    return views.stream().map(view -> Printer.print(view, selected) + "\n").collect(joining());
  }

  /** Returns the advice in words, for someone who has {@code selected} in use. */
  String print(Name selected) {
    return (views.isEmpty()
            ? "a view has the answer, if you read it by its name:"
            : "this view would serve it, if you read it by its name:")
        + "\n"
        + creation(selected)
        + Printer.print(reading.within(selected))
        + ";";
  }
}
