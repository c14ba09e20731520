package dev.colonnade.ddl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Select;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A named query is stored as printed, so that must mean what was written, and stay as format 1 has
 * it.
 */
class PrintedSelectsTest {
  private static String printed(String select) {
    return Printer.print(
        ((Select) ScriptParser.parseOne(Source.of("select", select)).statement())
            .withPlainFields());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          COUNT(*), t.a FROM t WHERE a BETWEEN 1 AND ? AND b <> 'x'; count(*), a FROM t WHERE a >= 1 AND a <= ? AND b != 'x'
          a AS b FROM t ORDER BY t.b; a AS b FROM t ORDER BY t.b
          ((a + b)) * c - (d - -1), -(-1), -(a * b) FROM t; (a + b) * c - (d - -1), -(-1), -(a * b) FROM t
          a FROM t WHERE (a OR b) AND NOT NOT NOT (c IN (1,) AND d); a FROM t WHERE (a OR b) AND NOT (c IN (1) AND d)
          NOT a IS NULL, (NOT a) IS NULL, a || (b = c) FROM t; a IS NOT NULL, (NOT a) IS NULL, a || (b = c) FROM t
          "not" - 1, {'a': :x}, :x FROM t; "not" - 1, {'a': :x}, :x FROM t
          u.* FROM t INNER JOIN v u ON (a, b) = (c, d); u.* FROM t JOIN v AS u ON (a, b) = (c, d)
          """)
  void parsesBackToItself(String written, String expected) {
    assertEquals("SELECT " + expected, printed("SELECT " + written));
    assertEquals("SELECT " + expected, printed("SELECT " + expected));
  }
}
