package dev.colonnade.query;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.DataFile;
import dev.colonnade.formats.Needs;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers DESCRIBE, with statements that would make the same thing. */
final class Descriptions {
  private Descriptions() {}

  /** Returns the fields of a file, as a VALUE would declare them. */
  static String of(Reference.File file, Literals arguments, Supplier<Path> scratch) {
    return DataFile.open(
        file,
        arguments,
        Needs.ALL,
        scratch,
        data -> {
          StringBuilder text =
              new StringBuilder("-- " + Wording.count(data.read(Iterators::size), "record") + "\n");
          data.notes().forEach(note -> text.append("-- ").append(note).append('\n'));
          for (DataFile.Column column : data.columns()) {
            InvalidInputException doubt = column.ambiguity();
            text.append(Printer.printBriefly(column.field()))
                .append(column.equals(Iterables.getLast(data.columns())) ? "" : ",")
                .append(doubt == null ? "" : "  -- " + doubt.problem())
                .append('\n');
          }
          return text.toString();
        });
  }

  /** With no name, describes everything. */
  static String of(@Nullable Reference name, Scope scope) {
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
