package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNullElse;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.values.FieldType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values that each run of a statement supplies: parameters, {@code now()} and what is computed
 * of those alone.
 */
public final class Inputs {
  /** How a literal is read as a value. */
  interface Reader {
    @Nullable Object of(Literal literal, Literals literals);
  }

  private final List<BiFunction<Literals, Context, @Nullable Object>> readers = new ArrayList<>();
  private final BitSet fresh = new BitSet();
  private final Map<Object, Expr> shared = new HashMap<>();

  /** What each parameter is read as, by its index. The first mention counts. */
  final Map<Integer, StatementParameter> parameters = new HashMap<>();

  Inputs() {}

  /**
   * Returns a literal as a constant, or if it needs a run as a slot.
   *
   * @param type that of its values; if it is null, a constant has its own
   * @param eachTime whether a new id is to be made at each use, and not once for the run
   */
  Expr of(Literal literal, @Nullable FieldType type, Reader reading, boolean eachTime) {
    if (!has(literal, each -> each instanceof Literal.Parameter || each instanceof Literal.Call)) {
      Object value = reading.of(literal, Literals.CONSTANT);
      return new Expr.Constant(value, type != null ? type : Types.ofValue(value));
    }
    FieldType known = requireNonNullElse(type, Types.ANY);
    StatementParameter.note(literal, known, reading, parameters);
    boolean isFresh =
        eachTime && !known.kind().isTemporal() && has(literal, Literal.Call.class::isInstance);
    // Two mentions of one :name are one expression, as GROUP BY needs them to be.
    Object key =
        literal instanceof Literal.Parameter parameter
            ? List.of(parameter.index(), known, reading)
            : new Object();
    return shared.computeIfAbsent(
        key, unused -> add(known, isFresh, (literals, context) -> reading.of(literal, literals)));
  }

  private static boolean has(Literal literal, Predicate<Literal> test) {
    List<Literal> inner =
        literal instanceof Literal.Sequence sequence
            ? sequence.elements()
            : literal instanceof Literal.Mapping mapping ? mapping.keysAndValues() : List.of();
    return test.test(literal) || inner.stream().anyMatch(each -> has(each, test));
  }

  /** Returns an expression that is computed just once for a run, if it reads no row. */
  Expr hoist(Expr expr, Place place) {
    return expr instanceof Expr.Constant || !expr.isInvariant()
        ? expr
        : shared.computeIfAbsent(
            expr,
            unused ->
                add(
                    expr.type(),
                    false,
                    (literals, context) -> place.check(() -> expr.evaluate(Fields.NONE, context))));
  }

  private Expr add(
      FieldType type, boolean isFresh, BiFunction<Literals, Context, @Nullable Object> reader) {
    fresh.set(readers.size(), isFresh);
    readers.add(reader);
    return new Expr.Slot(readers.size() - 1, type, isFresh);
  }

  /**
   * Returns their values for one run.
   *
   * @throws ScriptException if a parameter is of the wrong type
   */
  public Context given(Literals literals) {
    @Nullable Object[] values = new Object[readers.size()];
    Context context =
        new Context() {
          @Override
          public @Nullable Object valueOf(Expr.Slot slot) {
            return slot.fresh()
                ? readers.get(slot.index()).apply(literals, this)
                : values[slot.index()];
          }
        };
    for (int i = 0; i < values.length; i++) {
      values[i] = fresh.get(i) ? null : readers.get(i).apply(literals, context);
    }
    return context;
  }
}
