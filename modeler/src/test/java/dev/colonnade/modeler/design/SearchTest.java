package dev.colonnade.modeler.design;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.schema.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The search prices parts, remembers them, and may not try every design. Here each is built and
 * priced whole.
 */
class SearchTest {
  static IntStream seeds() {
    return IntStream.range(0, Boolean.getBoolean("colonnade.slow") ? 200 : 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void tryingEveryChoiceFindsNothingCheaper(int seed) {
    int most = Boolean.getBoolean("colonnade.slow") ? 1500 : 100;
    Random random = new Random(seed);
    Search search;
    String text;
    do {
      text = new RandomModel(random, 2 + random.nextInt(2), 2 + random.nextInt(4)).text.toString();
      Premises premises = new Premises(Model.parse(text).bound());
      search = Designer.searchOf(premises, new Ways(premises));
      // EXPECT may leave the bill unknown, as for groups by a part of a key.
    } while (search.allChoices().size() > most
        || Double.isNaN(priceOf(search.best()).orElseThrow().units()));
    Price found = priceOf(search.best()).orElseThrow();
    for (Design other : Lists.transform(search.allChoices(), search::designOf)) {
      Price price = priceOf(other).orElse(found);
      assertThat(new Price(0, price.warnings(), price.units() * 1.001, Map.of()))
          .as(text)
          .isGreaterThan(found);
    }
  }

  /** Returns what check says of a design, unless that leaves a query unserved. */
  private static Optional<Price> priceOf(Design design) {
    Map<Way, Select> selects = new LinkedHashMap<>();
    try {
      Schema schema = design.schema();
      design
          .ways()
          .forEach(
              way ->
                  design
                      .selectOf(way)
                      .flatMap(select -> design.serve(way, select, schema))
                      .ifPresent(served -> selects.put(way, served.select())));
      if (selects.size() < design.ways().size()) {
        return Optional.empty();
      }
      Review review =
          Review.of(Model.parse(new DesignPrinter(design, schema, selects, way -> "").print()));
      Set<Finding.Code> heeded =
          Set.of(
              Finding.Code.OVERSIZED_ROW,
              Finding.Code.FAN_OUT,
              Finding.Code.HOT_ROW,
              Finding.Code.FULL_SCAN);
      long warnings =
          review.findings().stream().filter(each -> heeded.contains(each.code())).count();
      return Optional.of(
          new Price(0, (int) warnings, review.analysis().bill().perSecond().units(), Map.of()));
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }
}
