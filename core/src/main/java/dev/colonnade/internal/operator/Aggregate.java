package dev.colonnade.internal.operator;

import com.google.common.base.Ascii;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.values.FieldType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that sums up the rows of a group. Nulls are skipped, and the result does not depend on
 * the order of the rows.
 *
 * @param argument null for {@code count(*)}
 * @param position where the group's row has the result
 */
public record Aggregate(
    Function function, @Nullable Expr argument, boolean distinct, int position) {
  /** What is computed. But for a count, it is null over no values. */
  public enum Function {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    /** Of an even number of values, the average of the two in the middle. */
    MEDIAN;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Returns the result, as the group's row has it. */
  public Expr result() {
    FieldType given = argument == null ? Types.ANY : argument.type();
    return new Expr.Column(
        position,
        switch (function) {
          case COUNT -> Types.BIGINT;
          case MIN, MAX -> given;
          case SUM -> Types.numberOf(List.of(given));
          case AVG, MEDIAN -> Types.numberOf(List.of(given, Types.DECIMAL));
        });
  }

  /** Returns whether it is {@code min} or {@code max}. */
  public boolean isExtreme() {
    return function == Function.MIN || function == Function.MAX;
  }

  /** Returns whether it has to see the values in order. */
  boolean sorts() {
    return distinct || function == Function.MEDIAN;
  }
}
