package dev.colonnade.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ColumnKey;
import dev.colonnade.Row;
import dev.colonnade.Store;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Tuple;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Records that are small here, and large in CQL. A number of a list has one byte, and twelve there.
 */
class SizesTest {
  private static final String FAMILY =
      """
      CREATE COLUMN FAMILY t (KEY (k int), VALUE (n int, v list<bigint>));
      CREATE VIEW by_n FROM t (COLUMN (n, k));
      """;

  private final String place = LocalNode.shared().newPlace();

  /** The first are too many for one batch, and the last for their columns. */
  @Test
  void longListsAreStoredAndDeleted() {
    try (Store store = Stores.open(place, FAMILY)) {
      Row row = store.family("t").row(1);
      for (int size : List.of(2200, 200, 1_100_000)) {
        Tuple value = Tuple.of(size, Collections.nCopies(size, 1L));
        row.put(value);
        assertEquals(value, row.first(1).get(0).value());
        assertEquals("n\n" + size + "\n", Stores.run(store, "SELECT n FROM by_n"));
      }
      assertEquals("n\n", Stores.run(store, "DELETE FROM t WHERE k = 1; SELECT n FROM by_n"));
    }
  }

  /** Each decimal takes five bytes here, and over 800 there. */
  @Test
  void aKeyThatIsTooLongThereIsRefusedBeforeItsCommit() {
    String decimals =
        IntStream.range(0, 8).mapToObj("x%d DecimalType"::formatted).collect(joining(", "));
    try (Store store =
        Stores.open(
            place,
            "CREATE COLUMN FAMILY t (KEY (k int), COLUMN (s text, %s), VALUE (n int));"
                    .formatted(decimals)
                + "CREATE VIEW by_n FROM t (KEY (n), COLUMN (k, s, x0, x1, x2, x3, x4, x5, x6,"
                + " x7))")) {
      Row row = store.family("t").row(1);
      ColumnKey huge = keyOf("s".repeat(59_900));

      assertThatThrownBy(() -> row.put(huge, Tuple.of(1)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("too long for Cassandra");
      row.delete(huge);
      row.put(keyOf("short"), Tuple.of(2));

      assertEquals("s\nshort\n", Stores.run(store, "SELECT s FROM by_n"));
    }
  }

  private static ColumnKey keyOf(String text) {
    return ColumnKey.of(
        Stream.concat(Stream.of(text), Collections.nCopies(8, new BigDecimal("1e1990")).stream())
            .toArray());
  }
}
