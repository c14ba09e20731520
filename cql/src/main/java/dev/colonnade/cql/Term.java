package dev.colonnade.cql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value or a selector, as it was written. Its text is CQL. */
public sealed interface Term {
  /** Returns where it is written. */
  Place place();

  /** Returns the terms that it is made of. */
  default List<Term> parts() {
    return List.of();
  }

  /** Returns this and all that is inside it, from left to right. */
  default Stream<Term> all() {
    return Stream.concat(Stream.of(this), parts().stream().flatMap(Term::all));
  }

  /** Returns the columns that it reads. */
  default Stream<CqlName> columns() {
    return all().filter(ColumnName.class::isInstance).map(each -> ((ColumnName) each).name());
  }

  /** Returns whether it is the word NULL. */
  default boolean isNull() {
    return this instanceof Constant constant && constant.form() == Constant.Form.NULL;
  }

  /** Returns whether it is a call of one of Cassandra's own aggregates. */
  default boolean isAggregate() {
    return this instanceof Call call
        && Set.of("count", "sum", "avg", "min", "max").contains(call.function().stored());
  }

  /** A constant, whose text has no quotes. */
  record Constant(Form form, String text, Place place) implements Term {
    /** How a constant is written. */
    public enum Form {
      STRING,
      INTEGER,
      FLOAT,
      BOOLEAN,
      UUID,
      HEX,
      DURATION,
      NULL
    }

    static String quote(String text) {
      return "'" + text.replace("'", "''") + "'";
    }

    @Override
    public String toString() {
      return form == Form.STRING ? quote(text) : text;
    }
  }

  /** A bind marker: {@code ?} or {@code :name}. */
  record Marker(@Nullable CqlName name, Place place) implements Term {
    @Override
    public String toString() {
      return name == null ? "?" : ":" + name;
    }
  }

  /** A column; or, as a key in braces, a field. */
  record ColumnName(CqlName name) implements Term {
    @Override
    public Place place() {
      return name.place();
    }

    @Override
    public String toString() {
      return name.toString();
    }
  }

  /** A call of a function. {@code count(*)} is {@code count(1)}. */
  record Call(@Nullable CqlName keyspace, CqlName function, List<Term> parts, Place place)
      implements Term {
    @Override
    public String toString() {
      return (keyspace == null ? "" : keyspace + ".")
          + (function.stored().equals("token") ? "token" : function)
          + "("
          + Wording.list(parts)
          + ")";
    }
  }

  /** {@code CAST(value AS type)}, which converts; or the type hint {@code (type) value}. */
  record Typed(Term value, CqlType type, boolean converts, Place place) implements Term {
    @Override
    public List<Term> parts() {
      return List.of(value);
    }

    @Override
    public String toString() {
      return converts ? "CAST(" + value + " AS " + type + ")" : "(" + type + ") " + value;
    }
  }

  /** Terms in brackets: a list, a set, or a tuple. */
  record Sequence(CqlType.Kind kind, List<Term> parts, Place place) implements Term {
    @Override
    public String toString() {
      String inner = Wording.list(parts);
      return switch (kind) {
        case LIST -> "[" + inner + "]";
        case SET -> "{" + inner + "}";
        default -> "(" + inner + ")";
      };
    }
  }

  /** A map, or the fields of a user type. */
  record Entries(List<Term> keys, List<Term> values, Place place) implements Term {
    @Override
    public List<Term> parts() {
      return Stream.concat(
              keys.stream().filter(key -> !(key instanceof ColumnName)), values.stream())
          .toList();
    }

    @Override
    public String toString() {
      return Streams.zip(keys.stream(), values.stream(), (key, value) -> key + ": " + value)
          .collect(joining(", ", "{", "}"));
    }
  }

  /** {@code whole.field}. */
  record Member(Term whole, CqlName field, Place place) implements Term {
    @Override
    public List<Term> parts() {
      return List.of(whole);
    }

    @Override
    public String toString() {
      return whole + "." + field;
    }
  }

  /** {@code whole[key]}, or a slice such as {@code whole[a..b]}, whose bounds are the keys. */
  record Element(Term whole, List<Term> keys, boolean isSlice, Place place) implements Term {
    @Override
    public List<Term> parts() {
      return Stream.concat(Stream.of(whole), keys.stream()).toList();
    }

    @Override
    public String toString() {
      return whole + "[" + Joiner.on("..").join(keys) + "]";
    }
  }

  /** Operands with a sign between each two; or one operand, after a minus. */
  record Arithmetic(List<Term> parts, List<String> signs, Place place) implements Term {
    @Override
    public String toString() {
      return parts.size() == 1
          ? "-" + parts.get(0)
          : parts.get(0)
              + Streams.zip(
                      signs.stream(),
                      parts.stream().skip(1),
                      (sign, part) -> " " + sign + " " + part)
                  .collect(joining());
    }
  }
}
