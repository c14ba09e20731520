package dev.colonnade.internal.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Values;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Expr.Call} computes. There is one instance of each, which the {@link Registry}
 * lists. Those here are the ones that have a syntax of their own, or that a planner looks for.
 */
public final class Operator {
  /** When the result is null. */
  enum Nulls {
    /** Exactly if an operand is, and then it is not computed. */
    STRICT,
    /** Like {@link #STRICT}, and also if it finds nothing. */
    STRICT_OR_MISSING,
    ONLY_IF_ANY,
    ONLY_IF_ALL,
    NEVER,
    SOMETIMES
  }

  /** Gives the type of a call. It may throw {@link InvalidInputException} to refuse the call. */
  interface Typing {
    /** The type of the first operand. */
    Typing FIRST = operands -> operands.get(0).type();

    FieldType of(List<Expr> operands);
  }

  /** Computes a call from the values of all its operands. */
  interface Computation {
    @Nullable Object of(Arguments arguments);
  }

  /** Computes a call, and evaluates only the operands that it needs. */
  interface Evaluation {
    @Nullable Object of(Expr.Call call, Fields row, Context context);
  }

  /** True if all its conditions are. */
  public static final Operator AND =
      internal("AND")
          .nulls(Nulls.ONLY_IF_ANY)
          .evaluates((call, row, context) -> connect(call, /* decisive= */ false, row, context));

  /** True if one of its conditions is. */
  public static final Operator OR =
      internal("OR")
          .nulls(Nulls.ONLY_IF_ANY)
          .evaluates((call, row, context) -> connect(call, /* decisive= */ true, row, context));

  /** The opposite of a condition. */
  public static final Operator NOT = internal("NOT").computes(a -> a.get(0).equals(false));

  /** Whether a value is null. */
  public static final Operator IS_NULL =
      internal("IS_NULL")
          .nulls(Nulls.NEVER)
          .evaluates((call, row, context) -> call.operands().get(0).evaluate(row, context) == null);

  /** Pairs of a condition and a result, then the result if none holds. */
  public static final Operator CASE =
      internal("CASE").nulls(Nulls.ONLY_IF_ANY).evaluates(Operator::choose);

  /** The first value that is not null. */
  public static final Operator COALESCE =
      function("coalesce(a, b, …)", Parameter.ALIKE, Parameter.ALIKE)
          .alias("ifnull")
          .nulls(Nulls.ONLY_IF_ALL)
          .typed(Typing.FIRST)
          .evaluates(Operator::firstKnown);

  /** A value and a {@link ValueSet}. */
  public static final Operator IN =
      internal("IN")
          .nulls(Nulls.SOMETIMES)
          .evaluates(
              (call, row, context) ->
                  call.operands().get(1).evaluate(row, context) instanceof ValueSet set
                      ? set.contains(call.operands().get(0).evaluate(row, context))
                      : null);

  /** Makes a {@link ValueSet} of values, in the order of the call's type. */
  public static final Operator SET =
      internal("SET")
          .nulls(Nulls.NEVER)
          .computes(a -> new ValueSet(new ValueOrder(a.type()), a.all()));

  /** Makes a {@link ValueSet} of the elements of one array. */
  public static final Operator SET_OF_ELEMENTS =
      internal("SET_OF_ELEMENTS").computes(a -> new ValueSet(new ValueOrder(a.type()), a.list(0)));

  /** Text and a {@link LikePattern}. */
  public static final Operator LIKE =
      internal("LIKE").computes(a -> ((LikePattern) a.get(1)).matches(a.text(0)));

  /** Makes a {@link LikePattern} of text, and perhaps its escape character. */
  public static final Operator PATTERN =
      internal("PATTERN").computes(a -> LikePattern.parse(a.text(0), a.has(1) ? a.text(1) : null));

  /** Text or a {@link LikePattern}, with each letter in one case. ILIKE is LIKE between such. */
  public static final Operator FOLD_CASE =
      internal("FOLD_CASE")
          .computes(
              a ->
                  a.get(0) instanceof LikePattern pattern
                      ? pattern.folded()
                      : LikePattern.fold(a.text(0)));

  /** The operator {@code ||}. */
  public static final Operator CONCAT =
      internal("CONCAT").computes(a -> TextFunctions.join("", a.all()));

  /** Takes a value as one of the call's type, as a write would. */
  public static final Operator CAST =
      internal("CAST")
          .computes(a -> a.type().accept(requireNonNull(Numbers.narrowFor(a.type(), a.get(0)))));

  /** SQL's CAST, which also rounds, prints and parses: see {@link Casts}. */
  public static final Operator CONVERT =
      internal("CONVERT").computes(a -> Casts.convert(a.get(0), a.type()));

  /** Rounds a decimal to a precision and a scale, as {@code DECIMAL(p, s)} does. */
  public static final Operator FIT =
      internal("FIT").computes(a -> Casts.fit(a.number(0), a.whole(1), a.whole(2)));

  private final String name;
  private final @Nullable Signature signature;
  private final List<String> aliases;
  private final Nulls nulls;
  private final boolean isPeriod;
  private final @Nullable Typing typing;
  private final Evaluation evaluation;

  private Operator(Builder builder, Evaluation evaluation) {
    this.name = builder.name;
    this.signature = builder.signature;
    this.aliases = builder.aliases;
    this.nulls = builder.nulls;
    this.isPeriod = builder.isPeriod;
    this.typing = builder.typing;
    this.evaluation = evaluation;
  }

  /** Starts to define a function that statements call by name: see {@link Signature}. */
  static Builder function(String form, Parameter... parameters) {
    Signature signature = Signature.of(form, parameters);
    return new Builder(Ascii.toUpperCase(signature.name()), signature);
  }

