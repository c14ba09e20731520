package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Registry;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one statement. Not thread-safe. */
final class Binder {
  /** BETWEEN and the like use an operand twice, so nesting them doubles the work at each level. */
  private static final int MOST_PARTS = 2_000_000;

  private final Namespace names;
  private final Inputs inputs;
  private final IdentityHashMap<Expression, Expr> bound = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Expression> written;
  private final IdentityHashMap<Expr, Integer> sizes = new IdentityHashMap<>();
  private boolean isConditional;
  private Clause clause = () -> "this place";

  /** It notes in {@code written} how each expression that it binds was written. */
  Binder(Namespace names, Inputs inputs, IdentityHashMap<Expr, Expression> written) {
    this.names = names;
    this.inputs = inputs;
    this.written = written;
  }

  Namespace names() {
    return names;
  }

  Inputs inputs() {
    return inputs;
  }

  /** Returns what each expression but a literal has been bound to. */
  IdentityHashMap<Expression, Expr> meanings() {
    return bound;
  }

  Clause clause() {
    return clause;
  }

  /** Returns the result of {@code work}, which binds expressions of another clause. */
  <T> T within(Clause other, Supplier<T> work) {
    Clause outer = clause;
    clause = other;
    T result = work.get();
    clause = outer;
    return result;
  }

  /** Returns the result of {@code work}, which binds expressions that a run may never compute. */
  <T> T conditionally(Supplier<T> work) {
    boolean outer = isConditional;
    isConditional = true;
    T result = work.get();
    isConditional = outer;
    return result;
  }

  /** Binds conditions that must all hold. Each part of an equality of tuples is one. */
  List<Expr> conditions(Clause where, List<Expression> conjuncts) {
    if (!where.name().equals("HAVING")) {
      conjuncts.forEach(Comparisons::checkNullTest);
    }
    return within(
        where, () -> conjuncts.stream().flatMap(Binder::split).map(this::condition).toList());
  }

  private static Stream<Expression> split(Expression condition) {
    List<Expression> sides = condition.operands();
    if (Syntax.EQUAL.isFormOf(condition)
        && sides.stream().allMatch(Syntax.TUPLE::isFormOf)
        && sides.get(0).operands().size() == sides.get(1).operands().size()) {
      return Streams.zip(
          sides.get(0).operands().stream(),
          sides.get(1).operands().stream(),
          (a, b) -> Syntax.EQUAL.of(condition.place(), a, b));
    }
    return Stream.of(condition);
  }

  Expr condition(Expression expression) {
    return require(expression, Types.BOOLEAN, Parameter.CONDITION, null);
  }

  Expr text(Expression expression, String user) {
    return require(expression, Types.TEXT, Parameter.TEXT, user);
  }

  /** {@code hint} is the type of what takes the result, if that is known. */
  Expr number(Expression expression, @Nullable FieldType hint, String user) {
    return amount(expression, hint, Parameter.NUMBER, user);
  }

  /** Binds a {@link #number}, or whatever else {@code parameter} takes. */
  Expr amount(Expression expression, @Nullable FieldType hint, Parameter parameter, String user) {
    FieldType kind = numberHint(hint);
    if (expression instanceof Literal.Numeric || expression instanceof Literal.Parameter) {
      return literal(
          (Literal) expression,
          expression instanceof Literal.Numeric ? null : Types.NUMBER,
          new Readings.AsNumber(kind.equals(Types.DECIMAL)));
    }
    return isNull(expression) || isUntyped(bind(expression, kind))
        ? new Expr.Constant(null, Types.INTEGER)
        : require(expression, kind, parameter, user);
  }

  /** Returns the type that literals are read as in arithmetic whose result is for {@code hint}. */
  static FieldType numberHint(@Nullable FieldType hint) {
    return hint != null
            && (hint.kind().isDynamic() || Types.numberOf(List.of(hint)).equals(Types.DOUBLE))
        ? Types.NUMBER
        : Types.DECIMAL;
  }

  /**
   * Binds an expression, and refuses it unless {@code parameter} takes it.
   *
   * @param type that which a literal is read as
   * @param user what a message says needs it
   */
  Expr require(
      Expression expression, @Nullable FieldType type, Parameter parameter, @Nullable String user) {
    Expr result = bind(expression, type);
    if (isUntyped(result)) {
      return new Expr.Constant(null, requireNonNullElse(type, Types.ANY));
    } else if (!parameter.takes(result.type())) {
      String need = user == null ? parameter + " is needed" : user + " needs " + parameter;
      throw expression
          .place()
          .error(
              need + ", and " + describe(expression, result),
              parameter == Parameter.TEXT ? "CAST(… AS text) gives its text" : null);
    }
    return result;
  }

