package dev.colonnade.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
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

class SortedDraftsTest {
  private static Draft draft(int key, long origin) {
    return new Draft(Ints.toByteArray(key), Longs.toByteArray(origin), origin);
  }

  @Test
  void whatOutgrowsMemoryIsSortedOnDiskAndCountedOnce(@TempDir Path scratch) {
    Random random = new Random(1);
    List<Draft> drafts =
        LongStream.range(0, 20_000)
            .mapToObj(origin -> draft(random.nextInt(5000), origin))
            .toList();
    Map<Integer, Long> lastOfEach = new TreeMap<>();
    drafts.forEach(draft -> lastOfEach.put(Ints.fromByteArray(draft.key()), draft.origin()));
    try (SortedDrafts sorted = new SortedDrafts(drafts.iterator(), scratch, 50_000)) {
      assertThat(scratch).isNotEmptyDirectory();
      DistinctDrafts distinct = new DistinctDrafts(sorted, /* keepLast= */ true);
      assertThat(Streams.stream(distinct).map(draft -> Longs.fromByteArray(draft.payload())))
          .containsExactlyElementsOf(lastOfEach.values());
      assertThat(distinct.lost()).isEqualTo(20_000 - lastOfEach.size());
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void aBadLastRecordLeavesNoFiles(@TempDir Path scratch) {
    Iterator<Draft> failing =
        IntStream.iterate(5000, n -> n - 1).mapToObj(n -> draft(1 / n, n)).iterator();
    assertThatThrownBy(() -> new SortedDrafts(failing, scratch, 50_000).close())
        .isInstanceOf(ArithmeticException.class);
    assertThat(scratch).isEmptyDirectory();
  }
}
