package dev.colonnade.internal.algebra;

import dev.colonnade.internal.expression.ComparisonOperator;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.LikePattern;
import dev.colonnade.internal.expression.Operator;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.internal.expression.ValueSet;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A condition that compares fields with values that they do not affect, in the order in which a key
 * would have them. These are what a slice or a lookup can take over.
 *
 * @param fields several only for a bound that is a tuple
 * @param values one for each field; a {@link ValueSet} for IN, a {@link LikePattern} for LIKE, and
 *     none for the tests of null
 */
public record FieldTest(Form form, List<Name> fields, List<Expr> values, Expr condition) {
  /** What is asked of the field. */
  public enum Form {
    EQUAL,
    IN,
    IS_NULL,
    NOT_NULL,
    LIKE,
    LOWER,
    UPPER
  }

  /**
   * Returns a condition as a test of fields of {@code item}, if it is one against values that are
   * {@code known}.
   */
  public static Optional<FieldTest> of(Expr condition, FromItem item, Predicate<Expr> known) {
    if (condition instanceof Expr.Comparison comparison) {
      return compare(
              comparison, comparison.relation(), comparison.left(), comparison.right(), item, known)
          .or(
              () ->
                  compare(
                      comparison,
                      comparison.relation().mirrored(),
                      comparison.right(),
                      comparison.left(),
                      item,
                      known));
    }
    boolean negated = condition instanceof Expr.Call outer && outer.operator() == Operator.NOT;
    if (!((negated ? condition.operands().get(0) : condition) instanceof Expr.Call call)
        || call.operands().isEmpty()) {
      return Optional.empty();
    }
    List<Expr> values = call.operands().subList(1, call.operands().size());
    Form form = null;
    if (call.operator() == Operator.IS_NULL) {
      form = negated ? Form.NOT_NULL : Form.IS_NULL;
    } else if (!negated && call.operator() == Operator.IN) {
      form = Form.IN;
    } else if (!negated && call.operator() == Operator.LIKE) {
      form = call.operands().get(0).type().isPlainText() ? Form.LIKE : null;
    }
    Form found = form;
    return found == null || !values.stream().allMatch(known)
        ? Optional.empty()
        : item.fieldOf(call.operands().get(0))
            .map(field -> new FieldTest(found, List.of(field), values, condition));
  }

  private static Optional<FieldTest> compare(
      Expr.Comparison comparison,
      ComparisonOperator relation,
      List<Expr> columns,
      List<Expr> values,
      FromItem item,
      Predicate<Expr> known) {
    List<Name> fields = columns.stream().flatMap(each -> item.fieldOf(each).stream()).toList();
    boolean isTest =
        fields.size() == columns.size()
            && values.stream().allMatch(known)
            && (relation.needsOrder()
                || (relation == ComparisonOperator.EQUAL && fields.size() == 1))
            && IntStream.range(0, fields.size())
                .allMatch(
                    i ->
                        sortsAsKey(
                            comparison.orders().get(i),
                            columns.get(i).type(),
                            values.get(i).type(),
                            relation.needsOrder() && i == fields.size() - 1));
    Form form =
        relation == ComparisonOperator.EQUAL
            ? Form.EQUAL
            : relation.holdsFor(1) ? Form.LOWER : Form.UPPER;
    return isTest ? Optional.of(new FieldTest(form, fields, values, comparison)) : Optional.empty();
  }

  /**
   * Returns whether a comparison of a field with a value is one that keys of that field can make.
   */
  public static boolean sortsAsKey(
      ValueOrder order, FieldType field, FieldType value, boolean isBound) {
    ValueOrder own = new ValueOrder(field);
    if (own.takesAnyTime() && order.takesAnyTime()) {
      return value.kind() == Kind.UUID
          ? field.kind() == Kind.UUID
          : isBound || field.kind() != Kind.UUID;
    }
    return order.equals(own)
        || (isBound
            && field.kind() == Kind.DATE
            && order.takesAnyTime()
            && value.kind() != Kind.UUID)
        || (own.takesAnyNumber() && order.takesAnyNumber())
        || (field.isOrdered() && order.type().sortsAs(field.order().comparator()))
        || (!isBound
            && ((field.isPlainText() && order.type().isPlainText())
                || (field.kind() == Kind.UUID && value.kind() == Kind.UUID)));
  }

  /** Returns the first of the fields. */
  public Name field() {
    return fields.get(0);
  }

  /** Returns whether a bound admits its own value. */
  public boolean isInclusive() {
    return ((Expr.Comparison) condition).relation().holdsFor(0);
  }
}
