package dev.colonnade.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.colonnade.Store;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Tuple;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rounding may lose digits, but never makes a number zero or infinite; and no result is -0.0. */
class FloatingPointTest {
  private static final String UNDERFLOW = "too close to zero";

  private final Store store =
      Store.inMemory(
          Ddl.schema(
              "CREATE COLUMN FAMILY t (KEY (k int), VALUE (f float NULL, d double NULL, x number"
                  + " NULL, a array NULL))"));
  private final Session session = Session.on(store).allowingFiles();

  @AfterEach
  void close() {
    store.close();
  }

  private void assertRefused(String problem, String statement, Object... parameters) {
    assertThatThrownBy(() -> session.execute(statement, parameters))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(problem);
  }

  private List<Object> first(String select) {
    return session.query(select).toList().get(0).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "f, 1e-60",
    "f, -0.001e-44",
    "d, 1e-400",
    "d, -.1e-999999999",
    "x, 1e-400",
    "a, [1e-400]"
  })
  void refusesANumberThatUnderflowsInAStatementOrAFile(
      String field, String number, @TempDir Path directory) throws IOException {
    assertRefused(UNDERFLOW, "INSERT INTO t (k, " + field + ") VALUES (1, " + number + ")");
    Path csv = Files.writeString(directory.resolve("t.csv"), "k," + field + "\n1," + number + "\n");
    assertRefused(UNDERFLOW, "COPY t FROM '" + csv + "'");
    Path json =
        Files.writeString(
            directory.resolve("t.jsonl"),
            "{\"k\":1,\"%s\":%s}".formatted(field, number.replace("-.", "-0.")));
    assertRefused(UNDERFLOW, "COPY t FROM '" + json + "'");
  }

  @Test
  void refusesAJavaValueThatUnderflows() {
    assertRefused(UNDERFLOW, "INSERT INTO t (k, f) VALUES (1, ?)", 1e-60);
    assertRefused(UNDERFLOW, "INSERT INTO t (k, d) VALUES (1, ?)", new BigDecimal("1e-400"));
    for (double beyondAFloat : new double[] {1e-60, 1e60}) {
      assertThatThrownBy(() -> Tuple.of(beyondAFloat).get(0, Float.class))
          .hasMessageContaining("does not fit");
    }
  }

  @Test
  void keepsZerosAndTheLeastNumbers() {
    session.execute("INSERT INTO t VALUES (1, 0e-60, -0.00e-400), (2, 1.4e-45, 4.9e-324)");
    assertThat(first("SELECT f, d FROM t WHERE k = 1")).containsExactly(0.0f, -0.0);
    assertThat(first("SELECT f, d FROM t WHERE k = 2"))
        .containsExactly(Float.MIN_VALUE, Double.MIN_VALUE);
  }

  @ParameterizedTest
  @CsvSource({
    "d = d * 1e-300, " + UNDERFLOW,
    "d = d / 1e300, " + UNDERFLOW,
    "f = d, " + UNDERFLOW,
    "f = f * 1e-30, " + UNDERFLOW,
    "d = 1e300 / d, too large",
    "d = f * 1e300 * 1e300, too large",
    "f = f * 1e300, too large"
  })
  void refusesAResultThatIsOutOfRange(String assignment, String problem) {
    session.execute("INSERT INTO t VALUES (1, 1e-30, 1e-300)");
    assertRefused(problem, "UPDATE t SET " + assignment + " WHERE k = 1");
  }

  @Test
  void refusesASumThatOverflowsButCarriesAnInfinityThatWasGiven() {
    session.execute("INSERT INTO t (k, d) VALUES (1, 1e308), (2, 1e308), (3, 'Infinity')");
    assertThatThrownBy(() -> first("SELECT sum(d) FROM t WHERE k < 3"))
        .hasMessageContaining("too large");
    assertThat(first("SELECT sum(d) FROM t")).containsExactly(Double.POSITIVE_INFINITY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"d * -1", "d / -2", "-0.0 - d", "-1 / x"})
  void arithmeticGivesNoNegativeZero(String expression) {
    session.execute("INSERT INTO t VALUES (1, 0, 0, ?)", Double.POSITIVE_INFINITY);
    session.execute("UPDATE t SET f = %s, d = %s WHERE k = 1".formatted(expression, expression));
    assertThat(first("SELECT f, d FROM t")).containsExactly(0.0f, 0.0);
  }

  @Test
  void sumsAndAveragesGiveNoNegativeZero() {
    session.execute("INSERT INTO t VALUES (1, -0.0, -0.0), (2, -0.0, -0.0)");
    assertThat(first("SELECT sum(d), avg(d) FROM t")).containsExactly(0.0, 0.0);
    assertThat(first("SELECT sum(f), sum(d), avg(d) FROM t WHERE k = 1"))
        .containsExactly(0.0, 0.0, 0.0);
  }
}
