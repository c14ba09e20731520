package dev.colonnade.ddl.tree;

import dev.colonnade.ddl.source.Place;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** The forms of an {@link Expression.Operation}, each of which prints as its sign or keyword. */
public enum Syntax {
  OR("OR"),
  AND("AND"),
  NOT("NOT"),
  EQUAL("="),
  NOT_EQUAL("!="),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  IS_NULL("IS NULL"),
  /** A value and its two bounds. */
  BETWEEN("BETWEEN"),
  /** Text, a pattern, and perhaps its escape character. */
  LIKE("LIKE"),
  /** As {@link #LIKE}, whatever the case. */
  ILIKE("ILIKE"),
  /** A collection, and an element. */
  CONTAINS("CONTAINS"),
  CONTAINS_KEY("CONTAINS KEY"),
  /** A value or a tuple, and a subquery. */
  IN_SELECT("IN"),
  /** A value, then those of the list. */
  IN("IN"),
  /** A value, and the parameter that is the list. */
  IN_PARAMETER("IN"),
  /** Also stands for IS NOT TRUE and its kin. */
  IS_DISTINCT("IS DISTINCT FROM"),
  /** Of a subquery. */
  EXISTS("EXISTS"),
  /** A collection, and the key or the index in brackets. */
  ELEMENT("[]"),
  CONCAT("||"),
  NEGATE("-"),
  /** Pairs of a condition and a result, then perhaps what follows ELSE. */
  CASE("CASE"),
  /** A value, pairs of what it may equal and a result, then perhaps what follows ELSE. */
  CASE_OF("CASE"),
  /** Several values in parentheses. */
  TUPLE(",");

  private final String symbol;

  Syntax(String symbol) {
    this.symbol = symbol;
  }

  /** Returns the comparison that has this sign, if one has. */
  public static Optional<Syntax> comparison(String sign) {
    return EnumSet.range(EQUAL, AT_LEAST).stream()
        .filter(each -> each.symbol.equals(sign.replace("<>", "!=")))
        .findFirst();
  }

  /** Returns an operation of this form. */
  public Expression of(Place place, Expression... operands) {
    return new Expression.Operation(this, List.of(operands), place);
  }

  /** Returns whether an expression has this form. */
  public boolean isFormOf(Expression expression) {
    return expression instanceof Expression.Operation operation && operation.syntax() == this;
  }

  @Override
  public String toString() {
    return symbol;
  }
}
