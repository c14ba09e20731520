package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeParser.ChoiceContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExpressionContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExpressionsContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.FactorContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.InvocationContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.PredicateContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.TestContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ValueContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parse of an expression into its node. From the loosest to the tightest come OR, AND,
 * NOT, the tests, {@code ||}, {@code + -} and {@code * /}.
 */
final class ExpressionBuilder {
  private static final ImmutableList<ImmutableSet<String>> PRECEDENCE =
      ImmutableList.of(
          ImmutableSet.of("OR"),
          ImmutableSet.of("AND"),
          ImmutableSet.of("||"),
          ImmutableSet.of("+", "-"),
          ImmutableSet.of("*", "/"));

  private final Terms terms;

  ExpressionBuilder(Terms terms) {
    this.terms = terms;
  }

  /** Returns the conditions that AND joins, of which BETWEEN on a field is two. */
  List<Expression> conjuncts(@Nullable ExpressionContext node) {
    return node == null ? List.of() : conjuncts(expression(node)).toList();
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    List<Expression> operands = condition.operands();
    if (Syntax.BETWEEN.isFormOf(condition)
        && operands.get(0) instanceof Expression.FieldValue field) {
      return Stream.of(
          Syntax.AT_LEAST.of(condition.place(), field, operands.get(1)),
          Syntax.AT_MOST.of(condition.place(), field, operands.get(2)));
    }
    return Syntax.AND.isFormOf(condition)
        ? operands.stream().flatMap(ExpressionBuilder::conjuncts)
        : Stream.of(condition);
  }

  List<Expression> expressions(@Nullable ExpressionsContext node) {
    return node == null ? List.of() : node.expression().stream().map(this::expression).toList();
  }

  Expression expression(ExpressionContext node) {
    return chain(node.children, 0, each -> predicate((PredicateContext) each));
  }

  private Expression value(ValueContext node) {
    return chain(node.children, 0, each -> factor((FactorContext) each));
  }

  /**
   * {@code items} are operands and operators in turn, and none of those is looser than {@code
   * level}.
   */
  private Expression chain(
      List<ParseTree> items, int level, Function<ParseTree, Expression> operand) {
    if (items.size() == 1) {
      return operand.apply(items.get(0));
    }
    List<Expression> operands = new ArrayList<>();
    StringBuilder operators = new StringBuilder();
    for (int start = 0, end = 1; end <= items.size(); end += 2) {
      String operator = end == items.size() ? "" : Ascii.toUpperCase(items.get(end).getText());
      if (operator.isEmpty() || PRECEDENCE.get(level).contains(operator)) {
        operands.add(chain(items.subList(start, end), level + 1, operand));
        operators.append(operator);
        start = end + 1;
      }
    }
    Place place =
        terms.place((ParserRuleContext) items.get(0), (ParserRuleContext) Iterables.getLast(items));
    if (operands.size() == 1) {
      return operands.get(0);
    }
    return level < 3
        ? new Expression.Operation(
            List.of(Syntax.OR, Syntax.AND, Syntax.CONCAT).get(level), operands, place)
        : new Expression.Arithmetic(operands, operators.toString(), place);
  }

  private Expression predicate(PredicateContext node) {
    Expression result = value(node.value());
    if (node.test() != null) {
      result = test(result, node.test(), terms.place(node.value(), node.test()));
    }
    // Three say what one does, so a long run of them makes no deep tree.
    int nots = node.NOT().size();
    for (int i = nots == 0 ? 0 : 2 - nots % 2; i > 0; i--) {
      result = Syntax.NOT.of(terms.place(node), result);
    }
    return result;
  }

  private Expression test(Expression subject, TestContext node, Place place) {
    List<Expression> operands = new ArrayList<>(List.of(subject));
    node.value().forEach(each -> operands.add(value(each)));
    operands.addAll(expressions(node.expressions()));
    Syntax syntax;
    if (node.relation != null) {
      syntax = Syntax.comparison(node.relation.getText()).orElseThrow();
    } else if (node.parameter() != null) {
      operands.add(terms.parameter(node.parameter()));
      syntax = Syntax.IN_PARAMETER;
    } else {
      syntax =
          node.IS() != null
              ? Syntax.IS_NULL
              : node.IN() != null ? Syntax.IN : node.LIKE() != null ? Syntax.LIKE : Syntax.BETWEEN;
    }
    Expression test = new Expression.Operation(syntax, operands, place);
    return node.NOT() == null ? test : Syntax.NOT.of(place, test);
  }

  private Expression factor(FactorContext node) {
    Place place = terms.place(node);
    Expression result;
    if (node.literal() != null) {
      Literal literal = terms.literal(node.literal());
      return literal instanceof Literal.Call call && !call.isGenerator()
          ? invocation(call.function(), false, List.of(), place)
          : literal;
    } else if (node.field() != null) {
      result = new Expression.FieldValue(terms.field(node.field()));
    } else if (node.choice() != null) {
      ChoiceContext choice = node.choice();
      result =
          new Expression.Operation(
              choice.getChild(1) instanceof ExpressionContext ? Syntax.CASE_OF : Syntax.CASE,
              choice.expression().stream().map(this::expression).toList(),
              terms.place(choice));
    } else if (node.invocation() != null) {
      InvocationContext call = node.invocation();
      result =
          invocation(
              terms.identifier(call).name(),
              call.DISTINCT() != null,
              call.expressions() == null
                  ? List.of(new Expression.Star(null, place))
                  : expressions(call.expressions()),
              terms.place(call));
    } else {
      List<Expression> items = expressions(node.expressions());
      result =
          items.size() == 1 ? items.get(0) : new Expression.Operation(Syntax.TUPLE, items, place);
    }
    return node.minus == null ? result : Syntax.NEGATE.of(place, result);
  }

  private static Expression invocation(
      Name written, boolean distinct, List<Expression> operands, Place place) {
    Name function = Name.of(written.folded());
    if (!Expression.Invocation.NAMES.contains(written.folded())) {
      throw place.error(
          "no function is named '" + written + "'",
          Wording.suggest(written.toString(), Expression.Invocation.NAMES));
    } else if (!written.folded().endsWith("rank")) {
      return new Expression.Invocation(function, distinct, operands, place);
    } else if (operands.isEmpty()) {
      return new Expression.RankCall(function, null, place);
    } else if (operands.size() == 1
        && !distinct
        && operands.get(0) instanceof Expression.FieldValue view) {
      return new Expression.RankCall(
          function,
          new Reference(view.field().qualifier(), view.field().name(), view.place()),
          place);
    }
    throw place.error(
        function + " is not called like this",
        "write " + function + "(view), or " + function + "() with an ORDER BY");
  }
}
