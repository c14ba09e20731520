package dev.colonnade.internal.operator;

import static dev.colonnade.internal.expression.Parameter.ALIKE;
import static dev.colonnade.internal.expression.Parameter.WHOLE;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.math.LongMath;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Numbers;
import dev.colonnade.internal.expression.Signature;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.values.FieldType;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The functions that only a window has. A whole number among the arguments reads no row, and if it
 * is null so is the result.
 */
@SuppressWarnings("ImmutableEnumChecker") // Signatures, types and lambdas, which never change.
public enum WindowFunction {
  ROW_NUMBER(Signature.of("row_number()"), Types.BIGINT, (call, rows) -> () -> rows.index() + 1),
  RANK(Signature.of("rank()"), Types.BIGINT, WindowFunction::rank),
  DENSE_RANK(Signature.of("dense_rank()"), Types.BIGINT, WindowFunction::rank),
  PERCENT_RANK(Signature.of("percent_rank()"), Types.DOUBLE, WindowFunction::rank),
  CUME_DIST(Signature.of("cume_dist()"), Types.DOUBLE, WindowFunction::shareUpToPeers),
  NTILE(Signature.of("ntile(count)", WHOLE), Types.BIGINT, WindowFunction::tile),
  LAG(
      Signature.of("lag(value [, offset [, default]])", ALIKE, WHOLE, ALIKE),
      null,
      (call, rows) -> shifted(call, rows, -1)),
  LEAD(
      Signature.of("lead(value [, offset [, default]])", ALIKE, WHOLE, ALIKE),
      null,
      (call, rows) -> shifted(call, rows, 1)),
  FIRST_VALUE(Signature.of("first_value(value)", ALIKE), null, WindowFunction::nth),
  NTH_VALUE(Signature.of("nth_value(value, n)", ALIKE, WHOLE), null, WindowFunction::nth),
  LAST_VALUE(Signature.of("last_value(value)", ALIKE), null, WindowFunction::last);

  private final Signature signature;
  private final @Nullable FieldType type;
  private final BiFunction<WindowCall, Partition, WindowCall.Evaluator> starter;

  /** With no {@code type}, it has that of its first argument. */
  WindowFunction(
      Signature signature,
      @Nullable FieldType type,
      BiFunction<WindowCall, Partition, WindowCall.Evaluator> starter) {
    this.signature = signature;
    this.type = type;
    this.starter = starter;
  }

  /** Returns the function that has a name in lower case, if there is one. */
  public static Optional<WindowFunction> named(String name) {
    return Enums.getIfPresent(WindowFunction.class, Ascii.toUpperCase(name)).toJavaUtil();
  }

  /** Returns how it is called. */
  public Signature signature() {
    return signature;
  }

  FieldType typeOf(List<Expr> arguments) {
    return type != null ? type : arguments.get(0).type();
  }

  WindowCall.Evaluator start(WindowCall call, Partition rows) {
    for (int i = 0; i < call.arguments().size(); i++) {
      if (signature.parameter(i) == WHOLE
          && rows.valueOf(call.arguments().get(i), Fields.NONE) == null) {
        return () -> null;
      }
    }
    return starter.apply(call, rows);
  }

  /** Returns an argument that is a whole number, or 1 if it is left out. */
  private static long number(WindowCall call, int index, Partition rows) {
    return index < call.arguments().size()
        ? Numbers.wholeOf(requireNonNull(rows.valueOf(call.arguments().get(index), Fields.NONE)))
        : 1;
  }

  private static long positive(WindowCall call, int index, Partition rows) {
    long number = number(call, index, rows);
    if (number < 1) {
      throw new InvalidInputException(call.name() + " needs a number from 1 up, not " + number);
    }
    return number;
  }

  private static WindowCall.Evaluator rank(WindowCall call, Partition rows) {
    Ranking.Measure measure = requireNonNull(call.measure());
    return () ->
        measure.of(
            measure == Ranking.Measure.DENSE_RANK ? rows.peerGroup() : rows.firstPeer(),
            rows::size);
  }

  private static WindowCall.Evaluator shareUpToPeers(WindowCall unused, Partition rows) {
    Partition.Extent upToPeers = rows.extentOf(WindowCall.Frame.DEFAULT);
    return () -> (double) upToPeers.end() / rows.size();
  }

  /** If the rows do not divide evenly, the first tiles have one more. */
  private static WindowCall.Evaluator tile(WindowCall call, Partition rows) {
    long tiles = positive(call, 0, rows);
    long small = rows.size() / tiles;
    long large = rows.size() % tiles;
    return () ->
        1
            + (rows.index() < large * (small + 1)
                ? rows.index() / (small + 1)
                : (rows.index() - large) / small);
  }

  private static WindowCall.Evaluator shifted(WindowCall call, Partition rows, int direction) {
    List<Expr> arguments = call.arguments();
    long distance = LongMath.saturatedMultiply(direction, number(call, 1, rows));
    PartitionRows.Cursor cursor = rows.newCursor();
    return () -> {
      long index = LongMath.saturatedAdd(rows.index(), distance);
      Fields row = index < 0 ? null : cursor.at(index);
      if (row != null) {
        return rows.valueOf(arguments.get(0), row);
      }
      return arguments.size() > 2 ? rows.valueOf(arguments.get(2), rows.row()) : null;
    };
  }

  private static WindowCall.Evaluator nth(WindowCall call, Partition rows) {
    long skipped = positive(call, 1, rows) - 1;
    Partition.Extent frame = rows.extentOf(call.frame());
    PartitionRows.Cursor cursor = rows.newCursor();
    return () -> {
      long index = LongMath.saturatedAdd(frame.start(), skipped);
      Fields row = frame.reaches(index) ? cursor.at(index) : null;
      if (row != null && call.frame().start() == Long.MIN_VALUE) {
        // It is this row from now on, so no other need be kept.
        frame.stop();
        cursor.stop();
      }
      return row == null ? null : rows.valueOf(call.arguments().get(0), row);
    };
  }

  private static WindowCall.Evaluator last(WindowCall call, Partition rows) {
    Partition.Extent frame = rows.extentOf(call.frame());
    PartitionRows.Cursor cursor = rows.newCursor();
    return () -> {
      long end = frame.end();
      Fields row = end == 0 ? null : cursor.at(end - 1);
      return row == null || end <= frame.start()
          ? null
          : rows.valueOf(call.arguments().get(0), row);
    };
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
