package dev.colonnade.ddl.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Elements;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads literals as values of a type. Immutable. */
public final class Literals {
  /** For places where only constants may stand. */
  public static final Literals CONSTANT =
      new Literals(
          List.of(),
          (function, type) -> {
            throw new InvalidInputException(
                function + "() cannot be used here", "write a constant");
          });

  private static final FieldType ANY = FieldType.named("any");
  private static final FieldType NUMBER = FieldType.named("number");

  private final List<? extends @Nullable Object> parameters;
  private final BiFunction<Name, FieldType, Object> functions;

  /**
   * Makes a reader for one run of a statement.
   *
   * @param parameters the values of its {@code ?}s: Java values, or literals
   * @param functions gives the value of a function, such as {@code now}, for a field of a type
   */
  public Literals(
      List<? extends @Nullable Object> parameters, BiFunction<Name, FieldType, Object> functions) {
    this.parameters = parameters;
    this.functions = functions;
  }

  /** Returns the literal that a {@code ?} was given, or else {@code literal} itself. */
  public Literal resolve(Literal literal) {
    if (!(literal instanceof Literal.Parameter parameter)) {
      return literal;
    } else if (parameter.index() >= parameters.size()) {
      throw literal
          .place()
          .error(
              "this " + Printer.print(literal) + " has no value",
              "write the value; a parameter is for named queries, and for statements run from"
                  + " Java");
    }
    return literalOf(parameters.get(parameter.index()), literal.place());
  }

  private static Literal literalOf(@Nullable Object given, Place place) {
    Object value = Values.unwrap(given);
    if (value instanceof String || value instanceof Enum<?>) {
      return new Literal.Text((String) place.check(() -> Values.of(value)), place);
    }
    return value instanceof Literal literal ? literal : new Literal.Constant(value, place);
  }

  /** Returns the elements of the list that a parameter was given. */
  public List<Literal> elementsOf(Literal parameter) {
    Literal given = resolve(parameter);
    if (given instanceof Literal.Sequence sequence) {
      return sequence.elements();
    } else if (given instanceof Literal.Constant constant
        && constant.value() instanceof Collection<?> values) {
      return values.stream().map(each -> literalOf(each, given.place())).toList();
    }
    throw given
        .place()
        .error(
            "IN takes a list here",
            "give it a Collection; or in an EXECUTE, an array such as [1, 2]");
  }

  /** Returns the reader for a named query that is given these values. */
  public Literals passedAs(List<Literal> arguments) {
    return new Literals(arguments.stream().map(this::substitute).toList(), functions);
  }

  private Literal substitute(Literal literal) {
    if (literal instanceof Literal.Sequence sequence) {
      return new Literal.Sequence(
          sequence.elements().stream().map(this::substitute).toList(), literal.place());
    } else if (literal instanceof Literal.Mapping mapping) {
      return new Literal.Mapping(
          mapping.keysAndValues().stream().map(this::substitute).toList(), literal.place());
    }
    return resolve(literal);
  }

  /** Returns the values of its parameters, as text that differs if they do. */
  public String print() {
    Place nowhere = new Place(Source.of("", ""), 0, 0);
    return parameters.stream()
        .map(each -> Printer.print(literalOf(each, nowhere)))
        .collect(joining(", "));
  }

  /** As {@link #resolve}, but a {@code ?} that was given nothing stays. */
  public Literal resolveIfGiven(Literal literal) {
    return literal instanceof Literal.Parameter parameter && parameter.index() >= parameters.size()
        ? literal
        : resolve(literal);
  }

  /**
   * Returns the value of a literal in a field.
   *
   * @throws ScriptException if it is no value of that field
   */
  public @Nullable Object read(Literal literal, Field field) {
    Literal resolved = resolve(literal);
    Object value;
    try {
      value = valueOf(resolved, field.type());
    } catch (InvalidInputException e) {
      throw resolved.place().blame(e instanceof ScriptException ? e : field.blame(e));
    }
    return value != null ? value : resolved.place().check(() -> field.accept(null));
  }

  /**
   * Returns the value of a literal that is for no field: {@code 1} is an integer, {@code 1.0} a
   * double.
   */
  public @Nullable Object read(Literal literal) {
    return read(literal, ANY);
  }

  /** Returns the value of a literal in a type, or null for NULL. */
  public @Nullable Object read(Literal literal, FieldType type) {
    Literal resolved = resolve(literal);
    return resolved.place().check(() -> valueOf(resolved, type));
  }

  /** Returns a whole number from {@code min} up. {@code what} names it in a message. */
  public long readCount(Literal literal, long min, String what) {
    if (read(literal) instanceof Long count && count >= min) {
      return count;
    }
    throw resolve(literal)
        .place()
        .error(
            what
                + " must be a whole number"
                + (min == Long.MIN_VALUE ? "" : " from " + min + " up"),
            null);
  }

  private @Nullable Object valueOf(Literal literal, FieldType type) {
    Kind kind = type.kind();
    if (literal instanceof Literal.Numeric number) {
      if (kind == Kind.TEXT) {
        throw new InvalidInputException(
            Wording.excerpt(number.text()) + " is not a valid " + type.name() + ": expected text",
            "put it in single quotes");
      }
      return kind.isNumeric()
          ? type.parse(number.text())
          : type.accept(NUMBER.parse(number.text()));
    } else if (literal instanceof Literal.Text text) {
      boolean nonFinite = text.text().endsWith("Infinity") || text.text().equals("NaN");
      boolean quotable = kind.isNumeric() ? nonFinite : kind != Kind.BOOLEAN && kind != Kind.BYTES;
      return quotable ? type.parse(text.text()) : type.accept(text.text());
    } else if (literal instanceof Literal.Sequence sequence) {
      FieldType element = type.elements().map(Elements::values).orElse(ANY);
      return type.accept(sequence.elements().stream().map(each -> read(each, element)).toList());
    } else if (literal instanceof Literal.Mapping mapping) {
      return type.accept(
          entriesOf(
              mapping,
              type.elements().map(Elements::keys).orElse(ANY),
              type.elements().map(Elements::values).orElse(ANY)));
    } else if (literal instanceof Literal.Call call) {
      return type.accept(functions.apply(call.function(), type));
    }
    Object value = ((Literal.Constant) literal).value();
    return value == null ? null : type.accept(value);
  }

  private Map<@Nullable Object, @Nullable Object> entriesOf(
      Literal.Mapping mapping, FieldType keys, FieldType values) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (List<Literal> entry : Lists.partition(mapping.keysAndValues(), 2)) {
      Object key = read(entry.get(0), keys);
      if (entries.containsKey(key)) {
        throw entry
            .get(0)
            .place()
            .error("the map has the key " + Values.describe(key) + " twice", "keep one");
      }
      entries.put(key, read(entry.get(1), values));
    }
    return entries;
  }
}
