package dev.colonnade.ddl.bind;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one call of a function. */
record Functions(Binder binder, Expression.Invocation call) {
  /** Returns the aggregate that a call names, if it names one. */
  static Optional<Aggregate.Function> aggregateOf(Expression expression) {
    return expression instanceof Expression.Invocation call
        ? Enums.getIfPresent(Aggregate.Function.class, Ascii.toUpperCase(call.function().folded()))
            .toJavaUtil()
        : Optional.empty();
  }

  /** An hour starts at a time, and a longer period on a date. */
  static Expr startOf(Operator period, List<Expr> operands) {
    return new Expr.Call(period, operands, period == Operator.HOUR ? Types.TIMESTAMP : Types.DATE);
  }

  Expr bind(@Nullable FieldType hint) {
    String name = call.function().folded();
    List<Expression> operands = call.operands();
    Place place = call.place();
    if (aggregateOf(call).isPresent()) {
      return binder.clause().aggregate(call);
    } else if (call.distinct()) {
      throw place.error("DISTINCT goes with an aggregate, and " + name + " is none", "take it out");
    } else if (name.equals("writetime") || name.equals("ttl")) {
      expect(0, operands.stream().allMatch(Expression.FieldValue.class::isInstance) ? 1 : 0, "");
      FromItem item = binder.names().tableOf(call.fields().findFirst().orElse(null), place);
      return new Expr.Column(item.end() - (name.equals("ttl") ? 1 : 2), Types.BIGINT);
    } else if (name.equals("nullif")) {
      expect(2, 2, "a, b");
      return binder.bind(
          Syntax.CASE.of(
              place,
              Syntax.EQUAL.of(place, operands.get(0), operands.get(1)),
              new Literal.Constant(null, place),
              operands.get(0)),
          hint);
    }
    Operator operator = Operator.valueOf(Ascii.toUpperCase(name));
    return switch (operator) {
      case COALESCE, LEAST, GREATEST -> choose(operator, hint);
      case ROUND, FLOOR, ABS -> {
        expect(
            1,
            operator == Operator.ROUND ? 2 : 1,
            operator == Operator.ROUND ? "number [, digits]" : "number");
        Expr number = binder.number(operands.get(0), hint, name);
        Stream<Expr> digits =
            operands.stream()
                .skip(1)
                .map(
                    each ->
                        binder.require(
                            each,
                            Types.INTEGER,
                            kind -> kind == Kind.INTEGER,
                            "round needs a whole number of digits"));
        Expr result =
            binder.call(
                operator,
                Stream.concat(Stream.of(number), digits).toList(),
                Types.numberOf(List.of(number.type())),
                place);
        yield number.type().kind() == Kind.FLOAT
            ? binder.cast(result, number.type(), place)
            : result;
      }
      case LOWER, UPPER -> {
        expect(1, 1, "text");
        yield binder.call(operator, List.of(binder.text(operands.get(0), name)), Types.TEXT, place);
      }
      default -> period(operator);
    };
  }

  private Expr choose(Operator operator, @Nullable FieldType hint) {
    expect(2, Integer.MAX_VALUE, "a, b, …");
    List<Expr> values = binder.unify(call.operands(), hint);
    if (operator != Operator.COALESCE) {
      checkOrdered(call, values.get(0));
    }
    return binder.call(operator, values, values.get(0).type(), call.place());
  }

  private Expr period(Operator operator) {
    expect(1, 2, "time [, zone]");
    Expression written = call.operands().get(0);
    List<Expr> operands = new ArrayList<>(List.of(binder.bind(written, Types.DATETIME)));
    if (!Bucket.appliesTo(operands.get(0).type())) {
      throw written
          .place()
          .error(
              call.function() + " needs a time, and " + Binder.describe(written, operands.get(0)),
              null);
    } else if (call.operands().size() > 1) {
      operands.add(binder.text(call.operands().get(1), "a zone"));
      if (operands.get(1) instanceof Expr.Constant zone && zone.value() instanceof String id) {
        call.operands().get(1).place().check(() -> Operator.zone(id));
      }
    }
    return binder.finish(startOf(operator, operands), call.place());
  }

  /** Returns the call as an aggregate whose result is at {@code position}. */
  Aggregate aggregate(int position) {
    Aggregate.Function function = aggregateOf(call).orElseThrow();
    boolean counts = function == Aggregate.Function.COUNT;
    boolean isStar = call.operands().stream().anyMatch(Expression.Star.class::isInstance);
    expect(1, isStar && !counts ? 0 : 1, counts ? "*" : "field");
    Expression written = call.operands().get(0);
    if (call.distinct() && function == Aggregate.Function.MEDIAN) {
      throw call.place().error("median does not take DISTINCT", "take it out");
    }
    Expr argument =
        switch (function) {
          case COUNT -> isStar ? null : binder.bind(written);
          case MIN, MAX -> checkOrdered(written, binder.bind(written));
          case SUM, AVG, MEDIAN -> binder.number(written, null, function.toString());
        };
    return new Aggregate(function, argument, call.distinct(), position);
  }

  @CanIgnoreReturnValue
  static Expr checkOrdered(Expression written, Expr expr) {
    if (!new ValueOrder(expr.type()).exists()) {
      throw written.place().error(Binder.describe(written, expr) + ", which has no order", null);
    }
    return expr;
  }

  private void expect(int least, int most, String form) {
    if (call.operands().size() < least || call.operands().size() > most) {
      throw call.place()
          .error(
              call.function() + " is not called like this",
              "write " + call.function() + "(" + form + ")");
    }
  }
}
