package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import dev.colonnade.modeler.model.Buckets;
import dev.colonnade.modeler.model.RowEstimate;
import dev.colonnade.schema.Definition;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Settles, for one kind of record, the family that holds it and the views of that family. */
final class Layouts {
  /**
   * A family or view that the design adds.
   *
   * @param estimate the size of its rows
   */
  record Addition(
      Definition definition, FamilySchema layout, List<Need> needs, RowEstimate estimate) {}

  private final Records records;
  private final FamilySchema flat;
  private final Predicate<QualifiedName> claimName;

  /** {@code claimName} takes a name if it is free, and returns whether it was. */
  Layouts(Records records, Predicate<QualifiedName> claimName) {
    this.records = records;
    this.flat = records.schema();
    this.claimName = claimName;
  }

  /** Returns what to add; for an entity, its family comes first. */
  List<Addition> settle() {
    List<Cover.Choice> choices =
        new ArrayList<>(Cover.of(records.needs(), flat, this::isOversized));
    List<Addition> additions = new ArrayList<>();
    FamilySchema family = flat;
    if (records.isEntity()) {
      Cover.Choice base = baseAmong(choices);
      choices.remove(base);
      FamilySchema layout = bounded(base, null).over(flat);
      List<Field> withDefaults =
          Lists.transform(layout.format().fields(), field -> flat.field(field.name()));
      family = layout.named(nameFor(base.shape())).withFormat(TupleFormat.of(withDefaults));
      additions.add(new Addition(family, family, base.needs(), estimateOf(family)));
    }
    List<Name> identity = family.identityNames();
    for (Cover.Choice choice : choices) {
      Shape shape = choice.shape().thenFields(identity);
      Set<Name> read =
          choice.needs().stream()
              .flatMap(need -> need.bound().fields().stream())
              .collect(toImmutableSet());
      List<Name> others =
          family.fieldNames().stream().filter(field -> !shape.identity().contains(field)).toList();
      List<Name> copied =
          read.containsAll(others) ? null : others.stream().filter(read::contains).toList();
      ViewSchema view =
          bounded(new Cover.Choice(shape, choice.needs()), copied)
              .asView(nameFor(shape), family.name(), copied);
      FamilySchema layout = view.schemaOver(family);
      additions.add(new Addition(view, layout, choice.needs(), estimateOf(layout)));
    }
    return additions;
  }

  /**
   * The family must hold every record, so no nullable field can be in its key. It is best if that
   * key is the entity's own, so that a change of any other field is an UPDATE.
   */
  private Cover.Choice baseAmong(List<Cover.Choice> choices) {
    boolean needsOwnKey = records.needs().stream().anyMatch(Need::ranksOne);
    return choices.stream()
        .filter(
            choice ->
                !records.hasNullsIn(choice.shape())
                    && (!needsOwnKey
                        || choice.shape().identity().size() == records.identity().size()))
        .min(
            Comparator.comparing(this::isOversized)
                .thenComparing(choice -> isOversized(choice) && choice.shape().key().isEmpty())
                .thenComparing(choice -> choice.shape().identity().size()))
        .orElse(new Cover.Choice(new Shape(records.identity(), null, List.of()), List.of()));
  }

  private boolean isOversized(Cover.Choice choice) {
    return estimateOf(bounded(choice, null).over(flat)).isOversized();
  }

  /**
   * Adds the widest time bucket that keeps rows under the advised size, if they need one and can.
   */
  private Shape bounded(Cover.Choice choice, @Nullable List<Name> copied) {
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
                  each -> choice.needs().stream().allMatch(need -> need.isServedBy(each, flat)));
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
    List<Name> telling = shape.key().stream().filter(field -> !own.contains(field)).toList();
    List<Name> by =
        telling.isEmpty() && !shape.name().isEmpty()
            ? List.of(shape.name().get(0).field())
            : telling;
    String stem = flat.name().name() + "_by_" + (by.isEmpty() ? "key" : Joiner.on('_').join(by));
    return QualifiedName.firstFree(flat.name().keyspace(), stem, claimName);
  }
}
