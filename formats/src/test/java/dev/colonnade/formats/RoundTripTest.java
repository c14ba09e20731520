package dev.colonnade.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.colonnade.ColumnKey;
import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.fixtures.RandomValues;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Tuple;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Export, then import, gives the same records, if decomposed accents are left as they are. */
class RoundTripTest {
  static Stream<Arguments> typesAndFiles() {
    return RandomValues.everyType().stream()
        .flatMap(
            type ->
                Stream.of(
                        "'%s.csv'",
                        "'%s.jsonl'",
                        "'%s.msgpack'",
                        "'%s.csv' WITH delimiter = ';' AND decimal = ',' AND null = 'NULL' AND"
                            + " encoding = 'UTF-16'")
                    .map(file -> Arguments.of(type, file)));
  }

  @ParameterizedTest
  @MethodSource("typesAndFiles")
  void everyTypeInEveryFormat(FieldType type, String file, @TempDir Path directory) {
    FieldType keyType = type.isOrdered() ? type : FieldType.named("bigint");
    String fields = " (COLUMN (k " + keyType + "), VALUE (v " + type + " NULL, ...));";
    RandomValues random = new RandomValues(7);
    try (Store store =
        Store.inMemory(
            Ddl.schema("CREATE COLUMN FAMILY a" + fields + "CREATE COLUMN FAMILY b" + fields))) {
      for (int i = 0; i < 200; i++) {
        Object value = i % 10 == 0 ? null : random.of(type, true);
        store
            .family("a")
            .row()
            .put(
                ColumnKey.of(random.of(keyType, false)),
                i % 7 == 0
                    ? Tuple.of(value, random.of(FieldType.named("any"), true), null)
                    : Tuple.of(value));
      }
      String path = String.format(file, directory.resolve("data"));
      Folder folder = new Folder(directory, store);
      folder.copy("a TO " + path);
      folder.copy(
          "b FROM "
              + path
              + (file.contains("msgpack")
                  ? ""
                  : (file.contains("WITH") ? " AND" : " WITH") + " normalize = false"));
      assertThat(recordsOf(store, "b"))
          .hasSizeGreaterThan(1)
          .containsExactlyElementsOf(recordsOf(store, "a"));
    }
  }

  private static List<List<Object>> recordsOf(Store store, String family) {
    return store.family(family).scan().toList().stream()
        .map(each -> List.<Object>of(each.name().components(), each.value()))
        .toList();
  }
}