  static Builder internal(String name) {
    return new Builder(name, null);
  }

  /** A definition under way. Unless it says otherwise, a function is {@link Nulls#STRICT}. */
  static final class Builder {
    private final @Nullable Signature signature;
    private String name;
    private List<String> aliases = List.of();
    private Nulls nulls = Nulls.STRICT;
    private boolean isPeriod;
    private @Nullable Typing typing;

    private Builder(String name, @Nullable Signature signature) {
      this.name = name;
      this.signature = signature;
    }

    /** Gives it a {@link #name} of its own, which each overload needs. */
    @CanIgnoreReturnValue
    Builder storedAs(String name) {
      this.name = name;
      return this;
    }

    @CanIgnoreReturnValue
    Builder alias(String... aliases) {
      this.aliases = List.of(aliases);
      return this;
    }

    @CanIgnoreReturnValue
    Builder nulls(Nulls nulls) {
      this.nulls = nulls;
      return this;
    }

    @CanIgnoreReturnValue
    Builder period() {
      this.isPeriod = true;
      return this;
    }

    @CanIgnoreReturnValue
    private Builder typed(Typing typing) {
      this.typing = typing;
      return this;
    }

    Operator gives(FieldType type, Computation computation) {
      return gives(operands -> type, computation);
    }

    Operator gives(Typing typing, Computation computation) {
      return typed(typing).computes(computation);
    }

    Operator computes(Computation computation) {
      boolean isStrict = nulls == Nulls.STRICT || nulls == Nulls.STRICT_OR_MISSING;
      return evaluates(
          (call, row, context) -> {
            List<Expr> operands = call.operands();
            @Nullable Object[] values = new Object[operands.size()];
            for (int i = 0; i < values.length; i++) {
              values[i] = operands.get(i).evaluate(row, context);
              if (values[i] == null && isStrict) {
                return null;
              }
            }
            return computation.of(new Arguments(call, values));
          });
    }

    private Operator evaluates(Evaluation evaluation) {
      return new Operator(this, evaluation);
    }
  }

  /**
   * Returns the operator that has this {@link #name}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Operator valueOf(String name) {
    return Registry.stored(name);
  }

  /** Returns the operator that gives the start of a period. */
  public static Operator startOf(Bucket.Unit unit) {
    return valueOf(unit.name());
  }

  /** Returns the name under which the plan of a view stores it, whose meaning must never change. */
  public String name() {
    return name;
  }

  /** Returns how it is called. It must be one that {@link Registry#overloads} gives. */
  public Signature signature() {
    return requireNonNull(signature);
  }

  /** Returns the names by which a statement calls it. */
  Stream<String> spellings() {
    return Stream.concat(Stream.ofNullable(signature).map(Signature::name), aliases.stream());
  }

  /**
   * Returns a call of it, whose operands suit its {@link #signature}.
   *
   * @throws InvalidInputException if a constant among them is not one that it takes
   */
  public Expr.Call on(List<Expr> operands) {
    return new Expr.Call(this, operands, requireNonNull(typing).of(operands));
  }

  /** Returns whether it gives the start of the {@link Bucket.Unit} that has its name. */
  public boolean isPeriod() {
    return isPeriod;
  }

  /** Returns whether the result is null whenever an operand is. */
  public boolean isStrict() {
    return nulls == Nulls.STRICT || nulls == Nulls.STRICT_OR_MISSING;
  }

  /** Returns whether the result can be null although no operand is. */
  public boolean mayGiveNull() {
    return nulls == Nulls.STRICT_OR_MISSING || nulls == Nulls.SOMETIMES;
  }

  /** Returns whether the result can be null, given which operands can. */
  public boolean canBeNull(List<Expr> operands, Predicate<Expr> isNullable) {
    return switch (nulls) {
      case NEVER -> false;
      case ONLY_IF_ALL -> operands.stream().allMatch(isNullable);
      case STRICT, ONLY_IF_ANY -> operands.stream().anyMatch(isNullable);
      case STRICT_OR_MISSING, SOMETIMES -> true;
    };
  }

  @Nullable Object apply(Expr.Call call, Fields row, Context context) {
    return evaluation.of(call, row, context);
  }

  private static @Nullable Boolean connect(
      Expr.Call call, boolean decisive, Fields row, Context context) {
    List<Expr> conditions = call.operands();
    Boolean result = !decisive;
    for (int i = 0; i < conditions.size(); i++) {
      Object value = conditions.get(i).evaluate(row, context);
      if (value == null) {
        result = null;
      } else if ((Boolean) value == decisive) {
        return decisive;
      }
    }
    return result;
  }

  private static @Nullable Object choose(Expr.Call call, Fields row, Context context) {
    List<Expr> operands = call.operands();
    int at = 0;
    while (at < operands.size() - 1 && !operands.get(at).holds(row, context)) {
      at += 2;
    }
    return operands.get(Math.min(at + 1, operands.size() - 1)).evaluate(row, context);
  }

  private static @Nullable Object firstKnown(Expr.Call call, Fields row, Context context) {
    Object value = null;
    for (int i = 0; value == null && i < call.operands().size(); i++) {
      value = call.operands().get(i).evaluate(row, context);
    }
    return value;
  }

  /**
   * Returns the time zone of a name.
   *
   * @throws InvalidInputException if there is none
   */
  @CanIgnoreReturnValue
  public static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new InvalidInputException(
          "no time zone is named " + Values.describe(name),
          "write one such as 'Europe/Paris' or '+05:30'");
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
