package dev.colonnade.query.plan;

import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.bind.BoundSelect;
import dev.colonnade.ddl.bind.ViewBinder;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;

/**
 * The view with a SELECT that would serve another SELECT, which no sorted copy can.
 *
 * @param views those that do not exist yet. A view lacks the entries with a null in its name, so
 *     where those are wanted a second one sorts the results of the first.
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
                + (query.chain().orElseThrow().group() != null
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
    if (order == null || Planner.ranksOne(bound)) {
      return Optional.empty();
    }
    Where where = new Where(bound.from(), bound.chain().orElseThrow().where());
    boolean wantsNulls = !order.identityNames().stream().allMatch(where::excludesNulls);
    ViewSchema layout = wantsNulls ? null : order;
    for (ViewSchema other : schema.all(ViewSchema.class)) {
      if (other.computation() != null
          && other.equals(ViewBinder.bind(other.name(), layout, definition, scope))) {
        return Optional.of(reading(other, reading, schema));
      }
    }
    return Optional.of(
        new ComputedAdvice(
            wantsNulls
                ? List.of(plain, order)
                : List.of(ViewBinder.bind(name, order, definition, scope)),
            reading));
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
