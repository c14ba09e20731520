package dev.colonnade.modeler.design;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a query that the user has written on a designed view into terms of what that view reads. */
final class Unfolding {
  private Unfolding() {}

  static @Nullable Select selectOf(Statement statement) {
    return statement instanceof SchemaStatement.CreateQuery create
        ? create.select()
        : statement instanceof Select select ? select : null;
  }

  /**
   * Returns the new text of a statement, if it is a query of one of the {@code designed} views that
   * can do without it.
   */
  static Optional<String> of(Statement statement, Map<Name, Statement> designed) {
    Select written = selectOf(statement);
    Select unfolded = written == null ? null : unfold(written, designed);
    if (unfolded == null || unfolded.equals(written)) {
      return Optional.empty();
    }
    return Optional.of(
        (statement instanceof SchemaStatement.CreateQuery create
                ? DesignPrinter.headOf(create.name())
                : "")
            + Printer.print(unfolded));
  }

  private static Select unfold(Select select, Map<Name, Statement> designed) {
    if (!select.isFlat()
        || select.selectors().stream().anyMatch(each -> each.value() instanceof Expression.Star)) {
      return select;
    }
    Statement view = designed.get(select.from().name());
    if (view instanceof SchemaStatement.CreateView sorted) {
      return unfold(Holding.renamed(select, sorted.family()), designed);
    }
    boolean groups =
        !select.groupBy().isEmpty()
            || select.distinct()
            || select.expressions().flatMap(Expression::parts).anyMatch(Expression::isAggregate);
    return view instanceof SchemaStatement.CreateComputedView computed
            && select.readsOneTable()
            && !groups
        ? merge(select, computed.select())
        : select;
  }

  private static Select merge(Select select, Select view) {
    Map<Name, Expression> fields = new HashMap<>();
    view.selectors().forEach(each -> fields.put(nameOf(each).orElseThrow(), each.value()));
    UnaryOperator<Expression> defined =
        text ->
            text.replacing(
                part ->
                    part instanceof Expression.FieldValue value
                            && fields.containsKey(value.field().name())
                        ? fields.get(value.field().name())
                        : null);
    Map<Boolean, List<Expression>> tests =
        select.where().stream()
            .map(defined)
            .collect(partitioningBy(test -> test.parts().anyMatch(Expression::isAggregate)));
    return new Select(
        List.of(),
        view.distinct(),
        select.selectors().stream()
            .map(
                each ->
                    Printer.headed(
                        defined.apply(each.value()),
                        nameOf(each).orElse(Name.abridged(Printer.print(each.value())))))
            .toList(),
        view.source(),
        Stream.concat(view.where().stream(), requireNonNull(tests.get(false)).stream()).toList(),
        view.groupBy(),
        Stream.concat(view.having().stream(), requireNonNull(tests.get(true)).stream()).toList(),
        select.orderBy().stream()
            .map(
                each ->
                    each.value() instanceof Expression.FieldValue value
                            && value.field().qualifier() == null
                            && select.aliases().contains(value.field().name())
                        ? each
                        : each.of(defined.apply(each.value())))
            .toList(),
        select.limits(),
        select.allowsFiltering(),
        select.place());
  }

  private static Optional<Name> nameOf(Select.Selector selector) {
    return Optional.ofNullable(
            selector.alias() != null
                ? selector.alias()
                : selector.value() instanceof Expression.FieldValue plain ? plain.field() : null)
        .map(Identifier::name);
  }
}
