package dev.colonnade.query;

import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.Schema;
import java.util.List;

/** Answers DESCRIBE, with statements that would make the same thing. */
final class Descriptions {
  private Descriptions() {}

  static String of(Statement.Describe describe, Scope scope) {
    Reference name = describe.name();
    Schema schema = scope.schema();
    if (name == null) {
      return Printer.print(schema);
    } else if (SystemCatalog.isNamedBy(name)) {
      Scope system = new Scope(SystemCatalog.of(Schema.empty()).schema(), Schema.MAIN);
      return Printer.print(
              system.resolve(new Reference(null, name.name(), name.place())), Schema.MAIN)
          + "\n";
    }
    List<Definition> definitions = schema.definitions();
    if (name.keyspace() == null
        && schema.keyspaces().contains(name.name())
        && definitions.stream().noneMatch(each -> each.name().name().equals(name.name()))) {
      return "CREATE KEYSPACE "
          + Printer.print(name.name())
          + ";\n"
          + definitions.stream()
              .filter(each -> each.name().keyspace().equals(name.name()))
              .map(each -> "\n" + Printer.print(each, name.name()) + "\n")
              .collect(joining());
    }
    Definition found = scope.resolve(name);
    return Printer.print(found, found.name().keyspace()) + "\n";
  }
}
