package dev.colonnade.internal.codec;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Converts between the records of a family and a Java record class, by the names of the fields. */
public final class RecordMapping<T extends Record> {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  private final Class<T> type;
  private final Shape shape;
  private final List<Name> names;
  private final String owner;

  /** For each component, the position of its field. */
  private final int[] fields;

  private RecordMapping(Class<T> type, List<Field> all, String owner) {
    this.type = type;
    this.shape = SHAPES.get(type);
    this.names = Lists.transform(all, Field::name);
    this.owner = owner;
    this.fields = shape.components.stream().mapToInt(this::fieldOf).toArray();
  }

  /** Matches the components of {@code type} to fields, and refuses one that matches none. */
  public static <T extends Record> RecordMapping<T> of(Class<T> type, Layout layout) {
    return of(type, layout.fields(), "'" + layout.schema().name().name() + "'");
  }

  /**
   * Matches a record class to fields by name; {@code owner} says in a message whose fields they
   * are.
   */
  public static <T extends Record> RecordMapping<T> of(
      Class<T> type, List<Field> fields, String owner) {
    return new RecordMapping<>(type, fields, owner);
  }

  /**
   * The components of a Java record, copied, so that later changes to its lists and arrays are not
   * seen.
   */
  public record Components(Class<? extends Record> type, List<@Nullable Object> values) {
    /** Copies them. */
    public static Components of(Record record) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Method accessor : SHAPES.get(record.getClass()).accessors) {
        try {
          values.add(Values.ofNullable(accessor.invoke(record)));
        } catch (ReflectiveOperationException e) {
          throw failure(e);
        } catch (InvalidInputException e) {
          throw e.at(record.getClass().getSimpleName() + "." + accessor.getName());
        }
      }
      return new Components(record.getClass(), values);
    }

    /**
     * Returns the flat record, in which the fields that these lack are {@link TupleFormat#OMITTED}.
     */
    public List<@Nullable Object> flatten(Layout layout) {
      int[] fields = RecordMapping.of(type, layout).fields;
      List<@Nullable Object> flat =
          new ArrayList<>(Collections.nCopies(layout.fields().size(), TupleFormat.OMITTED));
      for (int i = 0; i < fields.length; i++) {
        flat.set(fields[i], values.get(i));
      }
      return flat;
    }
  }

  /** Returns whether a component holds the field at a position. */
  public boolean reads(int field) {
    return Ints.contains(fields, field);
  }

  /** {@code record} gives the field at a position. */
  public T read(IntFunction<@Nullable Object> record) {
    @Nullable Object[] arguments = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      RecordComponent component = shape.components.get(i);
      Object value = record.apply(fields[i]);
      try {
        if (value == null && component.getType().isPrimitive()) {
          throw new InvalidInputException("it is null", "make the component a boxed type");
        }
        arguments[i] = convert(value, component.getGenericType());
      } catch (InvalidInputException e) {
        throw e.at(type.getSimpleName() + "." + component.getName());
      }
    }
    try {
      return type.cast(shape.constructor.newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  /**
   * Converts the elements too, so that a {@code List<Integer>} does not come back holding Longs.
   */
  private static @Nullable Object convert(@Nullable Object value, Type target) {
    if (target instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
      return Optional.ofNullable(convert(value, generic.getActualTypeArguments()[0]));
    } else if (target == OptionalInt.class) {
      return value == null ? OptionalInt.empty() : OptionalInt.of(Values.as(value, int.class));
    } else if (target == OptionalLong.class) {
      return value == null ? OptionalLong.empty() : OptionalLong.of(Values.as(value, long.class));
    } else if (target == OptionalDouble.class) {
      return value == null
          ? OptionalDouble.empty()
          : OptionalDouble.of(Values.as(value, double.class));
    } else if (value != null && target instanceof Class<?> plain) {
      return Values.as(value, plain);
    } else if (value == null || !(target instanceof ParameterizedType generic)) {
      return value;
    } else if (value instanceof Map<?, ?> map && generic.getRawType() == Map.class) {
      Type[] types = generic.getActualTypeArguments();
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((k, v) -> copy.put(convert(k, types[0]), convert(v, types[1])));
      return Collections.unmodifiableMap(copy);
    } else if (value instanceof List<?> list) {
      Type element = generic.getActualTypeArguments()[0];
      return convert(
          list.stream().map(each -> convert(each, element)).toList(), generic.getRawType());
    } else {
      return convert(value, generic.getRawType());
    }
  }

  private int fieldOf(RecordComponent component) {

    int exact = names.indexOf(Name.of(component.getName()));
    int loose =
        Lists.transform(names, name -> loosely(name.toString()))
            .indexOf(loosely(component.getName()));
    if (exact < 0 && loose < 0) {
      throw new InvalidInputException(
          type.getSimpleName() + "." + component.getName() + " is no field of " + owner,
          Wording.suggest(component.getName(), names));
    }
    return exact >= 0 ? exact : loose;
  }

  private static String loosely(String name) {
    return CharMatcher.anyOf("_ ").removeFrom(name).toLowerCase(Locale.ROOT);
  }

  /** What the record's own code threw goes to the caller as it is. */
  private static RuntimeException failure(ReflectiveOperationException e) {
    return e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
  }

  /** What reflection finds out about a record class, once. */
  private static final class Shape {
    final List<RecordComponent> components;
    final List<Method> accessors;
    final Constructor<?> constructor;

    Shape(Class<?> type) {
      components = List.of(type.getRecordComponents());
      accessors = components.stream().map(RecordComponent::getAccessor).toList();
      try {
        constructor =
            type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      } catch (NoSuchMethodException e) {
        throw new AssertionError("every record has a canonical constructor", e);
      }
      if (!constructor.trySetAccessible()
          || !accessors.stream().allMatch(Method::trySetAccessible)) {
        throw new InvalidInputException(
            type.getName() + " is closed to Colonnade by its module",
            "add 'opens " + type.getPackageName() + ";' to module-info.java");
      }
    }
  }
}
