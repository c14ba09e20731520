package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Joiner;
import dev.colonnade.modeler.bound.Buckets;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, for one kind of record, the family or view that holds it, and the views that sort it.
 */
final class LayoutChooser {

  private final Records records;
  private final FamilySchema flat;
  private final Predicate<QualifiedName> claimName;
  private final KeyChoice keyChoice;

  /**
   * What settles the key of an entity's family, beside its queries.
   *
   * @param writes what its UPDATEs and DELETEs look for, which no view can find for them
   * @param isFree whether it may have other fields than the entity's, and in another order
   * @param inColumnName how many of the last fields of the entity's key are there, if no query says
   */
  record KeyChoice(List<AccessPattern> writes, boolean isFree, int inColumnName) {
    static final KeyChoice NONE = new KeyChoice(List.of(), false, 0);
  }

  /** {@code claimName} takes a name if it is free, and returns whether it was. */
  LayoutChooser(Records records, KeyChoice keyChoice, Predicate<QualifiedName> claimName) {
    this.keyChoice = keyChoice;
    this.records = records;
    this.flat = records.schema();
    this.claimName = claimName;
  }

  /** Returns what to add. If the records are not stored yet, what holds them comes first. */
  List<Addition> choose() {
    List<Addition> unique = records.origin() == Records.Origin.ENTITY ? uniqueViews() : List.of();
    List<AccessPattern> open =
        records.patterns().stream()
            .filter(pattern -> unique.stream().noneMatch(view -> view.patterns().contains(pattern)))
            .toList();
    List<SetCover.Choice> choices = new ArrayList<>(SetCover.of(open, flat, this::isOversized));
    List<Addition> additions = new ArrayList<>();
    switch (records.origin()) {
      case ENTITY -> additions.add(family(choices));
      case COMPUTED -> additions.add(computedView(choices));
      case STORED -> {}
    }
    FamilySchema base = additions.isEmpty() ? flat : additions.get(0).layout();
    additions.addAll(unique);
    choices.forEach(choice -> additions.add(sortedView(choice, base)));
    return additions;
  }

  /** Returns a view for each EXPECT … UNIQUE that the entity's key does not see to. */
  private List<Addition> uniqueViews() {
    List<Addition> views = new ArrayList<>();
    Set<AccessPattern> served = new HashSet<>();
    for (List<Name> fields : records.facts().unique()) {
      if (!fields.containsAll(records.identity())
          && fields.stream()
              .allMatch(field -> flat.has(field) && flat.field(field).type().isOrdered())) {
        Shape shape = new Shape(fields, null, List.of());
        ViewSchema plain = shape.asView(nameFor(shape), flat.name(), null);
        ViewSchema view =
            new ViewSchema(
                plain.name(),
                flat.name(),
                plain.key(),
                null,
                List.of(),
                0,
                null,
                /* unique= */ true,
                null);
        FamilySchema layout = view.schemaOver(flat);
        List<AccessPattern> patterns =
            records.patterns().stream()
                .filter(
                    pattern ->
                        !pattern.ranksOne() && pattern.isSliceOf(layout) && served.add(pattern))
                .toList();
        views.add(new Addition(view, layout, records, patterns, /* isBase= */ false));
      }
    }
    return views;
  }

  /**
   * Takes the family of an entity out of the choices. If it can, it has the entity's key, in the
   * order in which that is declared: so an INSERT needs no list of fields, and any other field can
   * be updated.
   */
  private Addition family(List<SetCover.Choice> choices) {
    List<SetCover.Choice> fitting =
        Stream.concat(
                choices.stream(),
                keyChoice.writes().stream()
                    .map(write -> new SetCover.Choice(write.ownOrder(), List.of())))
            .map(
                choice ->
                    new SetCover.Choice(
                        bounded(choice, null).withKeyAsIn(records.identity()), choice.patterns()))
            .filter(
                choice ->
                    keyChoice.writes().stream()
                        .allMatch(write -> write.isServedBy(choice.shape(), flat)))
            .toList();
    SetCover.Choice base =
        fitting.stream()
            .filter(choice -> choice.shape().identity().equals(records.identity()))
            .min(Comparator.comparing(this::isOversized))
            .or(
                () ->
                    fitting.stream()
                        .filter(this::canBeKey)
                        .max(Comparator.comparingInt(choice -> fieldsOf(choice).size())))
            .orElseGet(this::plain);
    List<Field> values =
        flat.format().fields().stream()
            .filter(field -> !base.shape().identity().contains(field.name()))
            .toList();
    FamilySchema family =
        base.shape()
            .over(flat)
            .named(flat.name())
            .withFormat(flat.format().withFields(values))
            .withTtl(flat.ttl());
    return new Addition(family, family, records, takeWith(base, choices), /* isBase= */ true);
  }

  private SetCover.Choice plain() {
    List<Name> identity = records.identity();
    Shape shape =
        new Shape(identity.subList(0, identity.size() - keyChoice.inColumnName()), null, List.of())
            .thenFields(identity);
    return new SetCover.Choice(bounded(new SetCover.Choice(shape, List.of()), null), List.of());
  }

