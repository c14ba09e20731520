package dev.colonnade.ddl.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.grammar.ColonnadeParser.CastContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ChoiceContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExpressionContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ExpressionsContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.FactorContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.OrderByContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.PredicateContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SelectContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.SubqueryContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.TestContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.TypedContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.ValueContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.WhereContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns the parse of an expression into its node. From the loosest to the tightest come OR, AND,
 * NOT, the tests, {@code ||}, {@code + -} and {@code * / %}.
 */
final class ExpressionBuilder {
  private static final ImmutableList<ImmutableSet<String>> PRECEDENCE =
      ImmutableList.of(
          ImmutableSet.of("OR"),
          ImmutableSet.of("AND"),
          ImmutableSet.of("||"),
          ImmutableSet.of("+", "-"),
          ImmutableSet.of("*", "/", "%"));

  private final Terms terms;

  private final Function<SelectContext, Select> selects;

  ExpressionBuilder(Terms terms, Function<SelectContext, Select> selects) {
    this.terms = terms;
    this.selects = selects;
  }

  List<Expression> where(@Nullable WhereContext node) {
    return conjuncts(node == null ? null : node.expression());
  }

  List<Select.Ordering> orderings(@Nullable OrderByContext node) {
    return node == null
        ? List.of()
        : node.ordering().stream()
            .map(
                each ->
                    new Select.Ordering(
                        expression(each.expression()),
                        each.DESC() == null ? Direction.ASC : Direction.DESC,
                        each.FIRST() != null))
            .toList();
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

  Expression value(ValueContext node) {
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
    boolean isNegated = node.NOT() != null;
    Syntax syntax;
    if (node.relation != null) {
      syntax = Syntax.comparison(node.relation.getText()).orElseThrow();
    } else if (node.IS() != null) {
      syntax = node.NULL() != null ? Syntax.IS_NULL : Syntax.IS_DISTINCT;
      if (node.TRUE() != null || node.FALSE() != null) {
        operands.add(new Literal.Constant(node.TRUE() != null, terms.place(node.getStop())));
        isNegated = !isNegated;
      }
    } else if (node.parameter() != null) {
      operands.add(terms.parameter(node.parameter()));
      syntax = Syntax.IN_PARAMETER;
    } else if (node.subquery() != null) {
      operands.add(subquery(node.subquery()));
      syntax = Syntax.IN_SELECT;
    } else {
      syntax =
          node.KEY() != null
              ? Syntax.CONTAINS_KEY
              : Syntax.valueOf(Ascii.toUpperCase(node.getChild(isNegated ? 1 : 0).getText()));
    }
    Expression test = new Expression.Operation(syntax, operands, place);
    return isNegated ? Syntax.NOT.of(place, test) : test;
  }

  private Expression subquery(SubqueryContext node) {
    return new Expression.Subquery(selects.apply(node.select()), terms.place(node));
  }

  /** A run of signs says what one or two do, and makes no deep tree. */
  private Expression factor(FactorContext node) {
    Place place = terms.place(node);
    int signs = 0;
    int minuses = 0;
    for (;
        node.getChild(signs) instanceof TerminalNode sign && "+-".contains(sign.getText());
        signs++) {
      minuses += sign.getText().equals("-") ? 1 : 0;
    }
    List<ExpressionContext> subscripts = node.expression();
    if (node.NUMBER() != null && subscripts.isEmpty()) {
      return new Literal.Numeric((minuses % 2 == 1 ? "-" : "") + node.NUMBER().getText(), place);
    } else if (subscripts.size() > Values.MAX_DEPTH) {
      throw place.error(
          "no value is nested more than " + Values.MAX_DEPTH + " deep", "take fewer elements");
    }
    Expression result = atom(node, place);
    for (ExpressionContext each : subscripts) {
      result = Syntax.ELEMENT.of(place, result, expression(each));
    }
    for (int i = minuses == 0 ? 0 : 2 - minuses % 2; i > 0; i--) {
      result = Syntax.NEGATE.of(place, result);
    }
    return result;
  }

  private Expression atom(FactorContext node, Place place) {
    if (node.field() != null) {
      return new Expression.FieldValue(terms.field(node.field()));
    } else if (node.plain() != null) {
      return terms.literal(node.plain());
    } else if (node.NUMBER() != null) {
      return new Literal.Numeric(node.NUMBER().getText(), place);
    } else if (node.invocation() != null) {
      return new CallBuilder(terms, this).call(node.invocation());
    } else if (node.typed() != null) {
      return typed(node.typed());
    } else if (node.cast() != null) {
      return cast(node.cast());
    } else if (node.subquery() != null) {
      Expression subquery = subquery(node.subquery());
      return node.EXISTS() == null ? subquery : Syntax.EXISTS.of(place, subquery);
    } else if (node.choice() != null) {
      ChoiceContext choice = node.choice();
      return new Expression.Operation(
          choice.getChild(1) instanceof ExpressionContext ? Syntax.CASE_OF : Syntax.CASE,
          choice.expression().stream().map(this::expression).toList(),
          terms.place(choice));
    }
    List<Expression> items = expressions(node.expressions());
    return items.size() == 1 ? items.get(0) : new Expression.Operation(Syntax.TUPLE, items, place);
  }

  private Expression typed(TypedContext node) {
    Literal.Text text = terms.text(node.STRING().getSymbol());
    if (node.unit != null && !text.text().matches("\\s*[-+]?[0-9.]+\\s*")) {
      throw terms
          .place(node.unit)
          .error(
              "a unit follows only a number, as in INTERVAL '3' DAY",
              "if this is an alias, put AS before it");
    }
    return new Expression.Cast(
        node.unit == null
            ? text
            : new Literal.Text(
                text.text() + " " + Ascii.toLowerCase(node.unit.getText()), text.place()),
        Ascii.toLowerCase(node.getStart().getText()),
        List.of(),
        terms.place(node));
  }

  private Expression cast(CastContext node) {
    Expression operand = expression(node.expression());
    String type =
        node.typeName().getText()
            + (node.IDENTIFIER() == null ? "" : " " + node.IDENTIFIER().getText());
    return new Expression.Cast(
        operand,
        Ascii.toLowerCase(type.replace("\"", "")),
        node.NUMBER().stream().map(each -> terms.size(each.getSymbol())).toList(),
        terms.place(node));
  }
}
