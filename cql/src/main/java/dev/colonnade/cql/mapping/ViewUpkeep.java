package dev.colonnade.cql.mapping;

import com.google.common.collect.Multimaps;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.syntax.ScriptParser;
import dev.colonnade.ddl.tree.Expression;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.text.HiddenNames;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collection;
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
    List<Name> fixed = records.identityNames().stream().map(FamilySchema::originalOf).toList();
    List<Name> moving =
        view.identityNames().stream()
            .filter(field -> !fixed.contains(field) && !records.identityNames().contains(field))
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
    notes.add(
        "this view is a table of its own, which must hold: "
            + Printer.printStatement(view, view.name().keyspace()));
    Multimaps.index(computation.sources(), Computation.Source::name)
        .asMap()
        .forEach((source, uses) -> notes.add(afterWriteOf(source, uses, computation.groups())));
    if (computation.sources().size() > 1
        && ScriptParser.selectOf(view).selects().anyMatch(ViewUpkeep::matchesRecords)) {
      notes.add("you need a way to find, from each of those records, the others that it matches");
    }
    addKeys(view, computation.results(), notes);
    schema.familiesUnder(view.name()).stream()
        .filter(family -> schema.schemaOf(family).ttl() != 0)
        .forEach(
            family ->
                notes.add(
                    "records of '"
                        + family.name()
                        + "' expire, and Cassandra tells nobody of that"));
  }

  private static boolean matchesRecords(Select select) {
    return !select.joins().isEmpty()
        || select
            .expressions()
            .flatMap(Expression::parts)
            .anyMatch(Expression.Subquery.class::isInstance);
  }

  private static String afterWriteOf(
      QualifiedName source, Collection<Computation.Source> uses, boolean groups) {
    List<Name> read =
        uses.stream()
            .flatMap(
                use ->
                    use.fields().stream()
                        .map(Field::name)
                        .filter(field -> !use.identity().contains(field)))
            .distinct()
            .toList();
    return "after an insert or delete of '"
        + source.name()
        + "'"
        + (read.isEmpty() ? "" : ", or a change of its " + Wording.list(read))
        + ", compute again the "
        + (groups ? "groups and rows" : "rows")
        + " that depend on the record, before or after; delete those that are gone";
  }

  private static void addKeys(ViewSchema view, FamilySchema results, List<String> notes) {
    for (Name field : view.schemaOver(results).fieldNames()) {
      Name original = FamilySchema.originalOf(field);
      if (!original.equals(field)) {
        notes.add("'" + field + "' is the store's own copy of '" + original + "': leave it out");
      } else if (HiddenNames.contains(field.toString())) {
        notes.add(
            "'"
                + field
                + "' tells apart results that the SELECT does not: write any value that does, and"
                + " that you can compute again");
      } else if (view.identityNames().contains(field) && results.field(field).nullable()) {
        notes.add(
            "'"
                + field
                + "' can be null, which a primary key cannot hold: write another value for that");
      }
    }
  }
}
