package dev.colonnade.ddl.bind;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Signature;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds arguments by the {@link Signature} of what is called.
 *
 * @param name what messages call it
 */
record Calls(Binder binder, String name, List<Expression> arguments, Place place) {
  private static final Pattern DATE_TEXT = Pattern.compile("[+-]?\\d{4,}-.*");

  /** Binds a call of the first of {@code overloads} that the arguments suit. */
  Expr bind(List<Operator> overloads, @Nullable FieldType hint) {
    List<Operator> possible =
        overloads.stream().filter(each -> each.signature().takes(arguments.size())).toList();
    Operator operator =
        possible.size() > 1
            ? resolve(possible).orElse(possible.get(0))
            : Iterables.getFirst(possible, overloads.get(0));
    List<Expr> operands =
        operator == Operator.COALESCE
            ? binder.conditionally(() -> operands(operator.signature(), hint))
            : operands(operator.signature(), hint);
    return binder.finish(place.check(() -> operator.on(operands)), place);
  }

  /** Returns the first of {@code overloads} that the arguments suit. */
  Optional<Operator> resolve(List<Operator> overloads) {
    return overloads.stream()
        .filter(each -> each.signature().takes(arguments.size()))
        .filter(
            each ->
                IntStream.range(0, arguments.size())
                    .allMatch(i -> suits(i, each.signature().parameter(i))))
        .findFirst();
  }

  /** A literal has no type yet, so it is judged by its form. */
  private boolean suits(int index, Parameter parameter) {
    Expression argument = arguments.get(index);
    if (!(argument instanceof Literal)) {
      Expr bound =
          binder.bind(argument, index > 0 && isCollection(0) ? typeOf(0) : hintOf(parameter));
      return Binder.isUntyped(bound) || parameter.takes(bound.type());
    } else if (argument instanceof Literal.Numeric) {
      return parameter.takes(Types.INTEGER);
    } else if (argument instanceof Literal.Text text) {
      return parameter.takes(Types.TEXT)
          || parameter.takes(
              DATE_TEXT.matcher(text.text()).matches() ? Types.DATE : Types.INTERVAL);
    } else if (argument instanceof Literal.Sequence || argument instanceof Literal.Mapping) {
      return parameter == Parameter.COLLECTION || parameter == Parameter.MEMBERS;
    }
    return !(argument instanceof Literal.Call) || parameter.takes(Types.DATETIME);
  }

  private boolean isCollection(int index) {
    return !(arguments.get(index) instanceof Literal) && !Parameter.SINGLE.takes(typeOf(index));
  }

  private FieldType typeOf(int index) {
    return binder.bind(arguments.get(index)).type();
  }

  /** {@code hint} is the type of what takes the result, if that is known. */
  List<Expr> operands(Signature signature, @Nullable FieldType hint) {
    if (!signature.takes(arguments.size())
        || arguments.stream().anyMatch(Expression.Star.class::isInstance)) {
      throw misuse(signature);
    }
    Iterator<Expr> alike =
        binder
            .unify(
                IntStream.range(0, arguments.size())
                    .filter(i -> signature.parameter(i).isUnified())
                    .mapToObj(arguments::get)
                    .toList(),
                hint)
            .iterator();
    List<Expr> operands = new ArrayList<>();
    for (Expression argument : arguments) {
      Parameter parameter = signature.parameter(operands.size());
      operands.add(
          switch (parameter) {
            case ALIKE -> alike.next();
            case ORDERED -> Functions.checkOrdered(argument, alike.next());
            case NUMBER, AMOUNT -> binder.amount(argument, hint, parameter, name);
            case ZONE -> zone(argument);
            case COLLECTION -> collection(argument, operands, signature);
            case ELEMENT -> element(argument, Types.elementOf(operands.get(0).type()));
            case KEY ->
                operands.get(0).type().kind() == Kind.ARRAY
                    ? plain(argument, Parameter.WHOLE)
                    : element(argument, Types.keyOf(operands.get(0).type()));
            case MEMBERS -> members(argument, operands.get(0).type());
            default -> plain(argument, parameter);
          });
    }
    return operands;
  }

  ScriptException misuse(Signature signature) {
    return place.error(name + " is not called like this", "write " + signature.form());
  }

  private Expr plain(Expression argument, Parameter parameter) {
    if (parameter == Parameter.INTERVAL && argument instanceof Literal literal) {
      return binder.literal(literal, Types.INTERVAL, new Readings.Converted(Types.INTERVAL));
    }
    return binder.require(argument, hintOf(parameter), parameter, name);
  }

  private static @Nullable FieldType hintOf(Parameter parameter) {
    return parameter.literalType().equals(Types.ANY) ? null : parameter.literalType();
  }

  private Expr zone(Expression argument) {
    Expr zone = binder.text(argument, "a zone");
    if (zone instanceof Expr.Constant constant && constant.value() instanceof String id) {
      argument.place().check(() -> Operator.zone(id));
    }
    return zone;
  }

  private Expr collection(Expression argument, List<Expr> earlier, Signature signature) {
    if (!earlier.isEmpty()) {
      FieldType first = earlier.get(0).type();
      return checkElements(
          argument, binder.require(argument, first, Parameter.COLLECTION, name), first);
    }
    boolean follows =
        argument instanceof Literal
            && arguments.size() > 1
            && signature.parameter(1) == Parameter.COLLECTION
            && isCollection(1);
    return binder.require(argument, follows ? typeOf(1) : null, Parameter.COLLECTION, name);
  }

  private Expr members(Expression argument, FieldType collection) {
    FieldType key = Types.keyOf(collection);
    FieldType type =
        collection.kind() == Kind.ARRAY
            ? collection
            : key.isOrdered() ? FieldType.named("set<" + key.name() + ">") : Types.listOf(key);
    return checkElements(argument, binder.require(argument, type, Parameter.MEMBERS, name), type);
  }

  private static Expr checkElements(Expression argument, Expr given, FieldType wanted) {
    if (!Types.holdsAnything(wanted)
        && !Types.holdsAnything(given.type())
        && (given.type().kind() != wanted.kind()
            || Types.common(Types.keyOf(given.type()), Types.keyOf(wanted)).isEmpty()
            || Types.common(Types.elementOf(given.type()), Types.elementOf(wanted)).isEmpty())) {
      throw argument
          .place()
          .error(wanted + " is needed, and " + Binder.describe(argument, given), null);
    }
    return given;
  }

  private Expr element(Expression argument, FieldType type) {
    if (argument instanceof Literal literal) {
      return binder.literal(
          literal, type, new Readings.AsComparand(new ValueOrder(type), null, false));
    }
    Expr given = binder.bind(argument, type);
    if (Types.common(type, given.type()).isEmpty()) {
      throw argument
          .place()
          .error(
              "the collection has " + type + " there, and " + Binder.describe(argument, given),
              null);
    }
    return given;
  }

  /** Refuses an operand that reads a row. */
  void checkInvariant(int index, Expr operand) {
    if (!operand.isInvariant()) {
      throw arguments
          .get(index)
          .place()
          .error(
              "this argument of " + name + " must be the same for every record",
              "write a constant or a parameter");
    }
  }
}
