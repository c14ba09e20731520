package dev.colonnade.ddl.tree;

import java.util.List;

/** A test of one field. BETWEEN is read as two of them. */
public record Condition(Identifier field, Operator operator, List<Literal> values) {
  /** The tests, each of which prints as it is written. */
  public enum Operator {
    EQUAL("="),
    NOT_EQUAL("!="),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    IN("IN"),
    LIKE("LIKE"),
    IS_NULL("IS NULL"),
    IS_NOT_NULL("IS NOT NULL");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    @Override
    public String toString() {
      return symbol;
    }
  }
}
