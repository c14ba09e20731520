package dev.colonnade.ddl.dialect;

import com.google.common.collect.Lists;
import dev.colonnade.cql.CqlType;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type of Cassandra's, and the nearest of ours.
 *
 * @param written how a message names it
 * @param loss what {@code nearest} does not carry, or null if it is exact
 */
record ForeignType(String written, FieldType nearest, @Nullable String loss) {
  private static final String ELEMENTS = "the types of its elements are not checked";

  static ForeignType exact(String name) {
    return new ForeignType(name, FieldType.named(name), null);
  }

  static ForeignType near(String written, String nearest, String loss) {
    return new ForeignType(written, FieldType.named(nearest), loss);
  }

  static ForeignType counter(String written) {
    return near(written, "LongType", "UPDATE adds to it once its record exists");
  }

  /** Returns a type of CQL's, which is written at {@code place}. */
  static ForeignType of(CqlType type, Place place) {
    String written = type.toString();
    return switch (type.kind()) {
      case NATIVE -> type.is("counter") ? counter(written) : exact(written);
      case CUSTOM -> MarshalType.parse(type.name(), place).asValue();
      case USER -> near(written, "map", "the fields of a user type are not checked");
      case VECTOR -> near(written, "array", "its length and elements are not checked");
      case TUPLE -> near(written, "array", ELEMENTS);
      case LIST, SET, MAP -> collection(type, place);
    };
  }

  /** A set, like the keys of a map, can have a type only if that has an order. */
  private static ForeignType collection(CqlType type, Place place) {
    String written = type.toString();
    List<ForeignType> elements = type.arguments().stream().map(each -> of(each, place)).toList();
    if (type.kind() != CqlType.Kind.LIST && !elements.get(0).nearest.isOrdered()) {
      return type.kind() == CqlType.Kind.MAP
          ? near(written, "map", ELEMENTS)
          : near(written, "array", "its elements are not checked, sorted or kept distinct");
    }
    List<String> names = Lists.transform(elements, each -> each.nearest.name());
    return new ForeignType(
        written,
        FieldType.named(type.name() + "<" + Wording.list(names) + ">"),
        elements.stream().allMatch(each -> each.loss == null) ? null : ELEMENTS);
  }

  /** Returns what stands for this in a key or a column name, where a type must have an order. */
  ForeignType sortable() {
    return nearest.isOrdered()
        ? this
        : near(written, "BytesType", "in a key it sorts as its bytes");
  }

  /** Returns the nearest type for a field, and lists the loss if there is one. */
  FieldType carry(Identifier field, Approximations approximations) {
    if (loss != null) {
      approximations.add(
          field.place(),
          "'"
              + field
              + "' is "
              + Wording.excerpt(written)
              + ", carried as "
              + nearest
              + ": "
              + loss);
    }
    return nearest;
  }
}
