package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The items after one SELECT, each {@code *} written out, and how other clauses refer to them. */
final class Selectors {
  /** {@code field} is what it names, if it is just a field. */
  private record Item(Select.Selector written, Namespace.@Nullable Attribute field) {}

  private final Binder binder;
  private final Binding binding;
  private final boolean isOutermost;
  private final List<Item> items = new ArrayList<>();

  Selectors(List<Select.Selector> written, Binder binder, Binding binding) {
    this.binder = binder;
    this.binding = binding;
    this.isOutermost = binding.isOutermost();
    for (Select.Selector each : written) {
      if (each.value() instanceof Expression.Star star) {
        for (Namespace.Attribute field :
            Iterables.filter(binder.names().expand(star), this::isDeclared)) {
          Expression text =
              new Expression.FieldValue(new Identifier(field.table(), field.name(), star.place()));
          items.add(
              new Item(new Select.Selector(binder.standIn(field.mention(), text), null), field));
        }
      } else {
        items.add(
            new Item(
                each,
                each.value() instanceof Expression.FieldValue value
                    ? binder.names().resolve(value.field())
                    : null));
      }
    }
  }

  private boolean isDeclared(Namespace.Attribute field) {
    FromItem item = field.item();
    return item == null
        || !binding.scope.undeclared().containsEntry(item.family().name(), field.name());
  }

  /** Binds those that {@code which} picks, so that other clauses find them bound. */
  List<Expr> bind(Predicate<Expression> which) {
    return items.stream()
        .map(each -> each.written().value())
        .filter(which)
        .map(this::valueOf)
        .toList();
  }

  private Expr valueOf(Expression value) {
    return binder.bind(value, isOutermost && value instanceof Literal ? Types.ANY : null);
  }

  /**
   * In a statement's results, fields of one name in several tables are told apart by their headings
   * too.
   */
  List<BoundSelect.Output> outputs() {
    List<BoundSelect.Output> outputs = new ArrayList<>();
    Map<Name, Expr> headed = new HashMap<>();
    for (Item item : items) {
      Expr value = valueOf(item.written().value());
      if (item.written().value() instanceof Literal literal) {
        binding.literals.put(value, literal);
      }
      Name heading = headingOf(item);
      boolean isTaken = !headed.computeIfAbsent(heading, unused -> value).equals(value);
      Name table =
          item.field() == null || item.written().alias() != null ? null : item.field().table();
      outputs.add(
          new BoundSelect.Output(
              isOutermost && isTaken && table != null
                  ? Name.abridged(table + "." + heading)
                  : heading,
              value));
    }
    return outputs;
  }

  private Name headingOf(Item item) {
    Expression value = item.written().value();
    if (item.written().alias() != null) {
      return item.written().alias().name();
    } else if (item.field() != null) {
      return item.field().name();
    }
    return Name.abridged(
        value instanceof Literal
            ? Wording.excerpt(Printer.print(value))
            : Wording.visible(
                Printer.print(
                    value.withFields(
                        field ->
                            new Identifier(binder.names().resolve(field).name(), field.place())))));
  }

  /**
   * In GROUP BY and ORDER BY, a number or a name alone can stand for one of them.
   *
   * @param fieldsFirst whether a field of that name comes before an alias
   */
  Expression meantBy(Expression expression, boolean fieldsFirst) {
    if (expression instanceof Literal literal) {
      Integer number =
          literal instanceof Literal.Numeric numeric ? Ints.tryParse(numeric.text()) : null;
      if (number == null || number < 1 || number > items.size()) {
        throw expression
            .place()
            .error(
                "this is the same for every record",
                "name a field, or give the number of an item after SELECT, from 1 to "
                    + items.size());
      }
      return items.get(number - 1).written().value();
    } else if (expression instanceof Expression.FieldValue value
        && value.field().qualifier() == null
        && !(fieldsFirst && binder.names().hasOwn(value.field().name()))) {
      return withAlias(value.field().name())
          .or(() -> fieldsFirst ? Optional.empty() : onlyField(value.field().name()))
          .orElse(expression);
    }
    return expression;
  }

  /** {@code SELECT a.x … ORDER BY x} means that one, whichever other tables have an x. */
  private Optional<Expression> onlyField(Name name) {
    List<Item> found =
        items.stream()
            .filter(
                each ->
                    each.field() != null
                        && each.written().alias() == null
                        && each.field().name().equals(name))
            .toList();
    return found.stream().map(Item::field).distinct().count() == 1
            && !binder.names().meansOnly(name, found.get(0).field())
        ? Optional.of(found.get(0).written().value())
        : Optional.empty();
  }

  /** Returns the item to which AS gives a name, if there is one. */
  Optional<Expression> withAlias(Name name) {
    List<Select.Selector> found =
        items.stream()
            .map(Item::written)
            .filter(each -> each.alias() != null && each.alias().name().equals(name))
            .toList();
    if (found.size() > 1) {
      throw requireNonNull(found.get(1).alias())
          .place()
          .error("'" + name + "' is given twice by AS, and used further on", "rename one");
    }
    return found.stream().map(Select.Selector::value).findFirst();
  }
}
