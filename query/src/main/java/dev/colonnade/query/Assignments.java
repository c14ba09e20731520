package dev.colonnade.query;

import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows SET. Each assignment reads the record as it was. */
final class Assignments {
  private static final Name EXCLUDED = Name.of("excluded");

  /**
   * Computes a value from the stored record and, after ON CONFLICT, the one that was to be
   * inserted.
   */
  private interface Formula {
    @Nullable Object of(StoredRecord stored, StoredRecord excluded);
  }

  private final FamilySchema family;
  private final Literals literals;
  private final boolean onConflict;
  private final Map<Integer, Formula> byValueField = new LinkedHashMap<>();

  Assignments(
      List<Statement.Assignment> assignments,
      Layout layout,
      Literals literals,
      boolean onConflict) {
    this.family = layout.schema();
    this.literals = literals;
    this.onConflict = onConflict;
    for (Statement.Assignment assignment : assignments) {
      Identifier name = assignment.field();
      int position = name.place().check(() -> family.indexOf(name.name()));
      Field field = layout.fields().get(position);
      if (position < layout.identitySize() || field.equals(FamilySchema.EXTRAS)) {
        throw name.place()
            .error(
                "'" + name + "' is not a field of VALUE, so it cannot be updated",
                "DELETE the record and INSERT it anew; or keep the field in VALUE, and sort by it"
                    + " in a view");
      } else if (byValueField.put(
              position - layout.identitySize(), compile(assignment.value(), field))
          != null) {
        throw name.place().error("'" + name + "' is set twice", "keep one");
      }
    }
  }

  /** Returns the new value of {@code stored}. */
  Tuple apply(StoredRecord stored, StoredRecord excluded) {
    List<@Nullable Object> value = stored.copyOfValue();
    byValueField.forEach((position, formula) -> value.set(position, formula.of(stored, excluded)));
    return Tuple.copyOf(value);
  }

  private Formula compile(Expression expression, Field field) {
    Formula value =
        expression instanceof Literal literal
            ? constant(literals.read(literal, field))
            : compile(expression, field.type());
    return (stored, excluded) ->
        expression
            .place()
            .check(() -> field.accept(Numbers.narrowFor(field.type(), value.of(stored, excluded))));
  }

  /** A fraction is read as a decimal where the result goes into an exact field, so 0.1 is 0.1. */
  private Formula compile(Expression expression, FieldType target) {
    if (expression instanceof Expression.FieldValue reference) {
      return compile(reference.field());
    } else if (expression instanceof Literal literal) {
      boolean exact = target.kind() == Kind.DECIMAL || target.kind() == Kind.INTEGER;
      return constant(
          exact
              ? literals.read(
                  literal, Field.nullable(Name.of("operand"), FieldType.named("DecimalType")))
              : literals.read(literal));
    }
    Expression.Arithmetic arithmetic = (Expression.Arithmetic) expression;
    List<Formula> operands =
        arithmetic.operands().stream().map(each -> compile(each, target)).toList();
    return (stored, excluded) -> {
      Number result = number(operands.get(0).of(stored, excluded), arithmetic.operands().get(0));
      for (int i = 1; i < operands.size(); i++) {
        result =
            Numbers.apply(
                result,
                arithmetic.operators().charAt(i - 1),
                number(operands.get(i).of(stored, excluded), arithmetic.operands().get(i)));
      }
      return result;
    };
  }

  private Formula compile(Identifier field) {
    int position = field.place().check(() -> family.indexOf(field.name()));
    if (onConflict && EXCLUDED.equals(field.qualifier())) {
      return (stored, excluded) -> excluded.get(position);
    } else if (field.qualifier() == null || field.qualifier().equals(family.name().name())) {
      return (stored, excluded) -> stored.get(position);
    }
    throw field
        .place()
        .error(
            "nothing here is named '" + field.qualifier() + "'",
            "after ON CONFLICT, excluded."
                + field.name()
                + " is the value that was to be inserted");
  }

  private static Number number(@Nullable Object value, Expression operand) {
    if (value instanceof Number number) {
      return number;
    }
    throw operand
        .place()
        .error(
            "arithmetic needs a number, and this is " + Values.describe(value),
            value == null ? "SET it to a number first" : null);
  }

  private static Formula constant(@Nullable Object value) {
    return (stored, excluded) -> value;
  }
}
