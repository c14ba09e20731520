package dev.colonnade.internal.admin;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.colonnade.engine.Engine;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.FamilyMatch;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares a store's schema with another, and sorts their differences into steps and refusals. */
final class MigrationPlanner {
  /** Who asks for a migration, and so how much it may do. */
  enum Mode {
    /**
     * A program that opens the store. It converts no value, and moves nothing that other clients
     * read.
     */
    OPENING,
    ONLINE,
    /** See {@link Migration.Writers#STOPPED}. */
    OFFLINE
  }

  private static final String STOP_WRITERS =
      "stop the programs that write to it, and run 'colonnade apply --offline' with the new schema;"
          + " its records keep their timestamps and expiry";

  private final RecordStore store;
  private final Engine engine;
  private final Catalog catalog;
  private final Schema current;
  private final Migration.Removal removal;
  private final Mode mode;
  private final List<String> steps = new ArrayList<>();
  private final List<Migration.Refusal> refusals = new ArrayList<>();
  private final Set<QualifiedName> rewritten = new LinkedHashSet<>();

  MigrationPlanner(RecordStore store, Catalog catalog, Migration.Removal removal, Mode mode) {
    this.store = store;
    this.engine = store.context().engine();
    this.catalog = catalog;
    this.current = catalog.schema();
    this.removal = removal;
    this.mode = mode;
  }

  Migration plan(Schema wanted) {
    Schema target =
        removal == Migration.Removal.KEEP
            ? Leftovers.addTo(wanted, catalog, refusals::add)
            : wanted;
    Map<QualifiedName, FamilyMatch> matches = FamilyMatch.of(target, current, catalog.history());
    if (refusals.isEmpty()) {
      removeAllBut(target, matches.values());
    }
    for (Name keyspace : current.keyspaces()) {
      if (keyspace.equals(Schema.MAIN)) {
        target = target.withKeyspace(keyspace);
      } else if (!target.keyspaces().contains(keyspace)) {
        checkMayDrop("keyspace " + keyspace);
        steps.add("drop keyspace " + keyspace);
      }
    }
    for (Name keyspace : target.keyspaces()) {
      if (!current.keyspaces().contains(keyspace) && !keyspace.equals(Schema.MAIN)) {
        steps.add("create keyspace " + keyspace);
      }
    }
    for (FamilySchema family : target.all(FamilySchema.class)) {
      Optional.ofNullable(matches.get(family.name()))
          .ifPresentOrElse(this::compare, () -> create(family));
    }
    if (!target.equals(current)) {
      Set<QualifiedName> kept = catalog.keptIn(target, rewritten, !engine.isShared()).keySet();
      target.definitions().stream()
          .filter(each -> !(each instanceof FamilySchema))
          .forEach(each -> compare(each, kept.contains(each.name())));
    }
    return new Migration(target, steps, rewritten, List.of(), refusals);
  }

  private void removeAllBut(Schema target, Collection<FamilyMatch> matches) {
    Set<QualifiedName> families =
        matches.stream().map(each -> each.change().old().name()).collect(toImmutableSet());
    for (Definition old : current.definitions()) {
      if (old instanceof FamilySchema
          ? !families.contains(old.name())
          : sameIn(target, old).isEmpty()) {
        checkMayDrop(describe(old));
        steps.add("drop " + describe(old));
      }
    }
  }

  private static Optional<Definition> sameIn(Schema schema, Definition definition) {
    return schema.find(definition.name()).filter(definition.getClass()::isInstance);
  }

  private void checkMayDrop(String thing) {
    if (removal != Migration.Removal.DROP) {
      refuse(
          thing + " would be dropped, which needs --allow-drop",
          "to rename a family or a field, write WAS and its old name; to drop it, run 'colonnade"
              + " apply --allow-drop'");
    }
  }

  private void create(Definition wanted) {
    steps.add(Migration.stepThatCreates(wanted));
  }

