package dev.colonnade.cli;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.cql.SchemaDiff;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The statements of our own language that take one schema to another. */
final class DdlDiff {
  private DdlDiff() {}

  static SchemaDiff between(Schema older, Schema newer) {
    List<SchemaDiff.Step> steps = new ArrayList<>();
    Predicate<Definition> isChanged =
        definition -> !older.find(definition.name()).equals(newer.find(definition.name()));
    // What reads a view that is made again must be made again too.
    Set<QualifiedName> remade = new HashSet<>();
    for (Definition each : older.definitions()) {
      boolean isAltered =
          each instanceof FamilySchema
              && newer.find(each.name()).orElse(null) instanceof FamilySchema;
      if (!isAltered
          && (isChanged.test(each)
              || (each instanceof ViewSchema view
                  && !Collections.disjoint(view.sources(), remade)))) {
        remade.add(each.name());
      }
    }
    for (Definition gone : Lists.reverse(older.definitions())) {
      if (remade.contains(gone.name())) {
        String noun =
            gone instanceof FamilySchema
                ? "COLUMN FAMILY "
                : gone instanceof ViewSchema ? "VIEW " : "QUERY ";
        boolean removes = gone instanceof FamilySchema || newer.find(gone.name()).isEmpty();
        steps.add(
            new SchemaDiff.Step(
                "DROP "
                    + noun
                    + Printer.print(gone.name().keyspace())
                    + "."
                    + Printer.print(gone.name().name()),
                removes));
      }
    }
    for (Name keyspace : older.keyspaces()) {
      if (!newer.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN)) {
        steps.add(
            new SchemaDiff.Step("DROP KEYSPACE " + Printer.print(keyspace), /* removes= */ true));
      }
    }
    for (Name keyspace : newer.keyspaces()) {
      List<Definition> wanted =
          newer.definitions().stream()
              .filter(
                  each ->
                      each.name().keyspace().equals(keyspace)
                          && (isChanged.test(each) || remade.contains(each.name())))
              .toList();
      boolean isNew = !older.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN);
      if (isNew || !wanted.isEmpty()) {
        steps.add(
            new SchemaDiff.Step(
                (isNew ? "CREATE KEYSPACE " : "USE ") + Printer.print(keyspace),
                /* removes= */ false));
      }
      for (Definition each : wanted) {
        boolean isAltered = older.find(each.name()).isPresent() && !remade.contains(each.name());
        String statement = CharMatcher.is(';').trimTrailingFrom(Printer.print(each, keyspace));
        steps.add(
            new SchemaDiff.Step(
                (isAltered
                        ? "-- There is no ALTER: 'colonnade apply' gives the family this form, and"
                            + " keeps its records.\n"
                        : "")
                    + statement,
                /* removes= */ false));
      }
    }
    List<SchemaDiff.Obstacle> obstacles =
        Migration.plan(older, newer, Migration.Removal.DROP).refusals().stream()
            .map(
                refusal ->
                    new SchemaDiff.Obstacle(
                        refusal.reason(), ApplyCommand.adviceFor(refusal, older)))
            .toList();
    return new SchemaDiff(steps, obstacles);
  }
}
