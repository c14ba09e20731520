package dev.colonnade.query;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.read.Bound;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts the values of a WHERE's literals into a selection. */
final class Selections {
  private static final FieldType TIME = FieldType.named("datetime");
  private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}-\\p{XDigit}{4}-.*");

  private Selections() {}

  /** {@code where} is a slice of {@code layout}, and is selected in stored order. */
  static Selection of(Where where, FamilySchema layout, Literals literals) {
    List<List<Object>> equalities = new ArrayList<>();
    Bound lower = null;
    Bound upper = null;
    for (KeyField key : layout.identity().subList(0, where.fields().size())) {
      Field field = key.toField();
      Where.Restriction restriction = where.on(field.name());
      if (restriction.values() != null) {
        equalities.add(
            restriction.values().stream()
                .map(literal -> valueOf(Condition.Operator.EQUAL, literal, field, literals))
                .toList());
      } else {
        lower = boundOf(restriction.lower(), /* isLower= */ true, field, literals);
        upper = boundOf(restriction.upper(), /* isLower= */ false, field, literals);
      }
    }
    return new Selection(
        equalities, lower, upper, /* rowsReversed= */ false, /* namesReversed= */ false, Span.ALL);
  }

  private static Object valueOf(
      Condition.Operator operator, Literal literal, Field field, Literals literals) {
    Literal given = literals.resolve(literal);
    Where.checkValue(operator, given);
    return requireNonNull(literals.read(given, field));
  }

  private static @Nullable Bound boundOf(
      @Nullable Condition condition, boolean isLower, Field field, Literals literals) {
    if (condition == null) {
      return null;
    }
    Literal literal = literals.resolve(condition.values().get(0));
    Condition.Operator operator = condition.operator();
    if (operator == Condition.Operator.LIKE) {
      return likeBound((String) valueOf(operator, literal, field, literals), isLower, field.type());
    }
    Object value =
        valueOf(
            operator,
            literal,
            Field.required(field.name(), boundTypeOf(field.type(), literal)),
            literals);
    return new Bound(
        List.of(value),
        operator == Condition.Operator.AT_LEAST || operator == Condition.Operator.AT_MOST);
  }

  /**
   * A bound need only compare with the values of a field: 14.5 with integers, a time with
   * TimeUUIDs.
   */
  private static FieldType boundTypeOf(FieldType type, Literal literal) {
    boolean isNumber =
        literal instanceof Literal.Numeric
            || (literal instanceof Literal.Constant constant && constant.value() instanceof Number);
    return type.kind() == Kind.INTEGER && isNumber
        ? FieldType.named("DecimalType")
        : isTimeFor(type, literal) ? TIME : type;
  }

  private static boolean isTimeFor(FieldType type, Literal literal) {
    Object given = literal instanceof Literal.Constant constant ? constant.value() : null;
    boolean isJavaTime = given instanceof Temporal || given instanceof DateTime;
    return type.sortsAs(Comparators.TIME_UUID)
        ? isJavaTime
            || (literal instanceof Literal.Text text && !UUID_TEXT.matcher(text.text()).matches())
        : isJavaTime && type.kind() == Kind.INSTANT;
  }

  /** Text with a prefix runs from that prefix up to the prefix with its last character raised. */
  private static @Nullable Bound likeBound(String pattern, boolean isLower, FieldType type) {
    int[] prefix = pattern.substring(0, pattern.length() - 1).codePoints().toArray();
    if (isLower) {
      return new Bound(List.of(new String(prefix, 0, prefix.length)), /* inclusive= */ true);
    }
    int greatest = type.sortsAs(Comparators.ASCII) ? Ascii.MAX : Character.MAX_CODE_POINT;
    for (int last = prefix.length - 1; last >= 0; last--) {
      if (prefix[last] < greatest) {
        prefix[last] =
            prefix[last] + 1 == Character.MIN_SURROGATE
                ? Character.MAX_SURROGATE + 1
                : prefix[last] + 1;
        return new Bound(List.of(new String(prefix, 0, last + 1)), /* inclusive= */ false);
      }
    }
    return null;
  }
}