  /** Says, for a message, what type an expression has. */
  static String describe(Expression expression, Expr expr) {
    return (expression instanceof Expression.FieldValue value
            ? "'" + value.field() + "'"
            : Wording.excerpt(Printer.print(expression)))
        + " is "
        + expr.type();
  }

  Expr bind(Expression expression) {
    return bind(expression, null);
  }

  /**
   * {@code hint} is the type that a literal is read as, if the expression is one or chooses among
   * some.
   */
  Expr bind(Expression expression, @Nullable FieldType hint) {
    if (expression instanceof Literal literal) {
      return literal(literal, hint);
    }
    Expr result = bound.get(expression);
    if (result == null) {
      result = compound(expression, hint);
      bound.put(expression, result);
      written.putIfAbsent(result, expression);
    }
    return result;
  }

  private Expr literal(Literal literal, @Nullable FieldType hint) {
    if (hint != null && !hint.equals(Types.ANY)) {
      return literal(literal, hint, new Readings.As(hint, null));
    } else if (literal instanceof Literal.Call call) {
      return literal(
          literal, FieldType.named(call.function().equals(Literal.Call.NOW) ? "timeuuid" : "uuid"));
    }
    return literal(
        literal,
        null,
        hint == null && literal instanceof Literal.Numeric
            ? new Readings.AsNumber(true)
            : new Readings.As(Types.ANY, null));
  }

  /** See {@link Inputs#of}. */
  Expr literal(Literal literal, @Nullable FieldType type, Inputs.Reader reading) {
    Expr result = inputs.of(literal, type, reading, clause.makesIds());
    written.putIfAbsent(result, literal);
    return result;
  }

  private Expr compound(Expression expression, @Nullable FieldType hint) {
    Place place = expression.place();
    if (expression instanceof Expression.FieldValue value) {
      return field(value.field());
    } else if (expression instanceof Expression.Subquery
        || Syntax.EXISTS.isFormOf(expression)
        || Syntax.IN_SELECT.isFormOf(expression)) {
      return clause.subquery(expression);
    } else if (expression instanceof Expression.Invocation call && call.window() != null) {
      return clause.window(call);
    } else if (expression instanceof Expression.RankCall rank) {
      return clause.rank(rank);
    } else if (expression instanceof Expression.Invocation call) {
      return new Functions(this, call).bind(hint);
    } else if (expression instanceof Expression.Arithmetic arithmetic) {
      return new Arithmetic(this, hint, place).chain(arithmetic.operands(), arithmetic.operators());
    } else if (expression instanceof Expression.Cast cast) {
      return new CastBinder(this, cast).bind();
    } else if (expression instanceof Expression.Operation operation) {
      return operation(operation, hint);
    }
    throw place.error("* is no value", "it goes alone after SELECT, or in count(*)");
  }

  private Expr field(Identifier field) {
    Optional<Expression> aliased =
        field.qualifier() != null || names.hasOwn(field.name())
            ? Optional.empty()
            : clause.aliased(field.name());
    return aliased.map(this::bind).orElseGet(() -> names.valueOf(field));
  }

  /**
   * Returns what stands for a value that is bound already, in an expression that is made up here.
   */
  Expression standIn(Expr value, Expression text) {
    // A concatenation of one thing prints as that thing.
    Expression standIn = new Expression.Operation(Syntax.CONCAT, List.of(text), text.place());
    bound.put(standIn, value);
    bound.putIfAbsent(text, value);
    written.putIfAbsent(value, text);
    return standIn;
  }

  private Expr operation(Expression.Operation operation, @Nullable FieldType hint) {
    List<Expression> operands = operation.operands();
    Place place = operation.place();
    return switch (operation.syntax()) {
      case AND, OR, NOT ->
          call(
              Operator.valueOf(operation.syntax().name()),
              operands.stream().map(this::condition).toList(),
              Types.BOOLEAN,
              place);
      case IS_NULL -> call(Operator.IS_NULL, List.of(bind(operands.get(0))), Types.BOOLEAN, place);
      case NEGATE -> new Arithmetic(this, hint, place).negation(operands.get(0));
      case CONCAT ->
          call(
              Operator.CONCAT,
              operands.stream()
                  .map(each -> require(each, Types.ANY, Parameter.SINGLE, "||"))
                  .toList(),
              Types.TEXT,
              place);
      case CONTAINS, CONTAINS_KEY, ELEMENT -> {
        String sign = operation.syntax().toString();
        yield new Calls(this, sign, operands, place).bind(Registry.overloads(sign), null);
      }
      case CASE -> conditionally(() -> choice(operands, this::condition, hint, place));
      case CASE_OF ->
          conditionally(
              () ->
                  choice(
                      operands.subList(1, operands.size()),
                      each -> bind(Syntax.EQUAL.of(each.place(), operands.get(0), each)),
                      hint,
                      place));
      case TUPLE ->
          throw place.error(
              "a tuple can only be compared with another", "an array is written [1, 2]");
      default -> new Comparisons(this, place).bind(operation.syntax(), operands);
    };
  }

