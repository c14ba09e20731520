package dev.colonnade.ddl.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.ddl.tree.Window;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes expressions as text that parses back to them. */
final class ExpressionPrinter {
  /** From the loosest to the tightest. */
  private enum Level {
    OR,
    AND,
    NOT,
    TEST,
    CONCAT,
    SUM,
    PRODUCT,
    SIGNED,
    ATOM
  }

  /** Before a sign, a field of one of these names would be read as the keyword. */
  private static final ImmutableSet<String> PREFIXES =
      ImmutableSet.of("not", "distinct", "all", "case", "when");

  private ExpressionPrinter() {}

  static String print(Expression expression) {
    List<Expression> operands = expression.operands();
    if (expression instanceof Literal literal) {
      return literal(literal);
    } else if (expression instanceof Expression.FieldValue value) {
      return qualifier(value.field().qualifier()) + Printer.print(value.field().name());
    } else if (expression instanceof Expression.Star star) {
      return qualifier(star.qualifier()) + "*";
    } else if (expression instanceof Expression.RankCall rank) {
      return rank.function() + "(" + (rank.view() == null ? "" : Printer.print(rank.view())) + ")";
    } else if (expression instanceof Expression.Invocation call) {
      return call(call);
    } else if (expression instanceof Expression.Cast cast) {
      return cast(cast);
    } else if (expression instanceof Expression.Subquery subquery) {
      return "(" + Printer.print(subquery.select()) + ")";
    } else if (expression instanceof Expression.Arithmetic arithmetic) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < operands.size(); i++) {
        String operand = within(levelOf(expression), operands.get(i));
        text.append(i == 0 ? "" : " " + arithmetic.operators().charAt(i - 1) + " ")
            .append(
                PREFIXES.contains(Ascii.toLowerCase(operand)) ? Printer.quote(operand) : operand);
      }
      return text.toString();
    }
    return operation((Expression.Operation) expression, "");
  }

  private static String call(Expression.Invocation call) {
    List<Expression> arguments = call.arguments();
    String order = orderings("ORDER BY ", call.order());
    String inside = list(arguments);
    if (arguments.size() == 2
        && call.function().folded().equals("extract")
        && arguments.get(0) instanceof Literal.Text unit
        && unit.text().matches("[a-z]+")
        && !Printer.isReserved(unit.text())) {
      inside = unit.text() + " FROM " + within(Level.TEST, arguments.get(1));
    }
    return call.function()
        + "("
        + (call.distinct() ? "DISTINCT " : "")
        + inside
        + (order.isEmpty()
            ? ")"
            : call.withinGroup() ? ") WITHIN GROUP (" + order + ")" : " " + order + ")")
        + (call.filter() == null ? "" : " FILTER (WHERE " + print(call.filter()) + ")")
        + (call.window() == null ? "" : " OVER (" + window(call.window()) + ")");
  }

  private static String window(Window window) {
    Window.Frame frame = window.frame();
    return Stream.of(
            window.partition().isEmpty() ? "" : "PARTITION BY " + list(window.partition()),
            orderings("ORDER BY ", window.order()),
            frame == null
                ? ""
                : (frame.isRange() ? "RANGE" : "ROWS")
                    + " BETWEEN "
                    + edge(frame.start())
                    + " AND "
                    + edge(frame.end()))
        .filter(clause -> !clause.isEmpty())
        .collect(joining(" "));
  }

  private static String edge(long distance) {
    boolean isUnbounded = distance == Long.MIN_VALUE || distance == Long.MAX_VALUE;
    return distance == 0
        ? "CURRENT ROW"
        : (isUnbounded ? "UNBOUNDED" : Long.toString(Math.abs(distance)))
            + (distance < 0 ? " PRECEDING" : " FOLLOWING");
  }

  /** Returns the items of an order after {@code keyword}; or nothing, if there are none. */
  static String orderings(String keyword, List<Select.Ordering> order) {
    return order.isEmpty()
        ? ""
        : order.stream()
            .map(
                each ->
                    print(each.value())
                        + (each.direction() == Direction.DESC ? " DESC" : "")
                        + (each.nullsFirst() ? " NULLS FIRST" : ""))
            .collect(joining(", ", keyword, ""));
  }

  private static String cast(Expression.Cast cast) {
    if (cast.operand() instanceof Literal.Text
        && cast.sizes().isEmpty()
        && Set.of("date", "time", "timestamp", "interval").contains(cast.type())) {
      return Ascii.toUpperCase(cast.type()) + " " + print(cast.operand());
    }
    return "CAST("
        + print(cast.operand())
        + " AS "
        + cast.type()
        + (cast.sizes().isEmpty() ? "" : "(" + Wording.list(cast.sizes()) + ")")
        + ")";
  }

  /** {@code not} is the word, for a test that has a place for it. */
  private static String operation(Expression.Operation operation, String not) {
    List<Expression> operands = operation.operands();
    Syntax syntax = operation.syntax();
    IntFunction<String> at = i -> within(levelOf(operation), operands.get(i));
    return switch (syntax) {
      case NOT ->
          operands.get(0) instanceof Expression.Operation test
                  && EnumSet.range(Syntax.IS_NULL, Syntax.IS_DISTINCT).contains(test.syntax())
              ? operation(test, "NOT ")
              : "NOT " + at.apply(0);
      case IS_NULL -> at.apply(0) + " IS " + not + "NULL";
      case BETWEEN -> at.apply(0) + " " + not + "BETWEEN " + at.apply(1) + " AND " + at.apply(2);
      case IS_DISTINCT -> at.apply(0) + " IS " + not + "DISTINCT FROM " + at.apply(1);
      case EXISTS -> "EXISTS " + print(operands.get(0));
      case ELEMENT -> within(Level.SIGNED, operands.get(0)) + "[" + print(operands.get(1)) + "]";
      case LIKE, ILIKE ->
          at.apply(0)
              + " "
              + not
              + syntax
              + " "
              + at.apply(1)
              + (operands.size() > 2 ? " ESCAPE " + at.apply(2) : "");
      case IN ->
          at.apply(0) + " " + not + "IN (" + list(operands.subList(1, operands.size())) + ")";
      case NEGATE -> "-" + at.apply(0);
      case TUPLE -> "(" + list(operands) + ")";
      case CASE -> "CASE" + branches(operands);
      case CASE_OF ->
          "CASE " + print(operands.get(0)) + branches(operands.subList(1, operands.size()));
      default ->
          IntStream.range(0, operands.size())
              .mapToObj(at)
              .collect(joining(" " + not + syntax + " "));
    };
  }

  private static String branches(List<Expression> operands) {
    return Lists.partition(operands, 2).stream()
        .map(
            pair ->
                pair.size() == 1
                    ? " ELSE " + print(pair.get(0))
                    : " WHEN " + print(pair.get(0)) + " THEN " + print(pair.get(1)))
        .collect(joining("", "", " END"));
  }

  private static String within(Level outer, Expression operand) {
    return levelOf(operand).compareTo(outer) > 0 ? print(operand) : "(" + print(operand) + ")";
  }

  private static Level levelOf(Expression expression) {
    if (expression instanceof Expression.Arithmetic arithmetic) {
      return "+-".indexOf(arithmetic.operators().charAt(0)) >= 0 ? Level.SUM : Level.PRODUCT;
    } else if (expression instanceof Expression.Operation operation) {
      return switch (operation.syntax()) {
        case OR -> Level.OR;
        case AND -> Level.AND;
        case NOT -> Level.NOT;
        case CONCAT -> Level.CONCAT;
        case NEGATE -> Level.SIGNED;
        case CASE, CASE_OF, TUPLE, EXISTS, ELEMENT -> Level.ATOM;
        default -> Level.TEST;
      };
    }
    return expression instanceof Literal.Numeric ? Level.SIGNED : Level.ATOM;
  }

  private static String literal(Literal literal) {
    if (literal instanceof Literal.Numeric number) {
      return number.text();
    } else if (literal instanceof Literal.Text text) {
      return Values.toLiteral(text.text());
    } else if (literal instanceof Literal.Constant constant) {
      return Values.toLiteral(constant.value());
    } else if (literal instanceof Literal.Sequence sequence) {
      return "[" + list(sequence.elements()) + "]";
    } else if (literal instanceof Literal.Mapping mapping) {
      return Lists.partition(mapping.keysAndValues(), 2).stream()
          .map(pair -> print(pair.get(0)) + ": " + print(pair.get(1)))
          .collect(joining(", ", "{", "}"));
    } else if (literal instanceof Literal.Parameter parameter) {
      return parameter.name() == null ? "?" : ":" + Printer.print(parameter.name());
    }
    return Printer.print(((Literal.Call) literal).function()) + "()";
  }

  private static String qualifier(@Nullable Name name) {
    return name == null ? "" : Printer.print(name) + ".";
  }

  private static String list(List<? extends Expression> items) {
    return items.stream().map(ExpressionPrinter::print).collect(joining(", "));
  }
}
