package dev.colonnade.modeler.generate;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.colonnade.cql.CqlSignature;
import dev.colonnade.cql.CqlType;
import dev.colonnade.cql.CqlWrite;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.JudgedCql;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.internal.text.Wording;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;

/**
 * Makes the class for the statements of CQL that have a comment {@code -- name: byUser} above them.
 */
final class CqlMethods {
  static final String CLASS = "CqlQueries";

  private static final Pattern NAME = Pattern.compile("(?im)^\\h*(?:--|//)\\h*name:\\h*(\\S+)");
  private static final String DRIVER = "com.datastax.oss.driver.api.core";
  private static final ClassName SESSION = ClassName.get(DRIVER, "CqlSession");
  private static final ClassName IDENTIFIER = ClassName.get(DRIVER, "CqlIdentifier");
  private static final ClassName PREPARED = ClassName.get(DRIVER + ".cql", "PreparedStatement");
  private static final ClassName GENERIC = ClassName.get(DRIVER + ".type.reflect", "GenericType");

  private final ClassName self;
  private final TypeSpec.Builder type;
  private final JavaNames methods = new JavaNames();

  private CqlMethods(String packageName) {
    this.self = ClassName.get(packageName, CLASS);
    this.type =
        TypeSpec.classBuilder(self)
            .addJavadoc(
                "Named statements of CQL, each of which is prepared at its first use."
                    + " Thread-safe.\n")
            .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
            .addField(SESSION, "session", Modifier.PRIVATE, Modifier.FINAL)
            .addField(
                FieldSpec.builder(
                        ParameterizedTypeName.get(
                            ClassName.get(Map.class), ClassName.get(String.class), PREPARED),
                        "prepared",
                        Modifier.PRIVATE,
                        Modifier.FINAL)
                    .initializer("new $T<>()", ConcurrentHashMap.class)
                    .build())
            .addMethod(
                MethodSpec.constructorBuilder()
                    .addJavadoc("A table with no keyspace before it is in that of the session.\n")
                    .addModifiers(Modifier.PUBLIC)
                    .addParameter(SESSION, "session")
                    .addStatement("this.session = session")
                    .build())
            .addMethod(
                MethodSpec.methodBuilder("prepare")
                    .addModifiers(Modifier.PRIVATE)
                    .returns(PREPARED)
                    .addParameter(String.class, "text")
                    .addStatement("return prepared.computeIfAbsent(text, session::prepare)")
                    .build());
  }

  static Optional<TypeSpec> of(JudgedCql cql, String packageName) {
    CqlMethods all = new CqlMethods(packageName);
    Faults faults = new Faults();
    Set<String> names = new HashSet<>();
    Place last = null;
    for (Verdict verdict : cql.verdicts()) {
      Place place = verdict.place();
      Matcher name =
          NAME.matcher(
              new Place(
                      place.source(),
                      last != null && last.source().equals(place.source()) ? last.end() : 0,
                      place.start())
                  .text());
      last = place;
      boolean isNamed = name.find();
      if (verdict.reason() != null
          && (isNamed || (verdict.isRefused() && verdict.effect().spoilsSchema()))) {
        faults.add(new ScriptException(List.of(verdict.reason())));
      } else if (isNamed && !names.add(name.group(1))) {
        faults.add(
            place, "another statement is named " + Wording.excerpt(name.group(1)), "rename one");
      } else if (isNamed) {
        faults.attempt(
            place, () -> all.add(name.group(1), verdict, CqlSignature.of(verdict, cql.schema())));
      }
    }
    faults.throwIfAny();
    return names.isEmpty() ? Optional.empty() : Optional.of(all.type.build());
  }

