package dev.colonnade.cli;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.colonnade.cql.SchemaDiff;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.internal.catalog.FamilyMatch;
import dev.colonnade.internal.catalog.SchemaHistory;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The statements of our own language that take one schema to another. */
final class DdlDiff {
  private final Schema older;
  private final Schema newer;
  private final Map<QualifiedName, FamilyMatch> matches;
  private final List<SchemaDiff.Step> alterations;

  /** What must be dropped, and is created again if the newer schema has it. */
  private final Set<QualifiedName> dropped = new HashSet<>();

  private final List<SchemaDiff.Step> steps = new ArrayList<>();

  private DdlDiff(Schema older, Schema newer, Map<QualifiedName, FamilyMatch> matches) {
    this.older = older;
    this.newer = newer;
    this.matches = matches;
    this.alterations =
        AlterStatements.of(matches.values().stream().map(FamilyMatch::change).toList());
    Set<QualifiedName> staying =
        matches.values().stream().map(each -> each.change().old().name()).collect(toImmutableSet());
    // A view or a query may become what it is to be just by following its family.
    Schema altered = AlterStatements.after(alterations, older).orElse(older);
    for (Definition each : older.definitions()) {
      boolean stays =
          each instanceof FamilySchema
              ? staying.contains(each.name())
              : altered.find(each.name()).equals(newer.find(each.name()))
                  && Collections.disjoint(
                      each instanceof NamedQuery query
                          ? SchemaBinder.namesIn(query)
                          : each.sources(),
                      dropped);
      if (!stays) {
        dropped.add(each.name());
      }
    }
  }

  static SchemaDiff between(Schema older, Schema newer) {
    SchemaHistory history =
        new SchemaHistory(
            ImmutableSet.of(),
            Maps.toMap(
                Lists.transform(older.definitions(), Definition::name), older::formerNamesOf));
    Map<QualifiedName, FamilyMatch> matches = FamilyMatch.of(newer, older, history);
    DdlDiff diff = new DdlDiff(older, newer, matches);
    diff.addDrops();
    diff.addKeyspaces();
    diff.steps.addAll(diff.alterations);
    diff.addCreations();
    diff.dropKeyspaces();
    return new SchemaDiff(
        diff.steps,
        matches.values().stream()
            .flatMap(each -> Stream.ofNullable(each.clash()))
            .map(clash -> new SchemaDiff.Obstacle(clash, "", ""))
            .toList());
  }

  private void addDrops() {
    for (Definition gone : Lists.reverse(older.definitions())) {
      if (dropped.contains(gone.name())) {
        boolean removes = gone instanceof FamilySchema || newer.find(gone.name()).isEmpty();
        steps.add(
            new SchemaDiff.Step(
                "DROP "
                    + Ascii.toUpperCase(gone.noun())
                    + " "
                    + AlterStatements.inFull(gone.name()),
                removes));
      }
    }
  }

  private static List<Name> onlyIn(Schema one, Schema other) {
    return one.keyspaces().stream()
        .filter(each -> !other.keyspaces().contains(each) && !each.equals(Schema.MAIN))
        .toList();
  }

  private void addKeyspaces() {
    onlyIn(newer, older).forEach(each -> add("CREATE KEYSPACE " + Printer.print(each)));
  }

  /** A family may first have to move out of one. */
  private void dropKeyspaces() {
    onlyIn(older, newer)
        .forEach(
            each ->
                steps.add(
                    new SchemaDiff.Step(
                        "DROP KEYSPACE " + Printer.print(each), /* removes= */ true)));
  }

  /** A definition may need one in another keyspace, so they keep their order. */
  private void addCreations() {
    Name selected = Iterables.getLast(onlyIn(newer, older), null);
    for (Definition each : newer.definitions()) {
      Name keyspace = each.name().keyspace();
      if (each instanceof FamilySchema
          ? matches.containsKey(each.name())
          : older.find(each.name()).filter(each.getClass()::isInstance).isPresent()
              && !dropped.contains(each.name())) {
        continue;
      } else if (!keyspace.equals(selected)) {
        add("USE " + Printer.print(keyspace));
        selected = keyspace;
      }
      add(CharMatcher.is(';').trimTrailingFrom(Printer.print(each, keyspace)));
    }
  }

  private void add(String statement) {
    steps.add(new SchemaDiff.Step(statement, /* removes= */ false));
  }
}
