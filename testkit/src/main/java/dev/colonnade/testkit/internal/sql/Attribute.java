package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.ImmutableList;
import java.util.List;

/**
 * A field of a random family. Its values are few, so that they often tie, and its numbers are exact
 * in binary.
 */
record Attribute(String name, Domain domain, boolean nullable, Text text) {
  Attribute(String name, Domain domain, boolean nullable) {
    this(name, domain, nullable, Text.of(name));
  }

  /** Returns an expression that stands where a field can. */
  static Attribute of(Text expression, Domain domain) {
    return new Attribute(expression.ours(), domain, true, expression);
  }

  /** A type, with the values that are used. A time is in milliseconds. */
  enum Domain {
    INTEGER("int", "INTEGER", "-1", "0", "1", "2", "3", "10"),
    DECIMAL("decimal", "REAL", "-1.5", "0", "0.5", "2", "2.00", "2.50"),
    DOUBLE("double", "REAL", "-2.5", "0", "1", "1.5", "8"),
    TEXT("text", "TEXT", "''", "'a'", "'ab'", "'a_'", "'B'", "'b'"),
    COLLATED(
        "text COLLATE unicode_ci",
        "TEXT COLLATE NOCASE",
        "'a'",
        "'A'",
        "'ab'",
        "'B'",
        "'b'",
        "'c'",
        "'D'"),
    TIME(
        "timestamp",
        "INTEGER",
        "-3600000",
        "0",
        "60000",
        "7200000",
        "86400000",
        "90000000",
        "2764800000");

    final Text type;
    final ImmutableList<String> values;

    Domain(String ours, String sqlite, String... values) {
      this.type = new Text(ours, sqlite);
      this.values = ImmutableList.copyOf(values);
    }

    boolean isNumeric() {
      return compareTo(DOUBLE) <= 0;
    }

    /** States the collation of a computed value, which SQLite may lose, or take from any part. */
    Text keep(Text value) {
      return switch (this) {
        case COLLATED -> Text.forms("%s", "(%s COLLATE NOCASE)", value);
        case TEXT -> Text.forms("%s", "(%s COLLATE BINARY)", value);
        default -> value;
      };
    }
  }

  /** Returns whether it can be a value of that domain. Any number can be a decimal or a double. */
  boolean isOf(Domain other) {
    return domain == other || (domain.isNumeric() && other.isNumeric() && other != Domain.INTEGER);
  }

  boolean comparesWith(Attribute other) {
    return isOf(other.domain) || other.isOf(domain);
  }

  Text value(Dice dice) {
    return Text.of(dice.pick(domain.values));
  }

  /** As {@link #value}; but an integer is sometimes compared with what it cannot be. */
  Text comparand(Dice dice) {
    return domain == Domain.INTEGER && dice.oneIn(12)
        ? Text.of(dice.pick(List.of("1.5", "2.0", "99999999999")))
        : value(dice);
  }

  /** Returns the start of its hour, day or month. */
  Text period(String unit) {
    String start =
        unit.equals("hour")
            ? "strftime('%%Y-%%m-%%d %%H:00', %s / 1000, 'unixepoch')"
            : "date(%s / 1000, 'unixepoch', 'start of " + unit + "')";
    return Text.forms(unit + "(%s)", "1000 * unixepoch(" + start + ")", text());
  }
}
