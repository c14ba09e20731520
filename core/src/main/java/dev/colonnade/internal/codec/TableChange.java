package dev.colonnade.internal.codec;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.ViewSchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Two layouts for the same records, and which field of one is which of the other.
 *
 * @param sources for each named field of {@code wanted} that is not new, its name in {@code old}
 * @param fills the value that stored records have in each new field, unless that is null
 */
public record TableChange(
    FamilySchema old, FamilySchema wanted, Map<Name, Name> sources, Map<Name, Object> fills) {

  /** For a family. Its stored records have the default of a new field that is required. */
  public TableChange(FamilySchema old, FamilySchema wanted, Map<Name, Name> sources) {
    this(
        old,
        wanted,
        sources,
        wanted.format().fields().stream()
            .filter(
                each ->
                    !sources.containsKey(each.name())
                        && !each.nullable()
                        && each.defaultValue() != null)
            .collect(toImmutableMap(Field::name, each -> requireNonNull(each.defaultValue()))));
  }

  /** Returns the change that leaves a layout as it is. */
  public static TableChange none(FamilySchema layout) {
    return new TableChange(
        layout, layout, Maps.toMap(Lists.transform(namedIn(layout), Field::name), name -> name));
  }

  /** Returns the fields of a layout, but for the array of unnamed ones. */
  public static List<Field> namedIn(FamilySchema layout) {
    return layout.fields().subList(0, layout.identity().size() + layout.format().fields().size());
  }

  /** Returns the same change for a sorted copy of the records. */
  public TableChange of(FamilySchema oldCopy, FamilySchema wantedCopy) {
    return new TableChange(
        oldCopy, wantedCopy, ImmutableMap.copyOf(Maps.filterKeys(sources, wantedCopy::has)), fills);
  }

  /** Returns the field of {@link #old} that one of {@link #wanted} was. */
  public Optional<Field> sourceOf(Field field) {
    return Optional.ofNullable(sources.get(field.name())).map(old::field);
  }

  /** Returns what gives each field of {@link #old} its new name. A dropped one keeps its own. */
  public UnaryOperator<Name> renaming() {
    Map<Name, Name> targets = ImmutableBiMap.copyOf(sources).inverse();
    return field -> targets.getOrDefault(field, field);
  }

  /** Returns a view that sorts the old records as one of the new. */
  public ViewSchema follow(ViewSchema view) {
    return view.withFieldNames(renaming()).of(view.name(), wanted.name());
  }

  /** Returns the new fields. */
  public List<Field> added() {
    return namedIn(wanted).stream().filter(each -> !sources.containsKey(each.name())).toList();
  }

  /** Returns the fields that go. */
  public List<Field> dropped() {
    Set<Name> kept = Set.copyOf(sources.values());
    return namedIn(old).stream().filter(each -> !kept.contains(each.name())).toList();
  }

  /**
   * Returns the fields of {@link #wanted} that are not new, and meet a test of what they were and
   * are.
   */
  public List<Field> changed(BiPredicate<Field, Field> test) {
    return namedIn(wanted).stream()
        .filter(each -> sourceOf(each).filter(source -> test.test(source, each)).isPresent())
        .toList();
  }

  /** Returns whether it changes nothing. */
  public boolean isNone() {
    return old.equals(wanted)
        && dropped().isEmpty()
        && changed((a, b) -> !a.name().equals(b.name())).isEmpty();
  }

  /** Returns whether every record has the same bytes in its key, and is in the same row. */
  public boolean keepsKeys() {
    Bucket bucket = wanted.bucket();
    Name bucketed = bucket == null ? null : sources.get(bucket.field());
    return (bucket == null
            ? old.bucket() == null
            : bucketed != null && new Bucket(bucket.unit(), bucketed).equals(old.bucket()))
        && sortsAlike(old.key(), wanted.key())
        && sortsAlike(old.columnName(), wanted.columnName());
  }

  private boolean sortsAlike(List<KeyField> before, List<KeyField> after) {
    return before.size() == after.size()
        && Streams.zip(
                before.stream(),
                after.stream(),
                (a, b) ->
                    a.name().equals(sources.get(b.name()))
                        && a.direction() == b.direction()
                        && b.type().sortsAs(a.type().order().comparator()))
            .allMatch(alike -> alike);
  }

  /** Returns why the stored records cannot stay as they are, unread; or nothing, if they can. */
  public Optional<String> whyRewritten() {
    TupleFormat before = old.format();
    TupleFormat after = wanted.format();
    return Streams.concat(
            Stream.of("its primary key changes").filter(unused -> !keepsKeys()),
            changed((a, b) -> !readsAs(a.type(), b.type())).stream()
                .map(each -> "field '" + each.name() + "' is converted to " + each.type()),
            changed((a, b) -> a.nullable() && !b.nullable()).stream()
                .map(each -> "field '" + each.name() + "' becomes required"),
            added().stream()
                .filter(each -> before.open() || !each.isOptional())
                .map(each -> "field '" + each.name() + "' needs a value from each record"),
            Stream.of("the number of its fields is limited")
                .filter(
                    unused ->
                        (before.open() && !after.open())
                            || (after.fieldCount() != 0
                                && (after.fieldCount() != before.fieldCount()
                                    || after.fields().size() != before.fields().size()
                                    || !added().isEmpty()))))
        .findFirst();
  }

  /** A double may round an integer. */
  private static boolean readsAs(FieldType stored, FieldType type) {
    return type.includes(stored) && !(stored.kind() == Kind.INTEGER && type.kind() == Kind.DOUBLE);
  }
}
