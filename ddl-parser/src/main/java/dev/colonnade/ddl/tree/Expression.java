package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import java.util.List;

/** Something that stands for a value. */
public sealed interface Expression permits Literal, Expression.FieldValue, Expression.Arithmetic {
  /** Returns where it was written. */
  Place place();

  /** The value of a field of the record at hand. */
  record FieldValue(Identifier field) implements Expression {
    @Override
    public Place place() {
      return field.place();
    }
  }

  /** Operands from left to right, with one of {@code + - * /} between each two. */
  record Arithmetic(List<Expression> operands, String operators, Place place)
      implements Expression {}
}
