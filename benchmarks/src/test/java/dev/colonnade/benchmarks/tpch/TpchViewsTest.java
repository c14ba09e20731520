package dev.colonnade.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Each of the 22 queries is a view that stays equal to its SELECT. */
class TpchViewsTest {
  private static final boolean SLOW = System.getProperty("colonnade.slow") != null;

  @SuppressWarnings("NullAway.Init")
  @TempDir
  static Path files;

  @BeforeAll
  static void generate() throws IOException {
    Relation.generate(Query.PUBLISHED_SCALE, files);
  }

  @Test
  void createdBeforeTheLoadInMemory() {
    try (ColonnadeDatabase database = ColonnadeDatabase.inMemory()) {
      TpchViews views = new TpchViews(database);
      Query.ALL.forEach(views::create);
      database.load(files);
      checkThroughChanges(views, new Random(1));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "colonnade.slow", matches = ".*")
  void createdAfterTheLoadOnDisk(@TempDir Path directory) {
    try (ColonnadeDatabase database = ColonnadeDatabase.onDisk(directory)) {
      TpchViews views = new TpchViews(database);
      database.load(files);
      Query.ALL.forEach(views::create);
      checkThroughChanges(views, new Random(2));
    }
  }

  private static void checkThroughChanges(TpchViews views, Random random) {
    List<Multiset<Map<String, Object>>> before = checked(views);
    views.addOrder(views.someOrders(1).get(0), 100_000_000);
    views.churn(SLOW ? 1000 : 200, random);
    List<Multiset<Map<String, Object>>> after = checked(views);
    assertThat(
            Streams.zip(before.stream(), after.stream(), Multiset::equals)
                .filter(isSame -> !isSame))
        .as("the views that have changed")
        .hasSizeGreaterThan(11);
    assertThat(views.problems()).isEmpty();
  }

  private static List<Multiset<Map<String, Object>>> checked(TpchViews views) {
    List<Multiset<Map<String, Object>>> all = Query.ALL.stream().map(views::stored).toList();
    Streams.forEachPair(
        Query.ALL.stream(),
        all.stream(),
        (query, stored) ->
            assertThat(stored).as(query.toString()).isEqualTo(views.computed(query)));
    return all;
  }
}
