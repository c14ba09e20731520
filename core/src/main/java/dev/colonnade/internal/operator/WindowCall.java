package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.read.Ranking;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call that has OVER, apart from the partition and the order of its {@link Windowing}. It is of
 * either a {@code function} with its {@code arguments}, or an {@code aggregate}.
 *
 * @param position where a row has the result
 */
public record WindowCall(
    @Nullable WindowFunction function,
    List<Expr> arguments,
    @Nullable Aggregate aggregate,
    Frame frame,
    int position) {
  /**
   * The rows that a call sees, by their distance from the current one. UNBOUNDED is the least or
   * the greatest long.
   *
   * @param isRange whether the current row stands for all its peers. No other distance is allowed.
   */
  public record Frame(boolean isRange, long start, long end) {
    /** SQL's default: from the start of the partition to the last peer. */
    public static final Frame DEFAULT = new Frame(true, Long.MIN_VALUE, 0);
  }

  /** Gives the results for one partition. */
  interface Evaluator {
    /** Returns that of the current row. It is called once for each. */
    @Nullable Object next();
  }

  /** Returns a call of a function. */
  public static WindowCall of(
      WindowFunction function, List<Expr> arguments, Frame frame, int position) {
    return new WindowCall(function, arguments, null, frame, position);
  }

  /** Returns a call of an aggregate, whose result is at the position that it names. */
  public static WindowCall of(Aggregate aggregate, Frame frame) {
    return new WindowCall(null, List.of(), aggregate.at(0), frame, aggregate.position());
  }

  /** Returns the result, as a row has it. */
  public Expr.Column result() {
    return new Expr.Column(
        position,
        function != null ? function.typeOf(arguments) : requireNonNull(aggregate).result().type());
  }

  /** Returns what it measures if it is a rank, and else null. */
  public Ranking.@Nullable Measure measure() {
    return function == null
        ? null
        : Enums.getIfPresent(Ranking.Measure.class, function.name()).orNull();
  }

  /** Returns all that it computes of a row. */
  public Stream<Expr> expressions() {
    return aggregate == null ? arguments.stream() : aggregate.expressions();
  }

  /** Returns it with what {@code change} gives for each of its {@link #expressions}. */
  public WindowCall replacing(UnaryOperator<Expr> change) {
    return new WindowCall(
        function,
        arguments.stream().map(change).toList(),
        aggregate == null ? null : aggregate.replacing(change),
        frame,
        position);
  }

  /** Returns it with its result at another position. */
  public WindowCall at(int other) {
    return new WindowCall(function, arguments, aggregate, frame, other);
  }

  Evaluator start(Partition partition) {
    return function != null
        ? function.start(this, partition)
        : FrameAggregate.of(requireNonNull(aggregate), frame, partition);
  }

  /** Returns the name of its function or aggregate. */
  public String name() {
    return function != null ? function.toString() : requireNonNull(aggregate).function().toString();
  }
}
