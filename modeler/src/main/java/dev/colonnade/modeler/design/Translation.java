package dev.colonnade.modeler.design;

import com.google.common.collect.Iterables;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.dialect.Reading;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.Definition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts files of other dialects into our own language, so that a design can add to their text. */
final class Translation {
  private Translation() {}

  static List<Source> of(Reading parsed) {
    Map<Source, StringBuilder> translated = new HashMap<>();
    Scope scope = Scope.EMPTY;
    for (Statement statement : parsed.statements()) {
      Scope before = scope;
      scope =
          statement instanceof SchemaStatement change ? SchemaBinder.after(scope, change) : scope;
      translated
          .computeIfAbsent(statement.place().source(), unused -> new StringBuilder())
          .append(print(statement, before, scope));
    }
    return parsed.dialects().entrySet().stream()
        .map(
            file ->
                file.getValue() == Dialect.DDL
                    ? file.getKey()
                    : Source.of(
                        file.getKey().name(),
                        translated.getOrDefault(file.getKey(), new StringBuilder()).toString()))
        .toList();
  }

  private static String print(Statement statement, Scope before, Scope after) {
    if (statement instanceof SchemaStatement.CreateKeyspace create) {
      return "CREATE KEYSPACE " + Printer.print(create.name().name()) + ";\n\n";
    } else if (statement instanceof SchemaStatement.Use use) {
      return "USE " + Printer.print(use.keyspace().name()) + ";\n\n";
    } else if (statement instanceof Select select) {
      return Printer.print(select) + ";\n\n";
    }
    List<Definition> definitions = after.schema().definitions();
    return definitions.size() > before.schema().definitions().size()
        ? Printer.print(Iterables.getLast(definitions), after.keyspace()) + "\n\n"
        : "";
  }
}
