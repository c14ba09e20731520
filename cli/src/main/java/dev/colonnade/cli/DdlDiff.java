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

/** The statements of our own language that take one schema to another. */
final class DdlDiff {
  private final Schema older;
  private final Schema newer;

  /** What must be dropped, and is created again if the newer schema has it. */
  private final Set<QualifiedName> dropped = new HashSet<>();

  private final List<SchemaDiff.Step> steps = new ArrayList<>();

  private DdlDiff(Schema older, Schema newer) {
    this.older = older;
    this.newer = newer;
    for (Definition each : older.definitions()) {
      boolean staysFamily =
          each instanceof FamilySchema
              && newer.find(each.name()).orElse(null) instanceof FamilySchema;
      boolean losesSource =
          each instanceof ViewSchema view && !Collections.disjoint(view.sources(), dropped);
      if (!staysFamily && (isChanged(each) || losesSource)) {
        dropped.add(each.name());
      }
    }
  }

  static SchemaDiff between(Schema older, Schema newer) {
    DdlDiff diff = new DdlDiff(older, newer);
    diff.addDrops();
    newer.keyspaces().forEach(diff::addCreations);
    List<SchemaDiff.Obstacle> obstacles =
        Migration.plan(older, newer, Migration.Removal.DROP).refusals().stream()
            .map(
                refusal ->
                    new SchemaDiff.Obstacle(
                        refusal.reason(), ApplyCommand.adviceFor(refusal, older)))
            .toList();
    return new SchemaDiff(diff.steps, obstacles);
  }

  private boolean isChanged(Definition definition) {
    return !older.find(definition.name()).equals(newer.find(definition.name()));
  }

  private void addDrops() {
    for (Definition gone : Lists.reverse(older.definitions())) {
      if (dropped.contains(gone.name())) {
        String noun =
            gone instanceof FamilySchema
                ? "COLUMN FAMILY "
                : gone instanceof ViewSchema ? "VIEW " : "QUERY ";
        String name =
            Printer.print(gone.name().keyspace()) + "." + Printer.print(gone.name().name());
        boolean removes = gone instanceof FamilySchema || newer.find(gone.name()).isEmpty();
        steps.add(new SchemaDiff.Step("DROP " + noun + name, removes));
      }
    }
    for (Name keyspace : older.keyspaces()) {
      if (!newer.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN)) {
        steps.add(
            new SchemaDiff.Step("DROP KEYSPACE " + Printer.print(keyspace), /* removes= */ true));
      }
    }
  }

  private void addCreations(Name keyspace) {
    List<Definition> wanted =
        newer.definitions().stream()
            .filter(each -> each.name().keyspace().equals(keyspace))
            .filter(each -> isChanged(each) || dropped.contains(each.name()))
            .toList();
    if (!older.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN)) {
      add("CREATE KEYSPACE " + Printer.print(keyspace));
    } else if (!wanted.isEmpty()) {
      add("USE " + Printer.print(keyspace));
    }
    for (Definition each : wanted) {
      boolean isAltered = older.find(each.name()).isPresent() && !dropped.contains(each.name());
      String comment =
          isAltered
              ? "-- There is no ALTER: 'colonnade apply' gives the family this form, and keeps its"
                  + " records.\n"
              : "";
      add(comment + CharMatcher.is(';').trimTrailingFrom(Printer.print(each, keyspace)));
    }
  }

  private void add(String statement) {
    steps.add(new SchemaDiff.Step(statement, /* removes= */ false));
  }
}