  private TypeSpec.Builder add(String written, Verdict verdict, CqlSignature signature) {
    String name = methods.of(written);
    String text = verdict.place().text();
    MethodSpec.Builder method =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PUBLIC)
            .addJavadoc(JavaNames.javadocOf(text));
    JavaNames names = new JavaNames();
    Map<Object, String> parameters = new HashMap<>();
    CodeBlock.Builder bound = CodeBlock.builder().add("prepare($S).boundStatementBuilder()", text);
    for (int i = 0; i < signature.markers().size(); i++) {
      CqlSignature.Slot marker = signature.markers().get(i);
      String own =
          parameters.computeIfAbsent(
              marker.isOwnName() ? List.of(marker.name(), typeOf(marker.type())) : i,
              unused -> {
                String fresh = names.of(marker.name());
                method.addParameter(typeOf(marker.type()), fresh);
                return fresh;
              });
      bound.add("\n.set($L, $L, $L)", i, own, tokenOf(marker.type()));
    }
    CodeBlock run = CodeBlock.of("session.execute($L\n.build())", bound.build());
    if (!(verdict.effect() instanceof Effect.Writes writes)) {
      addRead(name, signature.results(), run, method);
    } else if (writes.writes().stream().anyMatch(CqlWrite::isConditional)) {
      method
          .addJavadoc("\n@return whether its condition held\n")
          .returns(boolean.class)
          .addStatement("return $L.wasApplied()", run);
    } else {
      method.addStatement(run);
    }
    return type.addMethod(method.build());
  }

  /** The results of a {@code *} go by their names, since the table may have gained columns. */
  private void addRead(
      String name, List<CqlSignature.Slot> results, CodeBlock run, MethodSpec.Builder method) {
    ClassName result = self.nestedClass(JavaNames.capitalized(name) + "Row");
    MethodSpec.Builder components = MethodSpec.constructorBuilder();
    List<CodeBlock> values = new ArrayList<>();
    JavaNames names = new JavaNames();
    for (CqlSignature.Slot each : results) {
      components.addParameter(typeOf(each.type()), names.of(each.name()));
      values.add(
          CodeBlock.of(
              "row.get($L, $L)",
              each.isOwnName()
                  ? CodeBlock.of("$T.fromInternal($S)", IDENTIFIER, each.name())
                  : values.size(),
              tokenOf(each.type())));
    }
    type.addType(
        TypeSpec.recordBuilder(result)
            .addJavadoc(
                "A result of {@link $T#$L}. Outside the primary key, any value may be null.\n",
                self,
                name)
            .addModifiers(Modifier.PUBLIC)
            .recordConstructor(components.build())
            .build());
    method
        .returns(ParameterizedTypeName.get(ClassName.get(List.class), result))
        .addStatement(
            "return $L\n.map(row -> new $T(\n$L))\n.all()",
            run,
            result,
            CodeBlock.join(values, ",\n"));
  }

  private static CodeBlock tokenOf(CqlType type) {
    return typeOf(type) instanceof ClassName plain
        ? CodeBlock.of("$T.class", plain)
        : CodeBlock.of("new $T<$T>() {}", GENERIC, typeOf(type));
  }

  /** Returns the type that the driver has for it. */
  private static TypeName typeOf(CqlType type) {
    TypeName[] arguments =
        type.arguments().stream().map(CqlMethods::typeOf).toArray(TypeName[]::new);
    return switch (type.kind()) {
      case LIST -> ParameterizedTypeName.get(ClassName.get(List.class), arguments);
      case SET -> ParameterizedTypeName.get(ClassName.get(Set.class), arguments);
      case MAP -> ParameterizedTypeName.get(ClassName.get(Map.class), arguments);
      case VECTOR ->
          ParameterizedTypeName.get(ClassName.get(DRIVER + ".data", "CqlVector"), arguments);
      case TUPLE -> ClassName.get(DRIVER + ".data", "TupleValue");
      case USER -> ClassName.get(DRIVER + ".data", "UdtValue");
      case CUSTOM -> ClassName.get(ByteBuffer.class);
      case NATIVE ->
          type.is("duration")
              ? ClassName.get(DRIVER + ".data", "CqlDuration")
              : ClassName.get(classOf(type.name()));
    };
  }

  private static Class<?> classOf(String nativeType) {
    return switch (nativeType) {
      case "tinyint" -> Byte.class;
      case "smallint" -> Short.class;
      case "int" -> Integer.class;
      case "bigint", "counter" -> Long.class;
      case "varint" -> BigInteger.class;
      case "float" -> Float.class;
      case "double" -> Double.class;
      case "decimal" -> BigDecimal.class;
      case "boolean" -> Boolean.class;
      case "uuid", "timeuuid" -> UUID.class;
      case "timestamp" -> Instant.class;
      case "date" -> LocalDate.class;
      case "time" -> LocalTime.class;
      case "inet" -> InetAddress.class;
      case "blob" -> ByteBuffer.class;
      default -> String.class;
    };
  }
}
