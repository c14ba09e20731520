package dev.colonnade.ddl.bind;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Binds one comparison, BETWEEN, IN, LIKE or IS DISTINCT FROM. */
record Comparisons(Binder binder, Place place) {
  private record Pair(Expr left, Expr right, ValueOrder order) {}

  Expr bind(Syntax syntax, List<Expression> operands) {
    Expression subject = operands.get(0);
    List<Expression> rest = operands.subList(1, operands.size());
    return switch (syntax) {
      case BETWEEN ->
          connect(
              Operator.AND,
              List.of(
                  compare(ComparisonOperator.AT_LEAST, subject, rest.get(0)),
                  compare(ComparisonOperator.AT_MOST, subject, rest.get(1))));
      case LIKE, ILIKE -> like(syntax, subject, rest);
      case IS_DISTINCT ->
          binder.call(Operator.NOT, List.of(same(subject, rest.get(0))), Types.BOOLEAN, place);
      case IN -> in(subject, rest);
      case IN_PARAMETER -> {
        Expr value = binder.bind(subject);
        Expr list =
            binder.literal(
                (Literal) rest.get(0),
                Types.ANY,
                new Readings.AsList(readingFor(subject, value, false)));
        yield member(
            value, binder.call(Operator.SET_OF_ELEMENTS, List.of(list), value.type(), place));
      }
      default -> compare(ComparisonOperator.valueOf(syntax.name()), subject, rest.get(0));
    };
  }

  /** Refuses a whole condition that can never hold, and was surely meant to be IS NULL. */
  static void checkNullTest(Expression condition) {
    List<Expression> sides = condition.operands();
    if ((Syntax.EQUAL.isFormOf(condition) || Syntax.NOT_EQUAL.isFormOf(condition))
        && sides.get(0) instanceof Expression.FieldValue
        && Binder.isNull(sides.get(1))) {
      throw sides
          .get(1)
          .place()
          .error("nothing compares with NULL", "write IS NULL, or IS NOT NULL");
    }
  }

  /** Returns whether two values, or tuples, are equal, with null equal to null. */
  private Expr same(Expression left, Expression right) {
    List<Expr> tests = new ArrayList<>();
    for (Pair pair : pairs(ComparisonOperator.EQUAL, left, right)) {
      List<Expr> nulls =
          Stream.of(pair.left(), pair.right())
              .map(each -> binder.call(Operator.IS_NULL, List.of(each), Types.BOOLEAN, place))
              .toList();
      tests.add(
          binder.call(
              Operator.COALESCE,
              List.of(
                  comparison(ComparisonOperator.EQUAL, List.of(pair)),
                  connect(Operator.AND, nulls)),
              Types.BOOLEAN,
              place));
    }
    return connect(Operator.AND, tests);
  }

  private Expr connect(Operator connective, List<Expr> conditions) {
    return conditions.size() == 1
        ? conditions.get(0)
        : binder.call(connective, conditions, Types.BOOLEAN, place);
  }

  private Expr compare(ComparisonOperator relation, Expression left, Expression right) {
    return comparison(relation, pairs(relation, left, right));
  }

