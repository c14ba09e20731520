package dev.colonnade.cql;

import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.List;

/**
 * One test of a WHERE or an IF. An IN with one value is an equality, as it is to Cassandra.
 *
 * @param subject a column, a part of one, a tuple of columns, or their token
 */
public record Relation(Term subject, Operator operator, List<Term> values, Place place) {
  /** The operators. {@code IN_MARKER} is an IN whose whole list is bound. */
  public enum Operator {
    EQ("="),
    NE("!="),
    LT("<"),
    LE("<="),
    GT(">"),
    GE(">="),
    IN("IN"),
    IN_MARKER("IN"),
    CONTAINS("CONTAINS"),
    CONTAINS_KEY("CONTAINS KEY"),
    LIKE("LIKE"),
    IS_NOT_NULL("IS NOT NULL");

    private final String text;

    Operator(String text) {
      this.text = text;
    }

    /** Returns whether it is one end of a range. */
    public boolean isBound() {
      return isLowerBound() || this == LT || this == LE;
    }

    /** Returns whether it is the lower end of a range. */
    public boolean isLowerBound() {
      return this == GT || this == GE;
    }

    /** Returns whether it is an IN of either form. */
    public boolean isIn() {
      return this == IN || this == IN_MARKER;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** Returns whether it tests the token of the partition key. */
  public boolean isOnToken() {
    return subject instanceof Term.Call;
  }

  /** Returns the columns that it tests. */
  public List<CqlName> columns() {
    return subject.columns().toList();
  }

  /** Returns whether it looks inside a collection. */
  public boolean isContainment() {
    return operator == Operator.CONTAINS
        || operator == Operator.CONTAINS_KEY
        || subject instanceof Term.Element;
  }

  /** Returns it in CQL. */
  @Override
  public String toString() {
    String right = Wording.list(values);
    return (subject + " " + operator + " " + (operator == Operator.IN ? "(" + right + ")" : right))
        .strip();
  }
}
