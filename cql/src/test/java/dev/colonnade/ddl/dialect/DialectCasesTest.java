package dev.colonnade.ddl.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.schema.Schema;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the cases in cql.txt, cli.txt and xml.txt. Each is a title, a file, a line of dashes, and
 * then either the errors or the schema, the SELECTs and the approximations.
 */
class DialectCasesTest {
  @TestFactory
  Stream<DynamicTest> cql() throws IOException {
    return casesOf(Dialect.CQL);
  }

  @TestFactory
  Stream<DynamicTest> cli() throws IOException {
    return casesOf(Dialect.CLI);
  }

  @TestFactory
  Stream<DynamicTest> xml() throws IOException {
    return casesOf(Dialect.XML);
  }

  private static Stream<DynamicTest> casesOf(Dialect dialect) throws IOException {
    String cases =
        Resources.toString(Resources.getResource(DialectCasesTest.class, dialect + ".txt"), UTF_8);
    return Splitter.on("==== ")
        .omitEmptyStrings()
        .splitToStream(cases)
        .map(text -> caseOf(text, dialect));
  }

  private static DynamicTest caseOf(String text, Dialect dialect) {
    List<String> titleAndRest = Splitter.on('\n').limit(2).splitToList(text);
    List<String> parts = Splitter.on("\n----\n").splitToList(titleAndRest.get(1));
    return dynamicTest(
        titleAndRest.get(0),
        () ->
            assertEquals(
                parts.get(1).strip(), outcomeOf(Source.of("t." + dialect, parts.get(0))).strip()));
  }

  private static String outcomeOf(Source source) {
    try {
      Reading parsed = Reading.of(List.of(source), null);
      Schema schema = Ddl.schemaOf(parsed.statements());
      StringBuilder outcome = new StringBuilder(Ddl.print(schema).replace("\n\n", "\n"));
      assertEquals(schema, Ddl.schema(outcome.toString()));
      for (Select select : Iterables.filter(parsed.statements(), Select.class)) {
        outcome.append(Printer.print(select)).append('\n');
      }
      for (Diagnostic each : parsed.approximations()) {
        outcome.append(each.place().line()).append(": ").append(each.problem()).append('\n');
      }
      return outcome.toString();
    } catch (ScriptException e) {
      return e.getMessage().replace("\n\n", "\n");
    }
  }
}
