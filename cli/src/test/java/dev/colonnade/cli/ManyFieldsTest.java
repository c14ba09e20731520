package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work is linear in the number of fields. It is measured by the bytes that it allocates. */
class ManyFieldsTest {
  /** What is in braces is repeated for each field, with its number in place of the #. */
  private static final Pattern REPEATED = Pattern.compile("\\{(.*?)}");

  private static final String FAMILY =
      """
      CREATE COLUMN FAMILY t (KEY (k int), VALUE (n int, {f# int}));
      INSERT INTO t VALUES (1, 2, {#});
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run                | SELECT * FROM t
          run --format map   | SELECT * FROM t
          run --format csv   | SELECT {sum(f#)} FROM t
          run --format jsonl | SELECT {f#} FROM t
          run                | INSERT INTO t (k, n, {f#}) VALUES (2, 2, {#}); DESCRIBE t
          run                | COPY t TO 'DIR/t.csv'; COPY t FROM 'DIR/t.csv'
          run                | COPY t TO 'DIR/t.jsonl'; COPY t FROM 'DIR/t.jsonl'
          run                | CREATE VIEW v FROM t (COLUMN (n, k), VALUE ({f#})); SELECT * FROM t ORDER BY n
          check              | CREATE VIEW v FROM t (KEY (n), COLUMN (k)); CREATE QUERY q AS SELECT * FROM t WHERE n = ?
          """)
  void fourTimesTheFieldsTakeAboutFourTimesTheWork(String command, String script) {
    long few = allocatedBy(command, script, 1000);
    assertThat(allocatedBy(command, script, 4000)).isLessThan(6 * few);
  }

  private long allocatedBy(String command, String script, int fields) {
    String text =
        REPEATED
            .matcher(FAMILY + script)
            .replaceAll(
                each ->
                    Matcher.quoteReplacement(
                        IntStream.range(0, fields)
                            .mapToObj(i -> each.group(1).replace("#", "" + i))
                            .collect(joining(", "))))
            .replace("DIR", directory.toString());
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    Outcome.withInput(text, (Object[]) (command + " -").split(" ")).succeeded();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