  private void compare(Definition wanted, boolean keepsTables) {
    Definition old = sameIn(current, wanted).orElse(null);
    if (old == null) {
      create(wanted);
    } else if (wanted instanceof NamedQuery || keepsTables) {
      if (!old.equals(wanted)) {
        steps.add((keepsTables ? "update " : "replace ") + describe(wanted));
      }
    } else {
      steps.add("rebuild " + describe(wanted));
      if (mode == Mode.OPENING && engine.isShared()) {
        refuse(
            describe(wanted) + " would move to a new table, which other clients may read",
            "run 'colonnade apply', which says where they find it");
      }
    }
  }

  private void compare(FamilyMatch match) {
    TableChange change = match.change();
    QualifiedName name = change.wanted().name();
    if (match.clash() != null) {
      refuse(
          match.clash(),
          "if that is done, take out the WAS; if not, first give the one that is in the way another"
              + " name, with ALTER");
      return;
    }
    steps.addAll(FamilySteps.of(change));
    change.dropped().forEach(field -> checkMayDrop("field '" + field.name() + "' of " + name));
    String why = change.whyRewritten().or(() -> whyRewrittenHere(change)).orElse(null);
    if (why == null) {
      return;
    }
    rewritten.add(name);
    steps.add(name + ": rewrite its records, since " + why);
    List<Field> unset =
        change.added().stream()
            .filter(
                each ->
                    !each.isOptional()
                        && (!change.old().format().open()
                            || change.wanted().identityNames().contains(each.name())))
            .toList();
    if (!unset.isEmpty() && hasRecords(change.old())) {
      unset.forEach(field -> refuseUnset(field, change.wanted()));
    } else if (engine.isShared() && mode != Mode.OFFLINE) {
      refuse(name + " cannot be rewritten while others write to it, and " + why, STOP_WRITERS);
    } else if (mode == Mode.OPENING) {
      change
          .changed((a, b) -> !b.type().includes(a.type()))
          .forEach(
              field ->
                  refuse(
                      name + ": field '" + field.name() + "' would be converted to " + field.type(),
                      "opening a store converts no values; run 'colonnade apply'"));
    }
  }

  /** What no engine could leave as it is aside, this one may have reasons of its own. */
  private Optional<String> whyRewrittenHere(TableChange change) {
    if (!change.dropped().isEmpty() && (!engine.isShared() || mode == Mode.OFFLINE)) {
      return Optional.of("the values of '" + change.dropped().get(0).name() + "' are erased");
    } else if (engine.isShared() && change.old().blindWrites() && !change.wanted().blindWrites()) {
      return Optional.of("a late blind write must not reach it");
    }
    return engine
        .plainTables()
        .flatMap(
            tables ->
                change
                    .changed(
                        (a, b) ->
                            !tables.columnTypeOf(a.type()).equals(tables.columnTypeOf(b.type())))
                    .stream()
                    .map(
                        field ->
                            "field '"
                                + field.name()
                                + "' needs a column of type "
                                + tables.columnTypeOf(field.type()))
                    .findFirst());
  }

  private boolean hasRecords(FamilySchema family) {
    Layout layout = catalog.layout(family.name());
    try (RecordReader reader = store.read(List.of(layout))) {
      return reader.scan(layout).hasNext();
    }
  }

  private void refuseUnset(Field field, FamilySchema family) {
    refuse(
        family.name() + ": stored records lack the new field '" + field.name() + "'",
        family.identityNames().contains(field.name())
            ? "first add it to VALUE with a DEFAULT, UPDATE the records that need another value,"
                + " and then move it into the key"
            : "give it a DEFAULT, or declare it NULL");
  }

  private void refuse(String reason, String help) {
    refusals.add(new Migration.Refusal(reason, help));
  }

  private static String describe(Definition definition) {
    return definition.noun() + " " + definition.name();
  }
}
