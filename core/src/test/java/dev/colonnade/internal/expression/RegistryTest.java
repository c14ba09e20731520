package dev.colonnade.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every function to what it declares, so a new one is tested as soon as it is listed. */
class RegistryTest {
  private static final List<Expr> SAMPLES =
      Stream.of(
              samples("bigint", "0", "2", "-3", "9223372036854775807", "-9223372036854775808"),
              samples("varint", "100000000000000000000000"),
              samples("decimal", "0.00", "-2.5", "1e3"),
              samples("double", "-0.0", "0.3", "1e308", "NaN", "-Infinity"),
              samples("float", "0.1"),
              samples("number", "1", "2.5"),
              samples("text", "", "a😀", "2024-02-29", "day", "second", "century", "Europe/Paris"),
              samples("boolean", "true"),
              samples("date", "2024-02-29", "+5000000-01-01"),
              samples("timestamp", "1969-12-31T23:59:59.5Z", "+5000000-01-01"),
              samples("datetime", "2024-03-31T01:30[Europe/Paris]"),
              samples("timeuuid", "50554d6e-29bb-11e5-b345-feff819cdc9f"),
              samples("time", "08:30"),
              samples("interval", "P1M", "PT-1.5S", "P11759221Y4295055470D"),
              samples("any", "text"))
          .flatMap(List::stream)
          .toList();

  private static final List<Expr> COLLECTIONS =
      List.of(
          value("set<int>", List.of(1, 2)),
          value("list<date>", List.of("2024-02-29")),
          value("map<text, decimal>", Map.of("day", 1)),
          value("array", Arrays.asList(1, null, "day")),
          value("map", Map.of(2, List.of())),
          value("any", List.of(2)),
          value("any", Map.of("day", 2)));

  private static List<Expr> samples(String name, String... texts) {
    FieldType type = FieldType.named(name);
    return Stream.concat(Stream.of(texts).map(type::parse), Stream.of((Object) null))
        .<Expr>map(value -> new Expr.Constant(value, type))
        .toList();
  }

  private static Expr value(String name, Object value) {
    return new Expr.Constant(FieldType.named(name).accept(value), FieldType.named(name));
  }

  static Stream<Operator> functions() {
    return Stream.concat(
            Registry.names().stream(),
            Stream.of("+", "-", "*", "/", "[]", "CONTAINS", "CONTAINS KEY"))
        .flatMap(name -> Registry.overloads(name).stream())
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("functions")
  void givesAValueOfItsTypeOrRefusesItsArguments(Operator function) {
    Random random = new Random(1);
    int computed = 0;
    for (int i = 0; i < 600; i++) {
      List<Expr> operands = draw(function.signature(), random);
      Object result;
      Expr call;
      try {
        call = function.on(operands);
        result = call.evaluate(Fields.NONE, Context.NONE);
      } catch (InvalidInputException e) {
        continue;
      }
      Predicate<Expr> isNull = each -> ((Expr.Constant) each).value() == null;
      if (result == null) {
        assertThat(function.canBeNull(operands, isNull)).as("%s", call).isTrue();
      } else {
        assertThat(function.isStrict() && operands.stream().anyMatch(isNull))
            .as("%s", call)
            .isFalse();
        assertThat(call.type().accept(result)).as("%s", call).isEqualTo(result);
        computed++;
      }
    }
    assertThat(computed).isPositive();
    assertThat(Operator.valueOf(function.name())).isSameAs(function);
  }

  private static List<Expr> draw(Signature signature, Random random) {
    int count = signature.parameters().size();
    List<Expr> operands = new ArrayList<>();
    while (operands.size() < count && !(signature.takes(operands.size()) && random.nextBoolean())) {
      Parameter parameter = signature.parameter(operands.size());
      List<Expr> suitable =
          Stream.concat(SAMPLES.stream(), COLLECTIONS.stream())
              .filter(each -> parameter.takes(each.type()))
              .filter(
                  each ->
                      !parameter.isUnified()
                          || operands.isEmpty()
                          || each.type().equals(operands.get(0).type()))
              .toList();
      operands.add(suitable.get(random.nextInt(suitable.size())));
    }
    return operands;
  }
}
