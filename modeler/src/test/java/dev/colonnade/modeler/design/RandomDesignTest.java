package dev.colonnade.modeler.design;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import dev.colonnade.Store;
import dev.colonnade.modeler.Review;
import dev.colonnade.query.Session;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the model, the designed schema gives the answers of a join of the entities. */
class RandomDesignTest {
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("colonnade.seeds", 150));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyQueryIsServedAndAnswersAsAJoinWould(int seed) {
    RandomModel model = new RandomModel(new Random(seed));
    Review review = DesignerTest.design(model.text.toString());
    assertThat(review.servedBy()).as(model.text.toString()).hasSameSizeAs(model.asks);
    try (Store store = Store.inMemory(review.model().schema())) {
      Session session = Session.on(store);
      review
          .servedBy()
          .forEach(
              (query, layout) -> {
                RandomModel.Ask ask =
                    model.asks.get(Integer.parseInt(query.label().replaceAll("\\D", "")));
                load(session, review.model().schema().familyOf(layout), ask.from().joined());
              });
      for (RandomModel.Ask ask : model.asks) {
        for (int i = 0; i < 3; i++) {
          compare(session, ask, model.pick(ask.from().joined()));
        }
      }
    }
  }

  private static void load(Session session, FamilySchema family, List<Map<String, Long>> records) {
    List<String> fields = family.fieldNames().stream().map(Name::toString).toList();
    for (Map<String, Long> record : records) {
      session.execute(
          "INSERT INTO " + family.name().name() + " VALUES " + literals(fields, record));
    }
  }

  private static void compare(Session session, RandomModel.Ask ask, Map<String, Long> wanted) {
    List<String> given = ImmutableList.copyOf(Iterables.concat(ask.equal(), ask.ranged()));
    List<List<Long>> answer =
        session
            .query("EXECUTE " + ask.name() + (given.isEmpty() ? "" : literals(given, wanted)))
            .toList()
            .stream()
            .map(row -> ask.shown().stream().map(row::getLong).toList())
            .toList();
    List<List<Long>> joined =
        ask.from().joined().stream()
            .filter(
                record ->
                    ask.equal().stream()
                        .allMatch(field -> record.get(field).equals(wanted.get(field))))
            .filter(
                record ->
                    ask.ranged().stream().allMatch(field -> record.get(field) >= wanted.get(field)))
            .map(record -> ask.shown().stream().map(record::get).toList())
            .toList();
    assertThat(answer).as(ask.name()).isNotEmpty().containsExactlyInAnyOrderElementsOf(joined);
    Comparator<Iterable<Long>> order =
        (ask.descending() ? Ordering.<Long>natural().reverse() : Ordering.<Long>natural())
            .lexicographical();
    assertThat(Lists.transform(answer, row -> row.subList(0, ask.order().size())))
        .as(ask.name())
        .isSortedAccordingTo(order);
  }

  private static String literals(List<String> fields, Map<String, Long> record) {
    return fields.stream()
        .map(field -> record.get(field).toString())
        .collect(joining(", ", "(", ")"));
  }
}