  private boolean canBeKey(SetCover.Choice choice) {
    return keyChoice.isFree()
        && choice.shape().identity().stream()
            .allMatch(
                field ->
                    flat.has(field)
                        && !flat.field(field).nullable()
                        && flat.field(field).defaultValue() == null);
  }

  private static Set<Name> fieldsOf(SetCover.Choice choice) {
    return choice.patterns().stream()
        .flatMap(pattern -> pattern.fields().stream())
        .collect(toImmutableSet());
  }

  /**
   * Takes the view that has the SELECT out of the choices. It must lack no result that is wanted.
   */
  private Addition computedView(List<SetCover.Choice> choices) {
    SetCover.Choice base =
        choices.stream()
            .filter(choice -> !records.hasGapsIn(choice.shape()))
            .min(
                Comparator.comparing(
                    choice -> choice.patterns().stream().allMatch(LayoutChooser::isLookup)))
            .map(choice -> new SetCover.Choice(bounded(choice, null), choice.patterns()))
            .orElse(new SetCover.Choice(new Shape(records.identity(), null, List.of()), List.of()));
    QualifiedName name = nameFor(base.shape());
    ViewSchema shape = base.shape().asView(name, name, null);
    return new Addition(
        shape, shape.schemaOver(flat), records, takeWith(base, choices), /* isBase= */ true);
  }

  /** Removes the choices that a base makes needless, and returns their patterns. */
  private static List<AccessPattern> takeWith(SetCover.Choice base, List<SetCover.Choice> choices) {
    Predicate<SetCover.Choice> isNeedless =
        choice ->
            choice.patterns().equals(base.patterns())
                || choice.patterns().stream().allMatch(LayoutChooser::isLookup);
    List<AccessPattern> patterns =
        choices.stream().filter(isNeedless).flatMap(choice -> choice.patterns().stream()).toList();
    choices.removeIf(isNeedless);
    return patterns;
  }

  /** Whatever holds records can find one by its identity. */
  private static boolean isLookup(AccessPattern pattern) {
    return pattern.where().identifiesOne()
        && !pattern.ranksOne()
        && pattern.select().limits().perRow() == null;
  }

  private Addition sortedView(SetCover.Choice choice, FamilySchema base) {
    Shape shape =
        choice
            .shape()
            .thenFields(records.identity())
            .thenFields(
                records.origin() == Records.Origin.ENTITY ? base.identityNames() : List.of());
    Set<Name> read = fieldsOf(choice);
    List<Name> others =
        flat.fieldNames().stream().filter(field -> !shape.identity().contains(field)).toList();
    List<Name> copied =
        read.containsAll(others) ? null : others.stream().filter(read::contains).toList();
    ViewSchema view =
        bounded(new SetCover.Choice(shape, choice.patterns()), copied)
            .asView(nameFor(shape), base.name(), copied);
    return new Addition(
        view, view.schemaOver(flat), records, choice.patterns(), /* isBase= */ false);
  }

  private boolean isOversized(SetCover.Choice choice) {
    return estimateOf(bounded(choice, null).over(flat)).isOversized();
  }

  /**
   * Adds the widest time bucket that keeps rows under the advised size, if they need one and can.
   */
  private Shape bounded(SetCover.Choice choice, @Nullable List<Name> copied) {
    Shape shape = choice.shape();
    RowEstimate unbucketed = estimateOf(shape.over(flat, copied));
    if (!unbucketed.isOversized()) {
      return shape;
    }
    for (ViewSchema.Part part : shape.name()) {
      Shape timeFirst = new Shape(shape.key(), null, List.of(part)).then(shape.name());
      Optional<Shape> bucketed =
          Buckets.widestFitting(timeFirst.over(flat, copied), flat, records.facts())
              .map(bucket -> new Shape(shape.key(), bucket, timeFirst.name()))
              .filter(each -> !(estimateOf(each.over(flat, copied)).cells() >= unbucketed.cells()))
              .filter(
                  each ->
                      choice.patterns().stream()
                          .allMatch(pattern -> pattern.isServedBy(each, flat)));
      if (bucketed.isPresent()) {
        return bucketed.get();
      }
    }
    return shape;
  }

  private RowEstimate estimateOf(FamilySchema layout) {
    return RowEstimate.of(layout, flat, records.facts(), Set.of());
  }

  private QualifiedName nameFor(Shape shape) {
    List<Name> own = flat.keyNames();
    List<Name> fresh = shape.key().stream().filter(field -> !own.contains(field)).toList();
    List<Name> telling = fresh.isEmpty() && shape.key().size() < own.size() ? shape.key() : fresh;
    List<Name> by =
        telling.isEmpty() && !shape.name().isEmpty()
            ? List.of(shape.name().get(0).field())
            : telling;
    String stem = flat.name().name() + (by.isEmpty() ? "_all" : "_by_" + Joiner.on('_').join(by));
    return QualifiedName.firstFree(flat.name().keyspace(), stem, claimName);
  }
}
