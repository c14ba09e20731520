package dev.colonnade.internal.operator;

import static dev.colonnade.internal.expression.Parameter.AMOUNT;
import static dev.colonnade.internal.expression.Parameter.ANY;
import static dev.colonnade.internal.expression.Parameter.CONDITION;
import static dev.colonnade.internal.expression.Parameter.NUMBER;
import static dev.colonnade.internal.expression.Parameter.ORDERED;
import static dev.colonnade.internal.expression.Parameter.TEXT;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Direction;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Signature;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that sums up the rows of a group. Nulls are skipped, and the result does not depend on
 * the order of the rows.
 *
 * @param argument null for {@code count(*)}
 * @param position where the group's row has the result
 * @param parameter a second argument, which reads no row: a fraction or a separator
 * @param order that in which it takes the values, if it sorts them. Their own order breaks ties.
 */
public record Aggregate(
    Function function,
    @Nullable Expr argument,
    boolean distinct,
    int position,
    @Nullable Expr parameter,
    List<SortKey> order) {
  /**
   * What is computed: a {@link Total}, an extreme, or a {@link Summary} of sorted values. Groups,
   * windows and views each handle those three, and know no function by name. A view's plan stores
   * the name.
   */
  @SuppressWarnings("ImmutableEnumChecker") // Signatures and lambdas, which never change.
  public enum Function {
    COUNT(Signature.of("count(value)", ANY), type -> Types.BIGINT, Totals::count),
    SUM(Signature.of("sum(number)", AMOUNT), type -> widened(type, Types.INTEGER), Totals::sum),
    AVG(Signature.of("avg(number)", AMOUNT), Function::fractional, Totals::mean),
    MIN(Signature.of("min(value)", ORDERED), Direction.ASC),
    MAX(Signature.of("max(value)", ORDERED), Direction.DESC),
    MEDIAN(Signature.of("median(number)", NUMBER), Function::fractional, Summary::median),
    PERCENTILE_CONT(
        Signature.of("percentile_cont(fraction) WITHIN GROUP (ORDER BY number)", NUMBER, NUMBER),
        Function::fractional,
        Summary::interpolated),
    PERCENTILE_DISC(
        Signature.of("percentile_disc(fraction) WITHIN GROUP (ORDER BY value)", ORDERED, NUMBER),
        type -> type,
        Summary::discrete),
    STRING_AGG(
        Signature.of("string_agg(text, separator)", TEXT, TEXT),
        type -> Types.TEXT,
        Summary::joined),
    BOOL_AND(Signature.of("bool_and(condition)", CONDITION), type -> type, Totals::all),
    BOOL_OR(Signature.of("bool_or(condition)", CONDITION), type -> type, Totals::any),
    VARIANCE(Signature.of("variance(number)", NUMBER), type -> Types.DOUBLE, Totals.variance(1)),
    VAR_SAMP(Signature.of("var_samp(number)", NUMBER), type -> Types.DOUBLE, Totals.variance(1)),
    VAR_POP(Signature.of("var_pop(number)", NUMBER), type -> Types.DOUBLE, Totals.variance(0)),
    STDDEV(Signature.of("stddev(number)", NUMBER), type -> Types.DOUBLE, Totals.deviation(1)),
    STDDEV_SAMP(
        Signature.of("stddev_samp(number)", NUMBER), type -> Types.DOUBLE, Totals.deviation(1)),
    STDDEV_POP(
        Signature.of("stddev_pop(number)", NUMBER), type -> Types.DOUBLE, Totals.deviation(0));

    private final Signature signature;
    private final UnaryOperator<FieldType> typing;
    private Total.@Nullable Factory total;
    private @Nullable Direction extreme;
    private @Nullable Summary summary;

    Function(Signature signature, UnaryOperator<FieldType> typing, Total.Factory total) {
      this.signature = signature;
      this.typing = typing;
      this.total = total;
    }

    Function(Signature signature, Direction extreme) {
      this.signature = signature;
      this.typing = type -> type;
      this.extreme = extreme;
    }

    Function(Signature signature, UnaryOperator<FieldType> typing, Summary summary) {
      this.signature = signature;
      this.typing = typing;
      this.summary = summary;
    }

    private static FieldType widened(FieldType type, FieldType least) {
      return type.kind() == Kind.INTERVAL ? type : Types.numberOf(List.of(type, least));
    }

    private static FieldType fractional(FieldType type) {
      return widened(type, Types.DECIMAL);
    }

    /** Returns the function that has a name in lower case, if there is one. */
    public static Optional<Function> named(String name) {
      return Enums.getIfPresent(Function.class, Ascii.toUpperCase(name)).toJavaUtil();
    }

    /** Returns how it is called. The first parameter is that of the values, even if they follow. */
    public Signature signature() {
      return signature;
    }

    /** Returns whether its values are given by WITHIN GROUP. */
    public boolean isWithinGroup() {
      return signature.form().contains("WITHIN GROUP");
    }

    /** Returns whether it takes DISTINCT, as those that count positions do not. */
    public boolean takesDistinct() {
      return this != MEDIAN && !isWithinGroup();
    }

    /** Returns whether it can take a value out again without reading the rest, as a view must. */
    public boolean retracts() {
      return summary == null;
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** One that has no second argument and no order. */
  public Aggregate(Function function, @Nullable Expr argument, boolean distinct, int position) {
    this(function, argument, distinct, position, null, List.of());
  }

  /** Returns the result, as the group's row has it. But for a count, it is null over no values. */
  public Expr result() {
    return new Expr.Column(position, function.typing.apply(argumentType()));
  }

  private FieldType argumentType() {
    return argument == null ? Types.ANY : argument.type();
  }

  /** Returns whether the result can be null although the group has a value, as a variance can. */
  public boolean mayGiveNull() {
    return function.total != null && newTotal().needsTwo();
  }

  /** Returns all that it computes of a row. */
  public Stream<Expr> expressions() {
    return Streams.concat(
        Stream.ofNullable(argument),
        Stream.ofNullable(parameter),
        order.stream().map(SortKey::expr));
  }

  /** Returns it with what {@code change} gives for each of its {@link #expressions}. */
  public Aggregate replacing(UnaryOperator<Expr> change) {
    return new Aggregate(
        function,
        argument == null ? null : change.apply(argument),
        distinct,
        position,
        parameter == null ? null : change.apply(parameter),
        order.stream().map(key -> key.of(change.apply(key.expr()))).toList());
  }

  /** Returns it with its result at another position. */
  public Aggregate at(int other) {
    return new Aggregate(function, argument, distinct, other, parameter, order);
  }

  /** Returns whether its result is the first value in some {@link #direction}. */
  public boolean isExtreme() {
    return function.extreme != null;
  }

  /** Returns the order in which an extreme comes first. */
  public Direction direction() {
    return requireNonNull(function.extreme);
  }

  /**
   * Returns its state over no values. It must {@linkplain Function#retracts retract}, and be no
   * extreme.
   */
  public Total newTotal() {
    return requireNonNull(function.total).of(argumentType());
  }

  /**
   * Checks beforehand that a total will take the value of a row.
   *
   * @throws InvalidInputException if its type is dynamic, and it is not of the kind that is needed
   */
  public void check(Fields row) {
    Object value =
        function.total != null && argument != null && argumentType().kind().isDynamic()
            ? argument.evaluate(row, Context.NONE)
            : null;
    if (value != null) {
      newTotal().change(value, 1);
    }
  }

  @Nullable Summary summary() {
    return function.summary;
  }

  /** Returns whether it has to see the values in order. */
  boolean sorts() {
    return function.summary != null || (distinct && !isExtreme());
  }
}
