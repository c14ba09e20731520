package dev.colonnade.comparators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollationTest {
  @ParameterizedTest
  @CsvSource({
    "UNICODE_CI, unicode_ci",
    "FR, fr",
    "fr_CA, fr-CA",
    "de@collation=phonebook, de-u-co-phonebk",
    "en-u-kn, en-u-kn"
  })
  void hasOneNameHoweverItIsWritten(String written, String name) {
    assertThat(Comparators.collation(written).name()).isEqualTo(name);
    assertThat(Comparators.collation(name).name()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "xx", "french", "unicode_cs", "fr-ZZ", "fr-u-co-phonebk", "fr; drop"})
  void refusesWhatIcuWouldSilentlyTakeForTheRootOrder(String name) {
    assertThatThrownBy(() -> Comparators.collation(name))
        .hasMessageContaining("no collation is named");
  }
}