  private Expr choice(
      List<Expression> branches,
      Function<Expression, Expr> test,
      @Nullable FieldType hint,
      Place place) {
    List<List<Expression>> pairs = Lists.partition(branches, 2);
    List<Expression> outcomes = new ArrayList<>(Lists.transform(pairs, Iterables::getLast));
    if (branches.size() % 2 == 0) {
      outcomes.add(new Literal.Constant(null, place));
    }
    List<Expr> results = unify(outcomes, hint);
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < results.size() - 1; i++) {
      operands.add(test.apply(pairs.get(i).get(0)));
      operands.add(results.get(i));
    }
    operands.add(Iterables.getLast(results));
    return results.stream().allMatch(Binder::isUntyped)
        ? results.get(0)
        : call(Operator.CASE, operands, results.get(0).type(), place);
  }

  /**
   * Binds alternatives as values of one type. Literals take that of the others, or else {@code
   * hint}.
   */
  List<Expr> unify(List<Expression> alternatives, @Nullable FieldType hint) {
    FieldType given = null;
    for (Expression each : alternatives) {
      given =
          each instanceof Literal || isUntyped(bind(each, hint))
              ? given
              : common(given, each, bind(each, hint));
    }
    FieldType around = given != null ? given : hint;
    FieldType common = given;
    List<Expr> results = new ArrayList<>();
    for (Expression each : alternatives) {
      boolean isNumber =
          each instanceof Literal.Numeric
              ? around == null || (around.kind() != Kind.INSTANT && around.kind() != Kind.FLOAT)
              : each instanceof Literal.Parameter
                  && around != null
                  && around.kind().isNumeric()
                  && around.kind() != Kind.FLOAT;
      Expr result =
          isNumber
              ? number(each, around, "this")
              : bind(each, around != null && around.isPlainText() ? Types.TEXT : around);
      common = isNull(each) || isUntyped(result) ? common : common(common, each, result);
      results.add(result);
    }
    FieldType type = requireNonNullElse(common, Types.ANY);
    return Streams.zip(
            results.stream(),
            alternatives.stream(),
            (result, each) -> cast(result, type, each.place()))
        .toList();
  }

  static boolean isNull(Expression expression) {
    return expression instanceof Literal.Constant constant && constant.value() == null;
  }

  /** Returns whether an expression is always null, and so goes with any type. */
  static boolean isUntyped(Expr expr) {
    return isNullConstant(expr) && expr.type().equals(Types.ANY);
  }

  private static boolean isNullConstant(Expr expr) {
    return expr instanceof Expr.Constant constant && constant.value() == null;
  }

  private static FieldType common(@Nullable FieldType others, Expression expression, Expr expr) {
    boolean isNumbers =
        others != null && others.kind().isNumeric() && expr.type().kind().isNumeric();
    if (isNumbers
        && (requireNonNull(others).kind() == Kind.NUMBER || expr.type().kind() == Kind.NUMBER)) {
      // Each stays the kind of number that it is.
      return Types.NUMBER;
    }
    return others == null
        ? expr.type()
        : Types.common(others, expr.type())
            .orElseThrow(
                () ->
                    expression
                        .place()
                        .error(
                            describe(expression, expr) + ", and the other values are " + others,
                            "give them one type"));
  }

  Expr cast(Expr expr, FieldType type, Place place) {
    return expr.type().equals(type) ? expr : call(Operator.CAST, List.of(expr), type, place);
  }

  Expr call(Operator operator, List<Expr> operands, FieldType type, Place place) {
    return finish(new Expr.Call(operator, operands, type), place);
  }

  /**
   * Holds a new expression to the limit, and computes it now if constants decide it. If that fails
   * in a branch, the error is left to a run that takes the branch.
   */
  Expr finish(Expr expr, Place place) {
    List<Expr> operands = expr.operands();
    long size = 1 + operands.stream().mapToLong(each -> sizes.getOrDefault(each, 1)).sum();
    if (size > MOST_PARTS) {
      throw place.error(
          "this expression is too large to compute",
          "nest fewer of BETWEEN, IN, nullif and CASE in each other");
    }
    boolean isStrict =
        expr instanceof Expr.Arithmetic
            || (expr instanceof Expr.Call call && call.operator().isStrict());
    if (isStrict && operands.stream().anyMatch(Binder::isNullConstant)) {
      return new Expr.Constant(null, expr.type());
    } else if (operands.stream().allMatch(Expr.Constant.class::isInstance)) {
      try {
        return new Expr.Constant(expr.evaluate(Fields.NONE, Context.NONE), expr.type());
      } catch (InvalidInputException e) {
        if (!isConditional) {
          throw place.blame(e);
        }
      }
    }
    sizes.put(expr, (int) size);
    return expr;
  }
}
