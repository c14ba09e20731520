package dev.colonnade.ddl.syntax;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.grammar.ColonnadeParser.ArgumentsContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.EdgeContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.InvocationContext;
import dev.colonnade.ddl.grammar.ColonnadeParser.WindowContext;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Window;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the parse of a call into its node. */
record CallBuilder(Terms terms, ExpressionBuilder expressions) {
  Expression call(InvocationContext node) {
    Place place = terms.place(node);
    Name function = Name.of(terms.identifier(node.function).name().folded());
    ArgumentsContext inside = node.arguments();
    boolean distinct = inside != null && inside.DISTINCT() != null;
    List<Expression> arguments = inside == null ? List.of() : arguments(function, inside);
    List<Select.Ordering> order = expressions.orderings(inside == null ? null : inside.orderBy());
    if (node.orderBy() != null && !order.isEmpty()) {
      throw terms.place(node.orderBy()).error("this call has two orders", "keep one");
    }
    Expression.Invocation call =
        new Expression.Invocation(
            function,
            distinct,
            arguments,
            node.orderBy() == null ? order : expressions.orderings(node.orderBy()),
            node.orderBy() != null,
            node.where() == null ? null : expressions.expression(node.where().expression()),
            node.window() == null ? null : window(node.window()),
            place);
    Literal.Call generator = new Literal.Call(function, place);
    if (generator.isGenerator() && node.getChildCount() == 3) {
      return generator;
    } else if (!Expression.Invocation.NAMES.contains(function.folded())) {
      throw place.error(
          "no function is named '" + node.function.getText() + "'",
          Set.of("rollup", "cube").contains(function.folded())
              ? "write a SELECT for each grouping, with UNION ALL between them"
              : Wording.suggest(node.function.getText(), Expression.Invocation.NAMES));
    }
    boolean isRank =
        Stream.of(Ranking.Measure.values())
            .anyMatch(each -> each.toString().equals(function.folded()));
    return isRank && call.window() == null ? rank(call) : call;
  }

  private List<Expression> arguments(Name function, ArgumentsContext node) {
    if (node.expressions() != null) {
      return expressions.expressions(node.expressions());
    } else if (node.value().isEmpty()) {
      return List.of(new Expression.Star(null, terms.place(node)));
    }
    List<Expression> values = node.value().stream().map(expressions::value).toList();
    String name = function.folded();
    if (name.equals(node.IN() != null ? "position" : "substring")) {
      return values;
    } else if (name.equals("extract") && node.FROM() != null && values.size() == 2) {
      Expression unit = values.get(0);
      return unit instanceof Expression.FieldValue word
          ? List.of(new Literal.Text(word.field().name().folded(), unit.place()), values.get(1))
          : values;
    }
    throw terms
        .place(node)
        .error(function + " is not called like this", "put commas between its arguments");
  }

  private Window window(WindowContext node) {
    List<EdgeContext> edges = node.edge();
    return new Window(
        expressions.expressions(node.expressions()),
        expressions.orderings(node.orderBy()),
        edges.isEmpty()
            ? null
            : new Window.Frame(
                node.RANGE() != null,
                distanceOf(edges.get(0)),
                edges.size() == 1 ? 0 : distanceOf(edges.get(1)),
                terms.place(edges.get(0), Iterables.getLast(edges))));
  }

  private long distanceOf(EdgeContext node) {
    if (node.UNBOUNDED() != null) {
      return node.PRECEDING() != null ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return node.CURRENT() != null
        ? 0
        : (node.PRECEDING() != null ? -1L : 1L) * terms.size(node.getStart());
  }

  private static Expression rank(Expression.Invocation call) {
    Name function = call.function();
    List<Expression> operands = call.operands();
    if (operands.isEmpty()) {
      return new Expression.RankCall(function, null, call.place());
    } else if (operands.size() == 1
        && call.arguments().size() == 1
        && !call.distinct()
        && operands.get(0) instanceof Expression.FieldValue view) {
      return new Expression.RankCall(
          function,
          new Reference(view.field().qualifier(), view.field().name(), view.place()),
          call.place());
    }
    throw call.place()
        .error(
            function + " is not called like this",
            "write "
                + function
                + "(view), "
                + function
                + "() OVER (…), or "
                + function
                + "() with an ORDER BY");
  }
}
