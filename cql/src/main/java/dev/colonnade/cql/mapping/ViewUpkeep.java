package dev.colonnade.cql.mapping;

import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.From;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;

/** The writes by which an application keeps a plain table equal to a view. */
public final class ViewUpkeep {
  private ViewUpkeep() {}

  /** Returns them in words, a line for each. */
  public static List<String> of(ViewSchema view, Schema schema) {
    List<String> notes = new ArrayList<>();
    Computation computation = view.computation();
    if (computation == null) {
      notes.add(
          "this view is a table of its own: write to it in one batch with '"
              + view.family().name()
              + "'");
    } else {
      addComputed(view, computation, schema, notes);
    }
    FamilySchema records = schema.familyOf(view.name());
    List<Name> moving =
        view.identityNames().stream()
            .filter(field -> !records.identityNames().contains(field))
            .toList();
    if (!moving.isEmpty()) {
      notes.add(
          "a change of "
              + Wording.list(moving)
              + " moves a row: read the old value, and delete the row that has it");
    }
    if (view.unique()) {
      notes.add(
          "it is unique only if you claim a row first, by INSERT … IF NOT EXISTS, which no batch"
              + " across tables can hold");
    }
    return notes;
  }

  private static void addComputed(
      ViewSchema view, Computation computation, Schema schema, List<String> notes) {
    Name keyspace = view.name().keyspace();
    Select select = ScriptParser.selectOf(view);
    String first = "'" + select.from().name() + "'";
    notes.add(
        "this view is a table of its own, which must hold: " + Printer.printSelect(view, keyspace));
    notes.add(
        "after a write of "
            + first
            + ", "
            + (computation.groups()
                ? "compute again the groups that the record was and is in; delete one that is empty"
                : "compute the record's row again, or delete it"));
    for (int i = 1; i < computation.sources().size(); i++) {
      Computation.Source parent = computation.sources().get(i);
      From.Join join = select.joins().get(i - 1);
      List<Name> read =
          parent.fields().stream()
              .map(Field::name)
              .filter(field -> !parent.identity().contains(field))
              .toList();
      notes.add(
          "after an insert or delete of '"
              + parent.name().name()
              + "'"
              + (read.isEmpty() ? "" : ", or a change of its " + Wording.list(read))
              + ", do that for every record of "
              + first
              + " that joins it ("
              + (join.using().isEmpty()
                  ? Printer.conditions("", join.on())
                  : Wording.list(join.using()))
              + "); you need a way to find those");
    }
    schema.familiesUnder(view.name()).stream()
        .filter(family -> schema.schemaOf(family).ttl() != 0)
        .forEach(
            family ->
                notes.add(
                    "records of '"
                        + family.name()
                        + "' expire, and Cassandra tells nobody of that"));
  }
}
