package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Registry;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.WindowFunction;
import dev.colonnade.values.FieldType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds one call of a function or an aggregate. */
record Functions(Binder binder, Expression.Invocation call) {
  /** Returns the start of a period, of a time and perhaps a zone. */
  static Expr startOf(Operator period, List<Expr> operands) {
    return period.on(operands);
  }

  /** Refuses a period where the number that other databases give for it was surely meant. */
  static void checkNotPeriod(Expression written, Expr expr) {
    if (expr instanceof Expr.Call call && call.operator().isPeriod()) {
      String unit = call.operator().signature().name();
      throw written
          .place()
          .error(
              unit + "(…) is the start of the " + unit + ", not its number",
              "write extract(" + unit + " FROM …) for the number");
    }
  }

  Expr bind(@Nullable FieldType hint) {
    String name = call.function().folded();
    List<Expression> arguments = call.arguments();
    Place place = call.place();
    if (call.isAggregate()) {
      return binder.clause().aggregate(call);
    } else if (WindowFunction.named(name).isPresent()) {
      throw place.error(name + " needs a window", "add OVER (ORDER BY …)");
    }
    checkPlain();
    if (name.equals("writetime") || name.equals("ttl")) {
      if (arguments.size() > 1
          || !arguments.stream().allMatch(Expression.FieldValue.class::isInstance)) {
        throw calls().misuse(call.signatures().get(0));
      }
      FromItem item = binder.names().tableOf(call.fields().findFirst().orElse(null), place);
      return new Expr.Column(item.end() - (name.equals("ttl") ? 1 : 2), Types.BIGINT);
    } else if (name.equals("nullif")) {
      if (arguments.size() != 2) {
        throw calls().misuse(call.signatures().get(0));
      }
      return binder.bind(
          Syntax.CASE.of(
              place,
              Syntax.EQUAL.of(place, arguments.get(0), arguments.get(1)),
              new Literal.Constant(null, place),
              arguments.get(0)),
          hint);
    }
    return calls().bind(Registry.overloads(name), hint);
  }

  Calls calls() {
    return new Calls(binder, call.function().folded(), call.values(), call.place());
  }

  /** Refuses what only the call of an aggregate may have. */
  void checkPlain() {
    String extra =
        call.distinct()
            ? "DISTINCT"
            : call.filter() != null ? "FILTER" : call.order().isEmpty() ? null : "ORDER BY";
    if (extra != null) {
      throw call.place()
          .error(
              extra + " goes with an aggregate, and " + call.function() + " is none",
              "take it out");
    }
  }

  /** Returns the call as an aggregate whose result is at {@code position}. */
  Aggregate aggregate(int position) {
    Aggregate.Function function = Aggregate.Function.named(call.function().folded()).orElseThrow();
    Calls calls = calls();
    if (call.withinGroup() != function.isWithinGroup()) {
      throw calls.misuse(function.signature());
    } else if (call.distinct() && !function.takesDistinct()) {
      throw call.place().error(function + " does not take DISTINCT", "take it out");
    }
    boolean countsRows =
        function == Aggregate.Function.COUNT
            && call.arguments().size() == 1
            && call.arguments().get(0) instanceof Expression.Star;
    Supplier<List<Expr>> values =
        () -> countsRows ? List.of() : calls.operands(function.signature(), null);
    List<Expr> operands = call.filter() == null ? values.get() : binder.conditionally(values);
    Expr argument = Iterables.getFirst(operands, null);
    Expr parameter = Iterables.get(operands, 1, null);
    if (parameter != null) {
      calls.checkInvariant(1, parameter);
    }
    List<SortKey> order = sortKeys(binder, call.order());
    if (function.retracts() || function == Aggregate.Function.MEDIAN) {
      order = List.of();
    } else if (call.distinct()
        && !order.stream().allMatch(key -> key.expr().equals(operands.get(0)))) {
      throw call.order()
          .get(0)
          .value()
          .place()
          .error("with DISTINCT, " + function + " can be ordered only by its own values", null);
    }
    if (argument != null && function.signature().parameter(0) == Parameter.TEXT) {
      // Spellings that a collation takes as equal must each be kept.
      argument = call.distinct() ? argument : binder.cast(argument, Types.TEXT, call.place());
    }
    return new Aggregate(function, filtered(argument), call.distinct(), position, parameter, order);
  }

  /** An aggregate skips nulls, so FILTER makes a null of each value that it leaves out. */
  private @Nullable Expr filtered(@Nullable Expr argument) {
    if (call.filter() == null) {
      return argument;
    }
    Expr value = requireNonNullElse(argument, new Expr.Constant(true, Types.BOOLEAN));
    return binder.call(
        Operator.CASE,
        List.of(binder.condition(call.filter()), value, new Expr.Constant(null, value.type())),
        value.type(),
        call.place());
  }

  static List<SortKey> sortKeys(Binder binder, List<Select.Ordering> order) {
    return order.stream()
        .map(
            each ->
                new SortKey(
                    checkOrdered(each.value(), binder.bind(each.value())),
                    each.direction(),
                    each.nullsFirst()))
        .toList();
  }

  /** Refuses a value that has no order, and gives a NULL that has no type one that has. */
  @CanIgnoreReturnValue
  static Expr checkOrdered(Expression written, Expr expr) {
    if (Binder.isUntyped(expr)) {
      return new Expr.Constant(null, Types.INTEGER);
    } else if (!Parameter.ORDERED.takes(expr.type())) {
      throw written.place().error(Binder.describe(written, expr) + ", which has no order", null);
    }
    return expr;
  }
}
