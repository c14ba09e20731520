package dev.colonnade.internal.expression;

import dev.colonnade.schema.Bucket;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;

/**
 * What a function takes at one place of its {@link Signature}. That also says how a literal is read
 * there, and how a column of a file is used.
 */
public enum Parameter {
  /** Of which it only matters whether it is null, or equal to another. */
  ANY("a value", Types.ANY),
  SINGLE("single values", Types.ANY),
  /** Takes the type that it has in common with the other arguments that are {@code ALIKE}. */
  ALIKE("values of one type", Types.ANY),
  /** Like {@link #ALIKE}, and that type must have an order. */
  ORDERED("a value that has an order", Types.ANY),
  CONDITION("a condition", Types.BOOLEAN),
  NUMBER("a number", Types.DECIMAL),
  /** A number or an interval. */
  AMOUNT("a number", Types.DECIMAL),
  /** A decimal will do if it turns out to be whole, as the floor of a quotient is. */
  WHOLE("a whole number", Types.INTEGER),
  TEXT("text", Types.TEXT),
  /** Text that names a time zone. */
  ZONE("a time zone", Types.TEXT),
  /** A date, a time or a TimeUUID. */
  TIME("a time", Types.DATETIME),
  DATE("a date", Types.DATE),
  TIME_OF_DAY("a time of day", Types.TEXT),
  INTERVAL("an interval", Types.INTERVAL),
  /** A list, a set or a map. A literal takes the type of another argument that is one. */
  COLLECTION("a list, a set or a map", Types.ANY),
  MAP("a map", Types.ANY),
  /** What compares with the elements of the first argument, or with its values if it is a map. */
  ELEMENT("an element", Types.ANY),
  /** A key of the first argument, or a position in it if it is a list. */
  KEY("a key or a position", Types.ANY),
  /** A list or a set of the elements of the first argument, or of its keys if it is a map. */
  MEMBERS("a list or a set", Types.ANY);

  private final String noun;

  @SuppressWarnings("ImmutableEnumChecker") // A type is immutable.
  private final FieldType literalType;

  Parameter(String noun, FieldType literalType) {
    this.noun = noun;
    this.literalType = literalType;
  }

  /** Returns the type that a literal is read as, unless another argument decides that. */
  public FieldType literalType() {
    return literalType;
  }

  /** Returns whether all the arguments of which this holds take one type. */
  public boolean isUnified() {
    return this == ALIKE || this == ORDERED;
  }

  /** Returns whether values of a type may do. If the type is dynamic, only a run shows that. */
  public boolean takes(FieldType type) {
    Kind kind = type.kind();
    return switch (this) {
      case ANY, ALIKE, ELEMENT, KEY -> true;
      case SINGLE -> kind != Kind.ARRAY && kind != Kind.MAP;
      case ORDERED -> new ValueOrder(type).exists();
      case CONDITION -> kind == Kind.BOOLEAN;
      case NUMBER -> kind.isNumeric() || kind.isDynamic();
      case AMOUNT -> NUMBER.takes(type) || INTERVAL.takes(type);
      case WHOLE -> kind == Kind.INTEGER || kind == Kind.DECIMAL || kind.isDynamic();
      case TEXT, ZONE -> kind.takesText() && !Types.isTimeOfDay(type);
      case TIME -> Bucket.appliesTo(type);
      case DATE -> kind == Kind.DATE;
      case TIME_OF_DAY -> Types.isTimeOfDay(type);
      case INTERVAL -> kind == Kind.INTERVAL;
      case COLLECTION -> kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.ANY;
      case MAP -> kind == Kind.MAP || kind == Kind.ANY;
      case MEMBERS -> kind == Kind.ARRAY || kind == Kind.ANY;
    };
  }

  /** Returns what a message says is needed. */
  @Override
  public String toString() {
    return noun;
  }
}
