package dev.colonnade.modeler.generate;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.values.DateTime;
import dev.colonnade.values.Elements;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Interval;
import dev.colonnade.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The Java types of a store's values. */
final class JavaTypes {
  private JavaTypes() {}

  /** Returns the type of a parameter or a component. */
  static TypeName declared(FieldType type, boolean mayBeNull) {
    TypeName boxed = of(type);
    return mayBeNull
        ? boxed.annotated(AnnotationSpec.builder(Nullable.class).build())
        : boxed.isBoxedPrimitive() ? boxed.unbox() : boxed;
  }

  static TypeName of(FieldType type) {
    Elements elements = type.elements().orElse(null);
    if (elements == null) {
      TypeName any = WildcardTypeName.subtypeOf(Object.class);
      return switch (type.kind()) {
        case ARRAY -> ParameterizedTypeName.get(ClassName.get(List.class), any);
        case MAP -> ParameterizedTypeName.get(ClassName.get(Map.class), any, any);
        default -> ClassName.get(classOf(type));
      };
    }
    return elements.keys() != null
        ? ParameterizedTypeName.get(
            ClassName.get(Map.class), of(elements.keys()), of(elements.values()))
        : ParameterizedTypeName.get(
            ClassName.get(elements.isSet() ? Set.class : List.class), of(elements.values()));
  }

  private static Class<?> classOf(FieldType type) {
    return switch (type.kind()) {
      case INTEGER ->
          !type.spans(Long.MAX_VALUE)
              ? Integer.class
              : type.name().equals(FieldType.named("varint").name())
                  ? BigInteger.class
                  : Long.class;
      case DOUBLE -> Double.class;
      case FLOAT -> Float.class;
      case DECIMAL -> BigDecimal.class;
      case NUMBER -> Number.class;
      case TEXT -> String.class;
      case BYTES -> Bytes.class;
      case BOOLEAN -> Boolean.class;
      case UUID -> UUID.class;
      case INSTANT -> Instant.class;
      case DATETIME -> DateTime.class;
      case DATE -> LocalDate.class;
      case INTERVAL -> Interval.class;
      case ARRAY -> List.class;
      case MAP -> Map.class;
      case SCALAR, ANY -> Object.class;
    };
  }

  /**
   * Returns code that gives a value, which is not null, as its Java type. {@code depth} keeps the
   * variables of lambdas apart.
   */
  static CodeBlock converting(CodeBlock value, FieldType type, int depth) {
    Elements elements = type.elements().orElse(null);
    if (elements == null) {
      return CodeBlock.of("$T.as($L, $T.class)", Values.class, value, classOf(type));
    }
    String each = "_" + depth;
    if (elements.keys() != null) {
      return CodeBlock.of(
          "(($T<?, ?>) $L).entrySet().stream().collect($T.toMap($L -> $L, $L -> $L, (_a$L, _b$L) ->"
              + " _b$L, $T::new))",
          Map.class,
          value,
          Collectors.class,
          each,
          converting(CodeBlock.of("$L.getKey()", each), elements.keys(), depth + 1),
          each,
          converting(CodeBlock.of("$L.getValue()", each), elements.values(), depth + 1),
          depth,
          depth,
          depth,
          ParameterizedTypeName.get(
              ClassName.get(LinkedHashMap.class), of(elements.keys()), of(elements.values())));
    }
    return CodeBlock.of(
        "(($T<?>) $L).stream().<$T>map($L -> $L).$L",
        List.class,
        value,
        of(elements.values()),
        each,
        converting(CodeBlock.of("$L", each), elements.values(), depth + 1),
        elements.isSet()
            ? CodeBlock.of(
                "collect($T.toCollection($T::new))", Collectors.class, LinkedHashSet.class)
            : "toList()");
  }
}
