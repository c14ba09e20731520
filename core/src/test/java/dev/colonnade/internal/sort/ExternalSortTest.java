package dev.colonnade.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.load.DistinctRecords;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
