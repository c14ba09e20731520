package dev.colonnade.cql;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.colonnade.internal.text.Wording;
import java.util.Arrays;
import java.util.List;

/**
 * A type of CQL. All that is inside a collection, a tuple or a vector is frozen.
 *
 * @param name that of a native type, a user type or a class; else the kind's own word
 * @param dimension the length of a vector, else 0
 */
public record CqlType(
    Kind kind, String name, List<CqlType> arguments, int dimension, boolean frozen) {
  /** The kinds of type. */
  public enum Kind {
    NATIVE,
    LIST,
    SET,
    MAP,
    TUPLE,
    VECTOR,
    USER,
    CUSTOM
  }

  static final ImmutableSet<String> NATIVE_NAMES =
      ImmutableSet.of(
          "text",
          "int",
          "bigint",
          "timestamp",
          "uuid",
          "timeuuid",
          "boolean",
          "decimal",
          "double",
          "date",
          "blob",
          "counter",
          "ascii",
          "duration",
          "float",
          "inet",
          "smallint",
          "time",
          "tinyint",
          "varchar",
          "varint");

  /** From the narrowest to the widest. */
  static final ImmutableList<String> NUMBERS =
      ImmutableList.of(
          "tinyint",
          "smallint",
          "int",
          "counter",
          "bigint",
          "varint",
          "float",
          "double",
          "decimal");

  /** Returns a native type. */
  public static CqlType of(String name) {
    return new CqlType(Kind.NATIVE, name.equals("varchar") ? "text" : name, List.of(), 0, false);
  }

  static CqlType of(Kind kind, List<CqlType> arguments) {
    return new CqlType(
        kind,
        Ascii.toLowerCase(kind.name()),
        arguments.stream().map(CqlType::freeze).toList(),
        0,
        kind == Kind.TUPLE);
  }

  CqlType freeze() {
    return isMultiCell() ? new CqlType(kind, name, arguments, dimension, true) : this;
  }

  /** Returns whether it is one of these native types. */
  public boolean is(String... natives) {
    return kind == Kind.NATIVE && Arrays.asList(natives).contains(name);
  }

  /** Returns whether it is a list, a set or a map. */
  public boolean isCollection() {
    return kind == Kind.LIST || kind == Kind.SET || kind == Kind.MAP;
  }

  /** Returns whether each element or field is a cell of its own, which a write can change alone. */
  public boolean isMultiCell() {
    return !frozen && (isCollection() || kind == Kind.USER);
  }

  boolean isNumber() {
    return kind == Kind.NATIVE && NUMBERS.contains(name);
  }

  /** Returns the type of a map's keys, or of the elements of any other collection. */
  public CqlType keys() {
    return arguments.get(0);
  }

  /** Returns the type of a map's values, or of the elements of any other collection. */
  public CqlType values() {
    return Iterables.getLast(arguments);
  }

  /** Returns whether the bytes of any value of {@code other} are a value of this type. */
  boolean isValueCompatibleWith(CqlType other) {
    if (freeze().equals(other.freeze()) || is("blob")) {
      return true;
    }
    return kind == Kind.NATIVE
        && switch (name) {
          case "text" -> other.is("ascii");
          case "uuid" -> other.is("timeuuid");
          case "varint" -> other.is("int", "bigint", "timestamp");
          case "bigint" -> other.is("timestamp");
          case "timestamp", "time" -> other.is("bigint");
          case "date" -> other.is("int");
          default -> false;
        };
  }

  /**
   * Returns whether a dropped column of the type {@code older} can be added again with this type.
   */
  boolean canReplaceDropped(CqlType older) {
    return isValueCompatibleWith(older)
        && isMultiCell() == older.isMultiCell()
        && width() == older.width();
  }

  /** Returns the length that data files assume for each value, or 0 where they record it. */
  private int width() {
    if (is("uuid", "timeuuid")) {
      return 16;
    } else if (is("bigint", "timestamp", "double")) {
      return 8;
    } else if (kind == Kind.VECTOR) {
      return dimension * values().width();
    }
    return is("int", "float") ? 4 : is("boolean") ? 1 : 0;
  }

  /** Returns it as CQL writes it. */
  @Override
  public String toString() {
    String bare =
        switch (kind) {
          case NATIVE -> name;
          case USER -> NATIVE_NAMES.contains(name) ? '"' + name + '"' : CqlName.quote(name);
          case CUSTOM -> Term.Constant.quote(name);
          case VECTOR -> "vector<" + values() + ", " + dimension + ">";
          default -> name + "<" + Wording.list(arguments) + ">";
        };
    return frozen ? "frozen<" + bare + ">" : bare;
  }
}
