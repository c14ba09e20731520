package dev.colonnade.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.colonnade.Store;
import dev.colonnade.StoreOptions;
import dev.colonnade.engine.Engine;
import dev.colonnade.engine.Table;
import dev.colonnade.engine.embedded.EmbeddedEngine;
import dev.colonnade.query.Session;
import dev.colonnade.testkit.internal.sql.ViewComparison;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewHistoryTest {
  /** SQLite must notice, without the help of {@code verify}. */
  @Test
  void itCatchesAnEngineThatKeepsSomeEntriesWhichItShouldRemove(@TempDir Path directory) {
    Engine engine = EmbeddedEngine.inMemory();
    Engine faulty =
        Reflection.newProxy(
            Engine.class,
            (proxy, method, arguments) ->
                method.getName().equals("begin")
                    ? forgetful(engine.begin())
                    : method.invoke(engine, arguments));
    Random random = new Random(1);
    ViewComparison views = new ViewComparison(random);
    try (Store store = Store.on(faulty, StoreOptions.defaults())) {
      Session session = Session.on(store).allowingFiles();
      views.schema().forEach(session::execute);
      views.load(random).forEach(each -> ViewComparison.run(each, session));
      assertThatThrownBy(
              () -> {
                for (int step = 0; step < 300; step++) {
                  ViewComparison.run(
                      views.write(random, directory.resolve("records.csv")), session);
                  views.check(session);
                }
              })
          .isInstanceOf(AssertionError.class)
          .hasMessageStartingWith("CREATE VIEW")
          .hasMessageContaining("but was");
    }
  }

  @Test
  void itDrawsEveryOperatorAndStacksViews() {
    List<String> views =
        IntStream.rangeClosed(1, 25)
            .mapToObj(seed -> new ViewComparison(new Random(seed)).schema())
            .flatMap(List::stream)
            .toList();
    assertThat(
            List.of(
                "LEFT JOIN",
                "RIGHT JOIN",
                "FULL JOIN",
                "UNNEST",
                "NOT EXISTS",
                "NOT IN (SELECT",
                "SELECT DISTINCT",
                "UNION SELECT",
                "UNION ALL",
                "INTERSECT",
                "EXCEPT",
                "GROUP BY",
                "HAVING",
                "FROM v",
                "JOIN v"))
        .allMatch(words -> views.stream().anyMatch(view -> view.contains(words)));
  }

  private static Engine.Transaction forgetful(Engine.Transaction transaction) {
    return Reflection.newProxy(
        Engine.Transaction.class,
        (proxy, method, arguments) ->
            method.getName().equals("remove")
                    && arguments[0] instanceof Table table
                    && table.schema().name().name().toString().startsWith("v")
                    && Arrays.hashCode((byte[]) arguments[1]) % 3 == 0
                ? null
                : method.invoke(transaction, arguments));
  }
}
