package dev.colonnade.cli;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.colonnade.cql.SchemaDiff;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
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
          !Collections.disjoint(
              each instanceof NamedQuery query ? SchemaBinder.namesIn(query) : each.sources(),
              dropped);
      if (!staysFamily && (isChanged(each) || losesSource)) {
        dropped.add(each.name());
      }
    }
  }

  static SchemaDiff between(Schema older, Schema newer) {
    DdlDiff diff = new DdlDiff(older, newer);
    diff.addDrops();
    diff.addCreations();
    List<SchemaDiff.Obstacle> obstacles =
        Migration.plan(older, newer, Migration.Removal.DROP).refusals().stream()
            .map(refusal -> obstacleOf(refusal, older))
            .toList();
    return new SchemaDiff(diff.steps, obstacles);
  }

  private boolean isChanged(Definition definition) {
    return !older.find(definition.name()).equals(newer.find(definition.name()));
  }

  private void addDrops() {
    for (Definition gone : Lists.reverse(older.definitions())) {
      if (dropped.contains(gone.name())) {
        String noun = Ascii.toUpperCase(gone.noun());
        String name =
            Printer.print(gone.name().keyspace()) + "." + Printer.print(gone.name().name());
        boolean removes = gone instanceof FamilySchema || newer.find(gone.name()).isEmpty();
        steps.add(new SchemaDiff.Step("DROP " + noun + " " + name, removes));
      }
    }
    for (Name keyspace : older.keyspaces()) {
      if (!newer.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN)) {
        steps.add(
            new SchemaDiff.Step("DROP KEYSPACE " + Printer.print(keyspace), /* removes= */ true));
      }
    }
  }

  /** A definition may need one in another keyspace, so they keep their order. */
  private void addCreations() {
    Name selected = null;
    for (Name keyspace : newer.keyspaces()) {
      if (!older.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN)) {
        add("CREATE KEYSPACE " + Printer.print(keyspace));
        selected = keyspace;
      }
    }
    for (Definition each : newer.definitions()) {
      Name keyspace = each.name().keyspace();
      if (!isChanged(each) && !dropped.contains(each.name())) {
        continue;
      } else if (!keyspace.equals(selected)) {
        add("USE " + Printer.print(keyspace));
        selected = keyspace;
      }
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

  /** Returns a refusal of {@code apply}, with the statements that get around it. */
  static SchemaDiff.Obstacle obstacleOf(Migration.Refusal refusal, Schema current) {
    FamilySchema wanted = refusal.wanted();
    if (wanted == null) {
      return new SchemaDiff.Obstacle(refusal.reason(), "", "");
    }
    QualifiedName old = wanted.name();
    QualifiedName moved =
        QualifiedName.firstFree(
            old.keyspace(), old.name() + "_new", name -> current.find(name).isEmpty());
    List<Name> present = current.schemaOf(old).fieldNames();
    List<Field> fields =
        wanted.fields().stream()
            .filter(field -> present.contains(field.name()) || !field.isOptional())
            .toList();
    String statements =
        Printer.print(wanted.named(moved), Schema.MAIN)
            + "\nINSERT INTO "
            + Printer.print(moved, Schema.MAIN)
            + " ("
            + Wording.list(Lists.transform(fields, field -> Printer.print(field.name())))
            + ")"
            + "\n  SELECT "
            + Wording.list(
                Lists.transform(
                    fields,
                    field -> present.contains(field.name()) ? Printer.print(field.name()) : "?"))
            + " FROM "
            + Printer.print(old, Schema.MAIN)
            + ";";
    boolean hasGaps = fields.stream().anyMatch(field -> !present.contains(field.name()));
    return new SchemaDiff.Obstacle(
        refusal.reason(),
        "move the data to a new family" + (hasGaps ? ", with a field or a value for each ?" : ""),
        statements);
  }
}
