package dev.colonnade.modeler.design;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Ordering;
import dev.colonnade.Store;
import dev.colonnade.modeler.Review;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.Rounds;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever the model, the designed schema takes writes to the entities alone, and gives the answers
 * of their join.
 */
class RandomDesignTest {
  static IntStream seeds() {
    // In 332, one query's view changes the plan of two that filter.
    return IntStream.concat(IntStream.range(0, Rounds.of(100, 3000)), IntStream.of(332));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyQueryIsServedAndAnswersAsAJoinWould(int seed) {
    RandomModel model = new RandomModel(new Random(seed));
    Review review = DesignerTest.design(model.text.toString());
    assertThat(review.analysis().servedBy()).as(model.text.toString()).hasSameSizeAs(model.asks);

    try (Store store = Store.inMemory(review.model().schema())) {
      Session session = Session.on(store);
      for (int round = 0; round < 3; round++) {
        model.write().forEach(session::execute);
        for (RandomModel.Ask ask : model.asks) {
          List<Map<String, Long>> joined = ask.from().joined();
          compare(session, ask, joined, model.pick(joined));
        }
      }
    }
  }

  private static void compare(
      Session session,
      RandomModel.Ask ask,
      List<Map<String, Long>> joined,
      Map<String, Long> wanted) {
    List<String> given = ImmutableList.copyOf(Iterables.concat(ask.equal(), ask.ranged()));
    List<List<Long>> answer =
        session
            .query("EXECUTE " + ask.name() + RandomModel.literals(given, wanted))
            .toList()
            .stream()
            .map(row -> ask.headings().stream().map(row::getLong).toList())
            .toList();
    List<Map<String, Long>> passing =
        joined.stream()
            .filter(
                record ->
                    ask.equal().stream()
                        .allMatch(field -> record.get(field).equals(wanted.get(field))))
            .filter(
                record ->
                    ask.ranged().stream().allMatch(field -> record.get(field) >= wanted.get(field)))
            .toList();
    assertThat(answer)
        .as(ask.name())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(resultsOf(ask, passing));

    Comparator<Iterable<Long>> order =
        (ask.descending() ? Ordering.<Long>natural().reverse() : Ordering.<Long>natural())
            .lexicographical();
    assertThat(
            Lists.transform(
                answer, row -> row.subList(0, ask.summed() == null ? ask.order().size() : 1)))
        .as(ask.name())
        .isSortedAccordingTo(order);
  }

  private static List<List<Long>> resultsOf(RandomModel.Ask ask, List<Map<String, Long>> records) {
    Function<Map<String, Long>, List<Long>> shown =
        record -> ask.shown().stream().map(record::get).toList();
    if (ask.summed() == null) {
      return records.stream().map(shown).toList();
    }
    return Multimaps.index(records, shown::apply).asMap().entrySet().stream()
        .map(
            group -> {
              LongSummaryStatistics values =
                  group.getValue().stream()
                      .mapToLong(record -> record.get(ask.summed()))
                      .summaryStatistics();
              return Stream.concat(
                      Stream.of(values.getSum(), values.getCount(), values.getMax()),
                      group.getKey().stream())
                  .toList();
            })
        .toList();
  }
}