  private List<Pair> pairs(ComparisonOperator relation, Expression left, Expression right) {
    List<Expression> lefts = itemsOf(left);
    List<Expression> rights = itemsOf(right);
    if (lefts.size() != rights.size()) {
      throw right
          .place()
          .error(
              "this has "
                  + Wording.count(rights.size(), "value")
                  + ", and is compared with "
                  + lefts.size(),
              "give both sides as many");
    }
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < lefts.size(); i++) {
      Pair pair = pair(lefts.get(i), rights.get(i), relation.needsOrder() && i == lefts.size() - 1);
      if (relation.needsOrder() && !pair.order().exists()) {
        boolean isLeft = !new ValueOrder(pair.left().type()).exists();
        Expression culprit = (isLeft ? lefts : rights).get(i);
        throw culprit
            .place()
            .error(
                Binder.describe(culprit, isLeft ? pair.left() : pair.right())
                    + ", which has no order",
                "test it with = or !=");
      }
      pairs.add(pair);
    }
    return pairs;
  }

  private Expr comparison(ComparisonOperator relation, List<Pair> pairs) {
    return binder.finish(
        new Expr.Comparison(
            relation,
            pairs.stream().map(Pair::left).toList(),
            pairs.stream().map(Pair::right).toList(),
            pairs.stream().map(Pair::order).toList()),
        place);
  }

  private static List<Expression> itemsOf(Expression side) {
    return Syntax.TUPLE.isFormOf(side) ? side.operands() : List.of(side);
  }

  private Pair pair(Expression left, Expression right, boolean isBound) {
    if (left instanceof Literal given
        && (given instanceof Literal.Parameter
            || Binder.isNull(given)
            || !(right instanceof Literal))) {
      Expr known = binder.bind(right);
      if (Binder.isUntyped(known)) {
        return withNull(binder.bind(left));
      }
      return new Pair(comparand(given, right, known, isBound), known, new ValueOrder(known.type()));
    }
    Expr a = binder.bind(left);
    if (Binder.isUntyped(a)) {
      return withNull(binder.bind(right));
    } else if (right instanceof Literal literal) {
      return new Pair(a, comparand(literal, left, a, isBound), new ValueOrder(a.type()));
    }
    checkQuoted(right, a);
    Expr b = binder.bind(right, a.type().kind().isNumeric() ? a.type() : null);
    if (Binder.isUntyped(b)) {
      return withNull(a);
    } else if (isTime(a.type())
        && isTime(b.type())
        && (a.type().kind() == Kind.UUID) != (b.type().kind() == Kind.UUID)) {
      return new Pair(a, b, new ValueOrder(Types.DATETIME));
    }
    FieldType common =
        Types.common(a.type(), b.type())
            .orElseThrow(
                () ->
                    right
                        .place()
                        .error(
                            Binder.describe(left, a)
                                + " and "
                                + Binder.describe(right, b)
                                + ", so they do not compare",
                            null));
    if (common.equals(Types.DOUBLE)) {
      // A constant is rounded as the field was, so that 0.1 finds 0.1. Two fields compare by their
      // exact values.
      FieldType varying = (a.isInvariant() ? b : a).type();
      boolean rounds =
          (a.isInvariant() || b.isInvariant())
              && Types.numberOf(List.of(varying)).equals(Types.DOUBLE);
      return rounds || a.type().equals(b.type())
          ? new Pair(
              binder.cast(a, varying, place),
              binder.cast(b, varying, place),
              new ValueOrder(varying))
          : new Pair(a, b, new ValueOrder(Types.NUMBER));
    }
    return new Pair(a, b, new ValueOrder(common));
  }

  /** Which side the null is on makes no difference, nor does the order if the other has no type. */
  private static Pair withNull(Expr other) {
    FieldType type = other.type().equals(Types.ANY) ? Types.BOOLEAN : other.type();
    return new Pair(other, new Expr.Constant(null, type), new ValueOrder(type));
  }

  private static boolean isTime(FieldType type) {
    return Bucket.appliesTo(type);
  }

  /** A word where text belongs is more likely unquoted text than a field that is misspelt. */
  private void checkQuoted(Expression expression, Expr other) {
    if (other.type().kind() == Kind.TEXT
        && expression instanceof Expression.FieldValue value
        && value.field().qualifier() == null) {
      Name name = value.field().name();
      if (!binder.names().knows(name) && binder.clause().aliased(name).isEmpty()) {
        throw expression
            .place()
            .error(
                "no field is named '" + name + "'",
                Wording.suggest(
                    name.toString(), binder.names().fieldNames(), "text goes in single quotes"));
      }
    }
  }

  private Expr comparand(Literal literal, Expression other, Expr bound, boolean isBound) {
    if (literal instanceof Literal.Numeric number && number.text().length() <= 4) {
      Functions.checkNotPeriod(other, bound);
    }
    return binder.literal(literal, bound.type(), readingFor(other, bound, isBound));
  }

  private static Inputs.Reader readingFor(Expression other, Expr bound, boolean isBound) {
    return new Readings.AsComparand(
        new ValueOrder(bound.type()),
        other instanceof Expression.FieldValue value ? value.field().name() : null,
        isBound);
  }

  private Expr in(Expression subject, List<Expression> list) {
    boolean isPlain =
        !(subject instanceof Literal)
            && !Syntax.TUPLE.isFormOf(subject)
            && list.stream().allMatch(Literal.class::isInstance);
    if (!isPlain || (list.size() == 1 && !Binder.isNull(list.get(0)))) {
      return connect(
          Operator.OR,
          list.stream()
              .map(
                  each ->
                      Binder.isNull(each)
                          ? new Expr.Constant(null, Types.BOOLEAN)
                          : compare(ComparisonOperator.EQUAL, subject, each))
              .toList());
    }
    Expr value = binder.bind(subject);
    List<Expr> members =
        list.stream().map(each -> comparand((Literal) each, subject, value, false)).toList();
    return member(value, binder.call(Operator.SET, members, value.type(), place));
  }

  private Expr member(Expr value, Expr set) {
    return binder.call(
        Operator.IN, List.of(value, binder.inputs().hoist(set, place)), Types.BOOLEAN, place);
  }

  private Expr like(Syntax syntax, Expression subject, List<Expression> pattern) {
    boolean folds = syntax == Syntax.ILIKE;
    Expr text = binder.bind(subject, Types.TEXT);
    if (folds
        ? !Parameter.TEXT.takes(text.type())
        : !text.type().isPlainText() && !Types.holdsAnything(text.type())) {
      throw subject
          .place()
          .error(
              syntax
                  + (folds ? " needs text, and " : " needs text with no collation, and ")
                  + Binder.describe(subject, text),
              "use a range, or CAST(… AS text) " + syntax);
    }
    Place written = pattern.get(0).place();
    Expr parsed =
        binder.call(
            Operator.PATTERN,
            pattern.stream().map(each -> binder.text(each, syntax.toString())).toList(),
            Types.ANY,
            written);
    if (folds) {
      text = binder.call(Operator.FOLD_CASE, List.of(text), Types.TEXT, place);
      parsed = binder.call(Operator.FOLD_CASE, List.of(parsed), Types.ANY, place);
    }
    return binder.call(
        Operator.LIKE, List.of(text, binder.inputs().hoist(parsed, written)), Types.BOOLEAN, place);
  }
}
