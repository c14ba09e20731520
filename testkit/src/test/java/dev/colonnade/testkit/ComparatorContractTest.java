package dev.colonnade.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.comparators.KeyReader;
import dev.colonnade.comparators.KeyWriter;
import dev.colonnade.values.FieldType;
import org.junit.jupiter.api.Test;

class ComparatorContractTest {
  @Test
  void theContractCatchesAnEncodingThatIsNotPrefixFree() {
    ColumnComparator<String> careless =
        new ColumnComparator<>() {
          @Override
          public String name() {
            return "Careless";
          }

          @Override
          public Class<String> valueType() {
            return String.class;
          }

          @Override
          public int compare(String left, String right) {
            return left.compareTo(right);
          }

          @Override
          public void encode(String value, KeyWriter out) {
            out.writeRaw(value.getBytes(UTF_8));
          }

          @Override
          public void skip(KeyReader in) {}
        };
    assertThatThrownBy(
            new BuiltInComparatorsTest<>(FieldType.named("ascii"), careless)
                ::bytesSortAsValuesAndNoneIsAPrefix)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("the bytes of");
  }
}
