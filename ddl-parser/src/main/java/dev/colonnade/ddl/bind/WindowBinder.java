package dev.colonnade.ddl.bind;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Window;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Parameter;
import dev.colonnade.internal.operator.Aggregate;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.operator.WindowCall;
import dev.colonnade.internal.operator.WindowFunction;
import dev.colonnade.internal.operator.Windowing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a call that has OVER. */
final class WindowBinder {
  private WindowBinder() {}

  /** Returns the window with just this call, whose result is at {@code position}. */
  static Windowing bind(Binder binder, Expression.Invocation call, int position) {
    Window window = requireNonNull(call.window());
    List<Expr> partition = window.partition().stream().map(binder::bind).toList();
    List<SortKey> order = Functions.sortKeys(binder, window.order());
    WindowCall.Frame frame = frameOf(window.frame());
    Functions functions = new Functions(binder, call);
    String name = call.function().folded();
    WindowCall bound;
    if (Aggregate.Function.named(name).isPresent()) {
      bound = WindowCall.of(inOrder(functions.aggregate(position), order), frame);
    } else {
      WindowFunction function =
          WindowFunction.named(name)
              .orElseThrow(
                  () ->
                      call.place()
                          .error(
                              name + " is neither an aggregate nor a window function",
                              "put OVER (…) right after the call that it belongs to"));
      functions.checkPlain();
      List<Expr> arguments = functions.calls().operands(function.signature(), null);
      for (int i = 0; i < arguments.size(); i++) {
        if (function.signature().parameter(i) == Parameter.WHOLE) {
          functions.calls().checkInvariant(i, arguments.get(i));
        }
      }
      bound = WindowCall.of(function, arguments, frame, position);
    }
    return new Windowing(SortKey.ascending(partition), order, List.of(bound));
  }

  /** Text is joined in the order of the window, unless the call has an order of its own. */
  private static Aggregate inOrder(Aggregate call, List<SortKey> order) {
    return call.function() == Aggregate.Function.STRING_AGG
            && call.order().isEmpty()
            && !call.distinct()
        ? new Aggregate(
            call.function(), call.argument(), false, call.position(), call.parameter(), order)
        : call;
  }

  private static WindowCall.Frame frameOf(Window.@Nullable Frame frame) {
    if (frame == null) {
      return WindowCall.Frame.DEFAULT;
    } else if (frame.start() == Long.MAX_VALUE
        || frame.end() == Long.MIN_VALUE
        || Long.signum(frame.start()) > Long.signum(frame.end())) {
      throw frame
          .place()
          .error(
              "this frame ends before it starts",
              "write BETWEEN the earlier row AND the later one");
    } else if (frame.isRange()
        && ((frame.start() != 0 && frame.start() != Long.MIN_VALUE)
            || (frame.end() != 0 && frame.end() != Long.MAX_VALUE))) {
      throw frame
          .place()
          .error(
              "RANGE takes only UNBOUNDED and CURRENT ROW",
              "for a distance in values, use a subquery or a JOIN with BETWEEN; ROWS counts"
                  + " records");
    }
    return new WindowCall.Frame(frame.isRange(), frame.start(), frame.end());
  }
}
