package dev.colonnade.modeler.design;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.query.plan.ViewFields;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates, for each record of an entity, over the records of another that refer to it. They are
 * kept in a view of the child, grouped by its reference.
 */
final class ChildTotals {
  final QualifiedName name;
  final Entity child;
  final Entity.Link link;
  private final ViewFields fields = new ViewFields();

  /** Its aggregates get none of the names that are {@code inUse}. */
  ChildTotals(QualifiedName name, Entity child, Entity.Link link, Collection<Name> inUse) {
    this.name = name;
    this.child = child;
    this.link = link;
    keys().forEach(key -> fields.add(Printer.print(key), key, null));
    fields.avoid(inUse);
  }

  private List<Expression> keys() {
    return link.fields().stream()
        .<Expression>map(field -> new Expression.FieldValue(new Identifier(field, link.place())))
        .toList();
  }

  /** Returns what stands for an aggregate, once the view is joined as {@code alias}. */
  Expression valueOf(Expression.Invocation aggregate, @Nullable Name wanted, Name alias) {
    Place place = aggregate.place();
    Expression own = aggregate.withFields(field -> new Identifier(field.name(), field.place()));
    Expression field =
        new Expression.FieldValue(
            new Identifier(alias, fields.add(Printer.print(own), own, wanted), place));
    // A record that nothing refers to has no group.
    return aggregate.function().equals(Name.of("count"))
        ? new Expression.Invocation(
            Name.of("coalesce"), false, List.of(field, new Literal.Numeric("0", place)), place)
        : field;
  }

  /** Returns the SELECT of the view. */
  Select definition() {
    return Select.of(
        fields.selectors(),
        new From.Table(Reference.to(child.name(), link.place()), null),
        List.of(),
        keys(),
        List.of(),
        link.place());
  }
}
