package dev.colonnade.internal.admin;

import com.google.common.collect.Iterables;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.FamilyMatch;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Adds to a wanted schema what a store has besides, for {@link Migration.Removal#KEEP}. */
final class Leftovers {
  private final Catalog catalog;
  private final Consumer<Migration.Refusal> refuse;

  /** By the stored name of each family that is wanted. */
  private final Map<QualifiedName, TableChange> changes = new HashMap<>();

  private Schema target = Schema.empty();

  private Leftovers(Catalog catalog, Consumer<Migration.Refusal> refuse) {
    this.catalog = catalog;
    this.refuse = refuse;
  }

  static Schema addTo(Schema wanted, Catalog catalog, Consumer<Migration.Refusal> refuse) {
    return new Leftovers(catalog, refuse).addTo(wanted);
  }

  private Schema addTo(Schema wanted) {
    Schema stored = catalog.schema();
    Map<QualifiedName, FamilyMatch> matches = FamilyMatch.of(wanted, stored, catalog.history());
    Iterables.concat(wanted.keyspaces(), stored.keyspaces())
        .forEach(each -> target = target.withKeyspace(each));
    for (Definition each : wanted.definitions()) {
      FamilyMatch match = matches.get(each.name());
      target =
          target
              .with(match == null ? each : withOldFields(match.change()))
              .withFormerNames(each.name(), wanted.formerNamesOf(each.name()));
    }
    wanted.all(ViewSchema.class).forEach(view -> checkIsNoRenaming(view, wanted, matches));
    for (Definition old : stored.definitions()) {
      boolean isWanted =
          old instanceof FamilySchema
              ? changes.containsKey(old.name())
              : wanted.find(old.name()).filter(old.getClass()::isInstance).isPresent();
      if (!isWanted) {
        keep(old);
      }
    }
    return target;
  }

  /**
   * Each stays after the field that it follows now. One of the key, or one whose name is taken,
   * cannot stay.
   */
  private FamilySchema withOldFields(TableChange change) {
    checkIsNoRenaming(change);
    FamilySchema wanted = change.wanted();
    Set<Field> lacking = Set.copyOf(change.dropped());
    UnaryOperator<Name> renaming = change.renaming();
    List<Field> fields = new ArrayList<>(wanted.format().fields());
    int next = 0;
    for (Field old : lacking.isEmpty() ? List.<Field>of() : change.old().format().fields()) {
      if (!lacking.contains(old)) {
        next =
            Math.max(
                next,
                1
                    + Iterables.indexOf(
                        fields, each -> each.name().equals(renaming.apply(old.name()))));
      } else if (!wanted.has(old.name())) {
        fields.add(next++, old);
      }
    }
    changes.put(change.old().name(), change);
    return wanted.withFormat(wanted.format().withFields(fields));
  }

  /** If a WAS has been forgotten, keeping both would show every record without its value. */
  private void checkIsNoRenaming(TableChange change) {
    for (Field added : change.added()) {
      change.dropped().stream()
          .filter(old -> old.type().kind() == added.type().kind())
          .findFirst()
          .ifPresent(
              old ->
                  refuse.accept(
                      new Migration.Refusal(
                          change.wanted().name()
                              + " has the new field '"
                              + added.name()
                              + "', and lacks '"
                              + old.name()
                              + "'",
                          "if that is its new name, write WAS "
                              + old.name()
                              + " after its type; if not, declare both")));
    }
  }

  /** A view that leaves a family for a new one would be emptied, if a WAS has been forgotten. */
  private void checkIsNoRenaming(
      ViewSchema view, Schema wanted, Map<QualifiedName, FamilyMatch> matches) {
    Schema stored = catalog.schema();
    Optional<QualifiedName> left =
        stored.find(view.name()).stream()
            .flatMap(old -> old.sources().stream())
            .filter(each -> isFamily(each, stored) && !changes.containsKey(each))
            .filter(each -> !view.sources().contains(each))
            .findFirst();
    Optional<QualifiedName> added =
        view.sources().stream()
            .filter(each -> isFamily(each, wanted) && !matches.containsKey(each))
            .findFirst();
    if (left.isPresent() && added.isPresent()) {
      refuse.accept(
          new Migration.Refusal(
              "view "
                  + view.name()
                  + " would move from "
                  + left.get()
                  + ", which the schema lacks, to the new family "
                  + added.get(),
              "if that is its new name, write WAS "
                  + left.get().name()
                  + " after it; if not, declare both"));
    }
  }

  private static boolean isFamily(QualifiedName name, Schema schema) {
    return schema.find(name).orElse(null) instanceof FamilySchema;
  }

  private void keep(Definition old) {
    Definition followed = old;
    if (old instanceof NamedQuery query && changes.containsKey(query.from())) {
      followed =
          new NamedQuery(query.name(), changes.get(query.from()).wanted().name(), query.text());
    } else if (old instanceof ViewSchema view && changes.containsKey(view.family())) {
      followed = changes.get(view.family()).follow(view);
    }
    String problem =
        old instanceof ViewSchema view && view.computation() != null
            ? view.sources().stream()
                .filter(this::isFoundOtherwise)
                .map(each -> "'" + each.name() + "' changes")
                .findFirst()
                .orElse(null)
            : null;
    try {
      target = problem == null ? target.with(followed) : target;
    } catch (InvalidInputException e) {
      problem = e.problem();
    }
    if (problem != null) {
      refuse.accept(
          new Migration.Refusal(
              old.noun()
                  + " "
                  + old.name()
                  + ", which the schema lacks, would no longer fit: "
                  + problem,
              "declare it in the schema as it is to be; or, to drop it, apply with --allow-drop"));
    }
  }

  /** The plan of a view rests on the names and the order of its sources. */
  private boolean isFoundOtherwise(QualifiedName source) {
    TableChange family = changes.get(source);
    if (family != null) {
      return !family.keepsKeys() || !family.wanted().name().equals(source);
    }
    return catalog.schema().find(source).orElse(null) instanceof ViewSchema old
        && target.find(source).orElse(null) instanceof ViewSchema view
        && !(old.key().equals(view.key())
            && old.columnName().equals(view.columnName())
            && Objects.equals(old.bucket(), view.bucket()));
  }
}
