package dev.colonnade.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.colonnade.internal.catalog.Catalog;
import dev.colonnade.internal.catalog.FamilyMatch;
import dev.colonnade.internal.codec.TableChange;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.NamedQuery;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What {@code Store.open} applies of a program's schema. It loses nothing, and does not undo a
 * newer program: what the store has moved on from stays as the store has it.
 */
final class Opening {
  private final Catalog catalog;
  private final Schema declared;
  private final Map<QualifiedName, FamilyMatch> matches;

  /** The families and views that are not applied. */
  private final Set<QualifiedName> left = new HashSet<>();

  private Schema wanted = Schema.empty();

  private Opening(Schema declared, Catalog catalog) {
    this.catalog = catalog;
    this.declared = declared;
    this.matches = FamilyMatch.of(declared, catalog.schema(), catalog.history());
  }

  /** Where the store {@code isShared}, a view that other programs may read is not made anew. */
  static Schema toApply(Schema declared, Catalog catalog, boolean isShared) {
    Opening opening = new Opening(declared, catalog);
    declared.keyspaces().forEach(each -> opening.wanted = opening.wanted.withKeyspace(each));
    declared.all(FamilySchema.class).forEach(opening::add);
    Set<QualifiedName> kept = catalog.keptIn(declared, Set.of(), !isShared).keySet();
    for (Definition each : declared.definitions()) {
      if (!(each instanceof FamilySchema)) {
        opening.add(each, !isShared || kept.contains(each.name()));
      }
    }
    return opening.wanted;
  }

  private void add(FamilySchema family) {
    FamilyMatch match = matches.get(family.name());
    FamilySchema widest = match == null ? family : widest(match.change());
    if (catalog.history().hasRetired(family) || (match != null && isBehind(match, widest))) {
      left.add(family.name());
      wanted = match == null ? wanted : wanted.tryWith(match.change().old()).orElse(wanted);
    } else {
      wanted =
          wanted.with(widest).withFormerNames(family.name(), declared.formerNamesOf(family.name()));
    }
  }

  /** If a newer program made the store, it has no history. But an older one only lacks things. */
  private static boolean isBehind(FamilyMatch match, FamilySchema widest) {
    TableChange change = match.change();
    boolean bringsNothing =
        change.added().isEmpty()
            && change.keepsKeys()
            && change.old().name().equals(widest.name())
            && change
                .changed((a, b) -> !a.name().equals(b.name()) || !a.type().includes(b.type()))
                .isEmpty();
    return match.isOutdated()
        || (bringsNothing && !(change.dropped().isEmpty() && widest.equals(change.wanted())));
  }

  /** Returns the wanted family, but admitting all that the stored one does, and for as long. */
  private static FamilySchema widest(TableChange change) {
    FamilySchema old = change.old();
    FamilySchema own = change.wanted();
    List<Field> values =
        own.format().fields().stream()
            .map(field -> change.sourceOf(field).map(source -> widest(source, field)).orElse(field))
            .toList();
    return own.withFormat(own.format().withFields(values))
        .withTtl(old.ttl() == 0 || own.ttl() == 0 ? 0 : Math.max(old.ttl(), own.ttl()))
        .withBlindWrites(old.blindWrites() || own.blindWrites());
  }

  private static Field widest(Field stored, Field own) {
    boolean isNarrower = stored.type().includes(own.type()) && !own.type().includes(stored.type());
    return new Field(
        own.name(),
        isNarrower ? stored.type() : own.type(),
        stored.nullable() || own.nullable(),
        own.defaultValue());
  }

  private void add(Definition own, boolean mayReplace) {
    Definition stored =
        catalog.schema().find(own.name()).filter(own.getClass()::isInstance).orElse(null);
    boolean isNews =
        !catalog.history().hasRetired(own)
            && (stored == null
                || own instanceof NamedQuery
                || (mayReplace && Collections.disjoint(own.sources(), left)));
    Optional<Schema> more = isNews ? wanted.tryWith(own) : Optional.empty();
    if (more.isEmpty()) {
      left.add(own.name());
      // If the stored one does not fit as it is, it follows its family as a leftover.
      boolean fits =
          stored != null
              && stored.sources().stream()
                  .map(matches::get)
                  .allMatch(
                      each ->
                          each == null
                              || left.contains(each.change().wanted().name())
                              || each.change()
                                  .changed((a, b) -> !a.name().equals(b.name()))
                                  .isEmpty());
      more = fits ? wanted.tryWith(requireNonNull(stored)) : more;
    }
    wanted = more.orElse(wanted);
  }
}
