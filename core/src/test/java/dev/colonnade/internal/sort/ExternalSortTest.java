package dev.colonnade.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.load.DistinctRecords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExternalSortTest {
  private static EncodedRecord encode(int key, long origin) {
    return new EncodedRecord(Ints.toByteArray(key), Longs.toByteArray(origin), 0, origin);
  }

  @Test
  void whatOutgrowsMemoryIsSortedOnDiskAndCountedOnce(@TempDir Path scratch) {
    Random random = new Random(1);
    List<EncodedRecord> encodedRecords =
        LongStream.range(0, 20_000)
            .mapToObj(origin -> encode(random.nextInt(5000), origin))
            .toList();
    Map<Integer, Long> lastOfEach = new TreeMap<>();
    encodedRecords.forEach(
        encoded -> lastOfEach.put(Ints.fromByteArray(encoded.key()), encoded.origin()));
    // With so little room there are more runs than one merge takes.
    try (ExternalSort sort = new ExternalSort(() -> scratch, 2_000)) {
      sort.addAll(encodedRecords.iterator());
      assertThat(scratch).isNotEmptyDirectory();
      DistinctRecords distinct = new DistinctRecords(sort.sorted(), /* keepLast= */ true);
      assertThat(Streams.stream(distinct).map(encoded -> Longs.fromByteArray(encoded.payload())))
          .containsExactlyElementsOf(lastOfEach.values());
      assertThat(distinct.lost()).isEqualTo(20_000 - lastOfEach.size());
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void aBadLastRecordLeavesNoFiles(@TempDir Path scratch) {
    Iterator<EncodedRecord> failing =
        IntStream.iterate(5000, n -> n - 1).mapToObj(n -> encode(1 / n, n)).iterator();
    try (ExternalSort sort = new ExternalSort(() -> scratch, 50_000)) {
      assertThatThrownBy(() -> sort.addAll(failing)).isInstanceOf(ArithmeticException.class);
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"0, 3000", "3, 3000", "62, 30000", "70, 30000", "3, 10000000"})
  void keysSortWhateverTheirLengthsAndTheStartTheyShare(
      int shared, long memory, @TempDir Path scratch) {
    Random random = new Random(shared);
    byte[] awkward = {0, 1, -1};
    List<EncodedRecord> records = new ArrayList<>();
    for (long origin = 5000; origin > 0; origin--) {
      byte[] key = new byte[shared + random.nextInt(9)];
      for (int i = shared; i < key.length; i++) {
        key[i] = awkward[random.nextInt(awkward.length)];
      }
      records.add(new EncodedRecord(key, new byte[0], 0, origin));
    }
    try (ExternalSort sort = new ExternalSort(() -> scratch, memory)) {
      sort.addAll(records.iterator());
      records.sort(
          Comparator.comparing(EncodedRecord::key, Arrays::compareUnsigned)
              .thenComparing(EncodedRecord::origin));
      assertThat(Streams.stream(sort.sortedAhead()).map(EncodedRecord::origin))
          .isEqualTo(records.stream().map(EncodedRecord::origin).toList());
    }
  }
}
