package dev.colonnade.ddl.bind;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Suppliers;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.Rel;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.ValueSet;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Writes the expressions of a tree as they were, or could have been, written. */
public final class Spelling {
  private final IdentityHashMap<Expr, Expression> written;
  private final Supplier<Map<Expr, Expression>> byValue;
  private final IdentityHashMap<Expression, Expr> meanings;
  private final Rel tree;
  private final Place place;

  Spelling(Binding binding, Rel tree, Place place) {
    this.written = binding.written;
    this.meanings = binding.meanings;
    this.tree = tree;
    this.place = place;
    this.byValue =
        Suppliers.memoize(
            () -> {
              Map<Expr, Expression> first = new HashMap<>();
              written.forEach(
                  (expr, text) ->
                      first.merge(
                          expr, text, (a, b) -> a.place().start() <= b.place().start() ? a : b));
              return first;
            });
  }

  /** Returns what a part of the text of the outermost SELECT means, unless it is a literal. */
  public Optional<Expr> meaningOf(Expression text) {
    return Optional.ofNullable(meanings.get(text));
  }

  /** Returns how an expression was written, unless the binder or the planner made it up. */
  public Optional<Expression> find(Expr expr) {
    Expr plain = expr.replacing(part -> part instanceof Expr.Outer outer ? outer.column() : null);
    Expression known = written.get(plain);
    return Optional.ofNullable(
        known != null || plain instanceof Expr.Column ? known : byValue.get().get(plain));
  }

  /** Returns an expression as it was, or could have been, written. */
  public Expression of(Expr expr) {
    return find(expr).orElseGet(() -> madeUp(expr));
  }

  private Expression madeUp(Expr expr) {
    List<Expression> operands = expr.operands().stream().map(this::of).toList();
    if (expr instanceof Expr.Outer outer) {
      return madeUp(outer.column());
    } else if (expr instanceof Expr.Column) {
      return fieldOf(expr)
          .<Expression>map(field -> new Expression.FieldValue(new Identifier(field, place)))
          .orElseGet(() -> byValue.get().getOrDefault(expr, new Expression.Star(null, place)));
    } else if (expr instanceof Expr.Constant constant) {
      return new Literal.Constant(
          constant.value() instanceof ValueSet set ? set.members() : constant.value(), place);
    } else if (expr instanceof Expr.Arithmetic arithmetic) {
      return new Expression.Arithmetic(operands, arithmetic.operators(), place);
    } else if (expr instanceof Expr.Comparison comparison) {
      int half = operands.size() / 2;
      return Syntax.valueOf(comparison.relation().name())
          .of(
              place,
              side(operands.subList(0, half)),
              side(operands.subList(half, operands.size())));
    } else if (expr instanceof Expr.Call call) {
      String name = call.operator().name();
      return call.operator() == Operator.CAST
          ? operands.get(0)
          : Enums.getIfPresent(Syntax.class, name)
              .<Expression>transform(syntax -> new Expression.Operation(syntax, operands, place))
              .or(
                  new Expression.Invocation(
                      Name.of(Ascii.toLowerCase(name)), false, operands, place));
    }
    return new Literal.Parameter(Integer.MAX_VALUE, null, place);
  }

  private Expression side(List<Expression> values) {
    return values.size() == 1
        ? values.get(0)
        : new Expression.Operation(Syntax.TUPLE, values, place);
  }

  private Optional<Name> fieldOf(Expr expr) {
    return tree.items().flatMap(item -> item.fieldOf(expr).stream()).findFirst();
  }

  /** Returns an expression for a message. */
  public String describe(Expr expr) {
    return tree.items()
        .limit(1)
        .flatMap(item -> item.fieldOf(expr).stream())
        .findFirst()
        .map(field -> "'" + field + "'")
        .orElseGet(() -> Wording.excerpt(Printer.print(of(expr))));
  }
}
