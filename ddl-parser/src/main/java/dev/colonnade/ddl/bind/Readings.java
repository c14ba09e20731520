package dev.colonnade.ddl.bind;

import dev.colonnade.comparators.Comparators;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.internal.expression.Casts;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.expression.ValueOrder;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.math.BigInteger;
import java.time.temporal.Temporal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which a literal takes its type from what is around it. */
final class Readings {
  private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}-\\p{XDigit}{4}-.*");
  private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]+");

  private Readings() {}

  /** As a value of a type, which errors say is that of {@code field}, if there is one. */
  record As(FieldType type, @Nullable Name field) implements Inputs.Reader {
    @Override
    public @Nullable Object of(Literal literal, Literals literals) {
      return field == null
          ? literals.read(literal, type)
          : literals.read(literal, Field.nullable(field, type));
    }
  }

  /** As a number of its own kind. A fraction is a decimal if {@code exact}, so that 0.1 is 0.1. */
  record AsNumber(boolean exact) implements Inputs.Reader {
    @Override
    public @Nullable Object of(Literal literal, Literals literals) {
      Literal given = literals.resolve(literal);
      return literals.read(given, exact ? exactTypeOf(given) : Types.NUMBER);
    }
  }

  /**
   * As what a value of a type is compared with, which need not be of that type: 14.5 compares with
   * integers and, as a bound, a time with TimeUUIDs.
   */
  record AsComparand(ValueOrder order, @Nullable Name field, boolean isBound)
      implements Inputs.Reader {
    @Override
    public @Nullable Object of(Literal literal, Literals literals) {
      Literal given = literals.resolve(literal);
      return new As(typeFor(given), field).of(given, literals);
    }

    private FieldType typeFor(Literal given) {
      FieldType type = order.type();
      Object value = given instanceof Literal.Constant constant ? constant.value() : null;
      if (given instanceof Literal.Numeric || value instanceof Number) {
        return type.kind() != Kind.NUMBER && order.takesAnyNumber() ? exactTypeOf(given) : type;
      }
      boolean isJavaTime = value instanceof Temporal || value instanceof DateTime;
      boolean isTime =
          type.sortsAs(Comparators.TIME_UUID)
              ? isJavaTime
                  || (given instanceof Literal.Text text
                      && !UUID_TEXT.matcher(text.text()).matches())
              : isJavaTime && type.kind() == Kind.INSTANT;
      return isBound && isTime ? Types.DATETIME : type;
    }
  }

  /** As CAST converts it to a type. */
  record Converted(FieldType type) implements Inputs.Reader {
    @Override
    public @Nullable Object of(Literal literal, Literals literals) {
      Literal given = literals.resolve(literal);
      if (!Parameter.SINGLE.takes(type)
          || (given instanceof Literal.Call && type.kind().isTemporal())) {
        return literals.read(given, type);
      }
      Object value =
          literals.read(given, given instanceof Literal.Numeric ? exactTypeOf(given) : Types.ANY);
      return value == null ? null : given.place().check(() -> Casts.convert(value, type));
    }
  }

  /** As a list, each of whose elements is read in one way. */
  record AsList(Inputs.Reader element) implements Inputs.Reader {
    @Override
    public Object of(Literal literal, Literals literals) {
      return literals.elementsOf(literal).stream().map(each -> element.of(each, literals)).toList();
    }
  }

  private static FieldType exactTypeOf(Literal given) {
    boolean whole =
        given instanceof Literal.Numeric number
            ? WHOLE.matcher(number.text()).matches()
            : given instanceof Literal.Constant constant
                && (constant.value() instanceof Long
                    || constant.value() instanceof Integer
                    || constant.value() instanceof Short
                    || constant.value() instanceof Byte
                    || constant.value() instanceof BigInteger);
    return whole ? Types.INTEGER : Types.DECIMAL;
  }
}
