package dev.colonnade;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.Bucket;
import dev.colonnade.values.Name;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Slices and pages over mixed directions, against filtering a list. */
class SliceTest {
  private static List<List<Long>> namesOf(List<Column> columns) {
    return columns.stream()
        .map(column -> column.name().components().stream().map(Long.class::cast).toList())
        .toList();
  }

  private static Row rowOf(String columns, List<List<Long>> names) {
    Row row =
        Store.inMemory(Families.schemaOf(Families.family("t", "k int", columns, 0, "")))
            .family("t")
            .row(1);
    names.forEach(name -> row.put(ColumnKey.of(name.toArray())));
    return row;
  }

  @Test
  void boundsCompareValuesAndTokensResumeInStoredOrder() {
    Row row =
        rowOf(
            "g int DESC, s int",
            List.of(List.of(9L, 1L), List.of(7L, 1L), List.of(7L, 4L), List.of(3L, 2L)));
    assertThat(namesOf(row.read(Slice.above(7, 1)).toList()))
        .containsExactly(List.of(9L, 1L), List.of(7L, 4L));
    String afterSevenOne = row.read(Slice.all()).page(2).nextToken().orElseThrow();
    Page<Column> rest = row.read(Slice.all()).page(2, afterSevenOne);
    assertThat(namesOf(rest.items())).containsExactly(List.of(7L, 4L), List.of(3L, 2L));
    assertThat(rest.nextToken()).isEmpty();
  }

  @Test
  void aTokenOfAnotherReadIsRefused() {
    Row row = rowOf("n int", List.of(List.of(1L), List.of(2L)));
    String token = row.read(Slice.all()).page(1, null).nextToken().orElseThrow();
    assertThatThrownBy(() -> row.read(Slice.all().reversed()).page(1, token))
        .hasMessageContaining("page token");
    for (String garbled : List.of("", "?", token.substring(1), token + "AA")) {
      assertThatThrownBy(() -> row.read(Slice.all()).page(1, garbled))
          .isInstanceOf(InvalidInputException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void pagesAndDeletesEqualTheUnpagedRead(int directions) {
    Random random = new Random(directions);
    List<Long> digits = List.of(0L, 2L, 4L);
    String columns =
        IntStream.range(0, 3)
            .mapToObj(i -> "c" + i + " int" + ((directions >> i & 1) == 1 ? " DESC" : ""))
            .collect(joining(", "));
    List<List<Long>> stored =
        Lists.cartesianProduct(
            IntStream.range(0, 3)
                .mapToObj(i -> (directions >> i & 1) == 1 ? Lists.reverse(digits) : digits)
                .toList());
    for (int i = 0; i < 150; i++) {
      Row row = rowOf(columns, stored);
      List<Long> low = random.longs(1 + random.nextInt(3), 0, 4).boxed().toList();
      List<Long> high = random.longs(1 + random.nextInt(3), 1, 5).boxed().toList();
      boolean withLow = random.nextBoolean();
      boolean withHigh = random.nextBoolean();
      Slice from = withLow ? Slice.atLeast(low.toArray()) : Slice.above(low.toArray());
      Slice range = withHigh ? from.atMost(high.toArray()) : from.below(high.toArray());
      List<List<Long>> inside =
          stored.stream()
              .filter(
                  name ->
                      compare(name, low) >= (withLow ? 0 : 1)
                          && compare(name, high) <= (withHigh ? 0 : -1))
              .toList();
      for (Slice slice : List.of(range, range.reversed(), range.limit(5))) {
        List<List<Long>> expected =
            slice.equals(range)
                ? inside
                : slice.equals(range.reversed())
                    ? Lists.reverse(inside)
                    : inside.stream().limit(5).toList();
        assertEquals(expected, namesOf(row.read(slice).toList()), slice.toString());
        for (int size : List.of(1, 2, 7)) {
          assertEquals(
              expected, namesOf(allPages(() -> row.read(slice), size)), slice + " by " + size);
        }
      }
      row.delete(range);
      assertEquals(
          stored.stream().filter(name -> !inside.contains(name)).toList(),
          namesOf(row.first(100)),
          "delete " + range);
    }
  }

  @Test
  void pagesRunAcrossBucketsAndOverWholeSupercolumns() {
    Store store =
        Store.inMemory(
            Families.schemaOf(
                Families.family("readings", "k int", "at timestamp DESC", 0, "")
                    .withBucket(new Bucket(Bucket.Unit.HOUR, Name.of("at"))),
                Families.family("book", "", "a int DESC, b int", 1, "")));
    Row readings = store.family("readings").row(1);
    Row book = store.family("book").row();
    for (int i = 0; i < 20; i++) {
      readings.put(ColumnKey.of(Instant.ofEpochSecond(1000L * i)));
      book.put(ColumnKey.of(i / 3, i % 3));
    }
    for (int size : List.of(1, 2, 7)) {
      for (Slice slice : List.of(Slice.all(), Slice.all().reversed())) {
        assertThat(allPages(() -> readings.read(slice), size))
            .hasSize(20)
            .isEqualTo(readings.read(slice).toList());
        assertThat(allPages(() -> book.superColumns().read(slice), size))
            .hasSize(7)
            .isEqualTo(book.superColumns().read(slice).toList());
      }
    }
    assertThat(book.superColumns().last(1).get(0).columns().keySet())
        .containsExactly(ColumnKey.of(0), ColumnKey.of(1), ColumnKey.of(2));
  }

  private static int compare(List<Long> name, List<Long> bound) {
    return Arrays.compare(Longs.toArray(name.subList(0, bound.size())), Longs.toArray(bound));
  }

  private static <T> List<T> allPages(Supplier<Cursor<T>> read, int size) {
    Page<T> page = read.get().page(size);
    List<T> items = new ArrayList<>(page.items());
    while (page.nextToken().isPresent()) {
      assertThat(page.items()).hasSize(size);
      page = read.get().page(size, page.nextToken().get());
      assertThat(page.items()).isNotEmpty();
      items.addAll(page.items());
    }
    return items;
  }
}
