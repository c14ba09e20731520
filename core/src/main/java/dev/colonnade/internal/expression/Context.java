package dev.colonnade.internal.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an expression needs of the run that it is part of. */
public interface Context {
  /** For expressions of fields and constants alone. */
  Context NONE = new Context() {};

  /** Returns the value of a slot. */
  default @Nullable Object valueOf(Expr.Slot slot) {
    throw new IllegalStateException("this expression has a parameter");
  }

  /** Returns the value of an {@link Expr.Outer}. */
  default @Nullable Object outer(int position) {
    throw new IllegalStateException("this expression is of a join");
  }

  /** Returns the rank of the entry that has these identity values. */
  default Object rankOf(Expr.RankIn rank, List<Object> identity) {
    throw new IllegalStateException("this expression reads the store");
  }
}
