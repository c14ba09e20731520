package dev.colonnade.internal.operator;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.Types;
import dev.colonnade.internal.operator.WindowCall.Frame;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class WindowingTest {
  private static final Expr PARTITION = new Expr.Column(0, Types.BIGINT);
  private static final Expr ORDER = new Expr.Column(1, Types.BIGINT);
  private static final Expr VALUE = new Expr.Column(2, Types.BIGINT);
  private static final int RESULTS = 3;
  private static final long BEFORE_ALL = Long.MIN_VALUE;
  private static final long AFTER_ALL = Long.MAX_VALUE;

  @TempDir private Path scratch;
  private int files;

  private record Row(long partition, @Nullable Long order, @Nullable Long value) implements Fields {
    @Override
    public @Nullable Object get(int position) {
      return Arrays.asList(partition, order, value).get(position);
    }
  }

  private Workspace workspace(long heap) {
    return new Workspace(
        Context.NONE,
        () -> {
          files++;
          return scratch;
        },
        new AtomicLong(heap));
  }

  private static Iterator<Fields> run(
      List<WindowCall> calls, Iterator<? extends Fields> rows, Workspace workspace) {
    Windowing window =
        new Windowing(
            SortKey.ascending(List.of(PARTITION)), SortKey.ascending(List.of(ORDER)), calls);
    return window.over(
        Iterators.unmodifiableIterator(rows),
        RowCodec.of(Stream.of(PARTITION, ORDER, VALUE)),
        workspace);
  }

  private static Expr number(long value) {
    return new Expr.Constant(value, Types.INTEGER);
  }

  private static WindowCall aggregate(Aggregate.Function function, Frame frame, int position) {
    return WindowCall.of(new Aggregate(function, VALUE, false, position), frame);
  }

  @Test
  void everyCallAgreesWithItsDefinitionOnTheHeapAndOnDisk() {
    for (int seed = 0; seed < (Boolean.getBoolean("colonnade.slow") ? 3000 : 120); seed++) {
      Random random = new Random(seed);
      int most = seed % 2 == 0 ? 900 : 12;
      List<List<Row>> partitions =
          LongStream.range(0, 3)
              .mapToObj(key -> partition(key, 1 + random.nextInt(most), random))
              .toList();
      List<WindowCall> calls =
          IntStream.range(0, 1 + random.nextInt(4))
              .mapToObj(i -> call(RESULTS + i, most, random))
              .toList();
      try (Workspace workspace = workspace(seed % 8 == 4 ? 1 << 30 : 0)) {
        Iterator<Fields> results = run(calls, Iterables.concat(partitions).iterator(), workspace);
        for (List<Row> rows : partitions) {
          for (int i = 0; i < rows.size(); i++) {
            Fields result = results.next();
            assertThat(result.get(2)).isEqualTo(rows.get(i).value());
            for (WindowCall call : calls) {
              assertThat(result.get(call.position()))
                  .as("seed %s, row %s, %s", seed, i, call)
                  .isEqualTo(expected(call, rows, i));
            }
          }
        }
        assertThat(results).isExhausted();
      }
    }
    assertThat(files).as("partitions that went to disk").isGreaterThan(10);
  }

  /** Values that drift one way give an extreme many candidates. */
  private static List<Row> partition(long key, int size, Random random) {
    int drift = random.nextInt(3) - 1;
    int ties = 1 + random.nextInt(random.nextBoolean() ? 3 : size);
    List<Row> rows = new ArrayList<>();
    long order = 0;
    for (long i = 0; i < size; i++) {
      order += random.nextInt(ties) == 0 ? 1 : 0;
      Long value = random.nextInt(5) == 0 ? null : Long.valueOf(drift * i + random.nextInt(200));
      rows.add(new Row(key, i < size - key ? Long.valueOf(order) : null, value));
    }
    return rows;
  }

  private static WindowCall call(int position, int most, Random random) {
    boolean isRange = random.nextInt(3) == 0;
    LongSupplier distance = () -> isRange ? 0 : random.nextInt(most) - most / 2;
    Frame frame =
        new Frame(
            isRange,
            random.nextInt(3) == 0 ? BEFORE_ALL : distance.getAsLong(),
            random.nextInt(3) == 0 ? AFTER_ALL : distance.getAsLong());
    if (random.nextBoolean()) {
      List<String> names = List.of("count", "sum", "min", "min", "max", "max", "median");
      return aggregate(
          Aggregate.Function.named(names.get(random.nextInt(names.size()))).orElseThrow(),
          frame,
          position);
    }
    WindowFunction function =
        List.of(WindowFunction.values()).get(random.nextInt(WindowFunction.values().length));
    List<Expr> arguments =
        switch (function) {
          case NTILE -> List.of(number(1 + random.nextInt(most)));
          case LAG, LEAD -> List.of(VALUE, number(random.nextInt(most) - 2), PARTITION);
          case NTH_VALUE -> List.of(VALUE, number(1 + random.nextInt(4)));
          case FIRST_VALUE, LAST_VALUE -> List.of(VALUE);
          default -> List.of();
        };
    return WindowCall.of(function, arguments, frame, position);
  }

  private static @Nullable Object expected(WindowCall call, List<Row> rows, int at) {
    List<@Nullable Long> orders = Lists.transform(rows, Row::order);
    int firstPeer = orders.indexOf(orders.get(at));
    int lastPeer = orders.lastIndexOf(orders.get(at));
    Frame frame = call.frame();
    List<@Nullable Long> seen = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      if (i - (frame.isRange() ? firstPeer : at) >= frame.start()
          && i - (frame.isRange() ? lastPeer : at) <= frame.end()) {
        seen.add(rows.get(i).value());
      }
    }
    long[] known =
        seen.stream().filter(Objects::nonNull).mapToLong(each -> each).sorted().toArray();
    int n =
        call.arguments().stream()
            .filter(Expr.Constant.class::isInstance)
            .mapToInt(each -> ((Number) requireNonNull(((Expr.Constant) each).value())).intValue())
            .findFirst()
            .orElse(1);
    if (call.function() == null && known.length == 0) {
      return call.name().equals("count") ? 0L : null;
    }
    return switch (call.name()) {
      case "count" -> (long) known.length;
      case "sum" -> LongStream.of(known).sum();
      case "min" -> known[0];
      case "max" -> known[known.length - 1];
      case "median" ->
          BigDecimal.valueOf(known[(known.length - 1) / 2] + known[known.length / 2])
              .divide(BigDecimal.valueOf(2));
      case "row_number" -> at + 1L;
      case "rank" -> firstPeer + 1L;
      case "dense_rank" -> orders.subList(0, at + 1).stream().distinct().count();
      case "percent_rank" -> firstPeer / Math.max(1.0, rows.size() - 1);
      case "cume_dist" -> (lastPeer + 1.0) / rows.size();
      case "ntile" -> LongStream.range(0, rows.size()).map(i -> 1 + i % n).sorted().toArray()[at];
      case "lag", "lead" -> {
        int other = call.function() == WindowFunction.LAG ? at - n : at + n;
        yield other >= 0 && other < rows.size()
            ? rows.get(other).value()
            : (Object) rows.get(at).partition();
      }
      case "last_value" -> Iterables.getLast(seen, null);
      default -> Iterables.get(seen, n - 1, null);
    };
  }

  private static Iterator<Row> rising(long count, AtomicLong read) {
    return Iterators.transform(
        LongStream.range(0, count).iterator(), i -> new Row(0, i, read.getAndIncrement()));
  }

  private long readForTen(WindowCall call) {
    AtomicLong read = new AtomicLong();
    try (Workspace workspace = workspace(0)) {
      Iterators.advance(run(List.of(call), rising(1000, read), workspace), 10);
    }
    return read.get();
  }

  @Test
  void readsNoFurtherThanItsCallsNeed() {
    assertThat(
            readForTen(WindowCall.of(WindowFunction.ROW_NUMBER, List.of(), Frame.DEFAULT, RESULTS)))
        .isEqualTo(10);
    assertThat(readForTen(WindowCall.of(WindowFunction.RANK, List.of(), Frame.DEFAULT, RESULTS)))
        .isEqualTo(10);
    assertThat(
            readForTen(WindowCall.of(WindowFunction.LEAD, List.of(VALUE), Frame.DEFAULT, RESULTS)))
        .isEqualTo(11);
    assertThat(readForTen(aggregate(Aggregate.Function.MAX, new Frame(false, -5, 3), RESULTS)))
        .isEqualTo(13);
    assertThat(readForTen(aggregate(Aggregate.Function.SUM, Frame.DEFAULT, RESULTS))).isEqualTo(11);
  }

  @Test
  void aShortFrameNeedsNoFileInALongPartition() {
    List<WindowCall> calls =
        List.of(
            aggregate(Aggregate.Function.SUM, Frame.DEFAULT, RESULTS),
            aggregate(Aggregate.Function.MIN, new Frame(false, -20, 20), RESULTS + 1),
            WindowCall.of(WindowFunction.FIRST_VALUE, List.of(VALUE), Frame.DEFAULT, RESULTS + 2));
    try (Workspace workspace = workspace(0)) {
      Fields last = Iterators.getLast(run(calls, rising(20_000, new AtomicLong()), workspace));
      assertThat(Stream.of(0, 1, 2).map(i -> last.get(RESULTS + i)))
          .containsExactly(19_999 * 10_000L, 19_979L, 0L);
    }
    assertThat(files).isZero();
  }

  /** Run it with {@code -DargLine=-Xmx256m} to see that the memory is bounded. */
  @Test
  @EnabledIfSystemProperty(named = "colonnade.slow", matches = "true")
  void tenMillionRowsAreOneFrame() {
    long count = 10_000_000;
    List<WindowCall> calls =
        List.of(
            aggregate(Aggregate.Function.MIN, new Frame(false, 0, AFTER_ALL), RESULTS),
            aggregate(
                Aggregate.Function.COUNT, new Frame(false, -count / 2, AFTER_ALL), RESULTS + 1));
    try (Workspace workspace = new Workspace(Context.NONE, () -> scratch)) {
      Fields last = Iterators.getLast(run(calls, rising(count, new AtomicLong()), workspace));
      assertThat(Stream.of(0, 1).map(i -> last.get(RESULTS + i)))
          .containsExactly(count - 1, count / 2 + 1);
    }
  }
}
