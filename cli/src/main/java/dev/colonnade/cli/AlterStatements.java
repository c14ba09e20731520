package dev.colonnade.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.colonnade.cql.SchemaDiff;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.bind.SchemaBinder;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Scope;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.FormerNames;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Writes changes of families as ALTER statements. */
final class AlterStatements {
  private final List<SchemaDiff.Step> steps = new ArrayList<>();

  private AlterStatements() {}

  static List<SchemaDiff.Step> of(List<TableChange> changes) {
    AlterStatements all = new AlterStatements();
    Map<QualifiedName, QualifiedName> names = new LinkedHashMap<>();
    changes.forEach(each -> names.put(each.old().name(), each.wanted().name()));
    inOrder(names, (from, to) -> all.steps.add(step(from, "RENAME TO " + inFull(to))));
    changes.stream().filter(each -> !each.isNone()).forEach(all::alter);
    return all.steps;
  }

  /** Returns what some statements make of a schema, or nothing if one of them is refused. */
  static Optional<Schema> after(List<SchemaDiff.Step> steps, Schema schema) {
    Scope scope = new Scope(schema, null);
    try {
      for (SchemaDiff.Step step : steps) {
        scope =
            SchemaBinder.after(
                scope,
                (SchemaStatement)
                    Iterables.getOnlyElement(Ddl.parse(Source.of("diff", step.statement()))));
      }
      return Optional.of(scope.schema());
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }

  /**
   * Passes on each renaming once its new name is free. They form no cycle, since WAS cannot swap.
   */
  private static <N> void inOrder(Map<N, N> renames, BiConsumer<N, N> rename) {
    Map<N, N> left =
        new LinkedHashMap<>(
            Maps.filterEntries(renames, each -> !each.getKey().equals(each.getValue())));
    while (!left.isEmpty()) {
      N from = Iterables.find(left.keySet(), each -> !left.containsKey(left.get(each)));
      rename.accept(from, requireNonNull(left.remove(from)));
    }
  }

  private void alter(TableChange change) {
    FamilySchema wanted = change.wanted();
    QualifiedName name = wanted.name();
    List<Field> formerKeys =
        change.dropped().stream()
            .filter(each -> change.old().identityNames().contains(each.name()))
            .toList();
    List<SchemaDiff.Step> first = new ArrayList<>();
    change.dropped().stream()
        .filter(each -> !formerKeys.contains(each))
        .forEach(each -> first.add(drop(name, each)));
    inOrder(
        Maps.toMap(
            change.old().fieldNames().stream().filter(change.sources()::containsValue).toList(),
            change.renaming()::apply),
        (from, to) ->
            first.add(step(name, "RENAME " + Printer.print(from) + " TO " + Printer.print(to))));
    steps.addAll(first);
    List<SchemaDiff.Step> small = fieldByField(change);
    if (after(
            ImmutableList.copyOf(Iterables.concat(first, small)),
            Schema.empty().with(change.old().named(name)))
        .flatMap(schema -> schema.find(name))
        .equals(Optional.of(wanted))) {
      steps.addAll(small);
      return;
    }
    FamilySchema wider =
        wanted.withFormat(
            wanted
                .format()
                .withFields(
                    ImmutableList.copyOf(Iterables.concat(wanted.format().fields(), formerKeys))));
    steps.add(step(name, "AS " + Printer.printClauses(wider, FormerNames.NONE)));
    formerKeys.forEach(each -> steps.add(drop(name, each)));
  }

  /** These are all that it takes if the key stays, and new fields come last. */
  private static List<SchemaDiff.Step> fieldByField(TableChange change) {
    FamilySchema wanted = change.wanted();
    List<String> settings = new ArrayList<>();
    if (change.old().ttl() != wanted.ttl()) {
      settings.add("ttl = " + wanted.ttl());
    }
    if (change.old().blindWrites() != wanted.blindWrites()) {
      settings.add("blind_writes = " + wanted.blindWrites());
    }
    return Streams.concat(
            change.changed((a, b) -> !a.named(b.name()).equals(b)).stream()
                .map(each -> "ALTER " + Printer.print(each)),
            change.added().stream().map(each -> "ADD " + Printer.print(each)),
            Stream.of("WITH " + String.join(" AND ", settings))
                .filter(unused -> !settings.isEmpty()))
        .map(each -> step(wanted.name(), each))
        .toList();
  }

  private static SchemaDiff.Step drop(QualifiedName family, Field field) {
    return new SchemaDiff.Step(
        step(family, "DROP " + Printer.print(field.name())).statement(), /* removes= */ true);
  }

  private static SchemaDiff.Step step(QualifiedName family, String alteration) {
    return new SchemaDiff.Step(
        "ALTER COLUMN FAMILY " + inFull(family) + " " + alteration, /* removes= */ false);
  }

  static String inFull(QualifiedName name) {
    return Printer.print(name.keyspace()) + "." + Printer.print(name.name());
  }
}
