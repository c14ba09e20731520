package dev.colonnade.ddl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.bind.ViewCycles;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Faults;
import dev.colonnade.ddl.syntax.ParsedStatement;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads schemas and scripts.
 *
 * <pre>{@code
 * Schema schema = Ddl.read(Path.of("school.ddl"));
 * String text = Ddl.print(schema);
 * }</pre>
 *
 * <p>Text that is wrong throws a {@link ScriptException} with all the faults that can be found.
 */
@SuppressWarnings("exports") // Programs pass statements on, and do not look inside them.
public final class Ddl {
  private Ddl() {}

  /**
   * Returns the schema that these files declare, in order. Statements about data are passed over.
   */
  public static Schema read(Path... files) {
    return schemaOf(parseAll(Stream.of(files).map(Source::read).toList()));
  }

  /** As {@link #read}, for text. */
  public static Schema schema(String text) {
    return schemaOf(parse(Source.of("schema", text)));
  }

  /** Returns the statements that make a schema. */
  public static String print(Schema schema) {
    return Printer.print(schema);
  }

  /** Returns the statements of a script. */
  public static List<Statement> parse(Source source) {
    List<Statement> statements =
        ScriptParser.parse(source).stream().map(ParsedStatement::statement).toList();
    ViewCycles.check(statements);
    return statements;
  }

  private static List<Statement> parseAll(List<Source> sources) {
    Faults faults = new Faults();
    List<Statement> statements = new ArrayList<>();
    for (Source source : sources) {
      faults.attempt(new Place(source, 0, 0), () -> statements.addAll(parse(source)));
    }
    faults.throwIfAny();
    return List.copyOf(statements);
  }

  /** Returns the schema that the statements declare. */
  public static Schema schemaOf(List<Statement> statements) {
    Faults faults = new Faults();
    Scope scope = Scope.EMPTY;
    for (SchemaStatement statement : Iterables.filter(statements, SchemaStatement.class)) {
      Scope before = scope;
      scope =
          requireNonNullElse(
              faults.attempt(statement.place(), () -> SchemaBinder.after(before, statement)),
              before);
    }
    faults.throwIfAny();
    return scope.schema();
  }
}
