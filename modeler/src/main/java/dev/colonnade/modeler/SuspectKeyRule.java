package dev.colonnade.modeler;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Guesses from names and from sibling families, where no EXPECT tells, that a key loses records.
 */
final class SuspectKeyRule {
  private static final int FEWEST_SHARED_FIELDS = 3;

  /** A family, with its fields as sets, because each is compared with many others. */
  private record Outline(FamilySchema family, Set<Name> fields, Set<Name> identity) {}

  private final Fixes fixes;
  private final Set<QualifiedName> measured = new HashSet<>();
  private final Map<QualifiedName, Outline> outlines = new HashMap<>();

  /** One family for each identity and set of fields, under the last field of that identity. */
  private final SetMultimap<Name, Outline> byLastField = LinkedHashMultimap.create();

  SuspectKeyRule(List<Subject> subjects, Fixes fixes) {
    this.fixes = fixes;
    Set<List<Object>> shapes = new HashSet<>();
    for (Subject subject : subjects) {
      Outline outline =
          new Outline(
              subject.layout(),
              Set.copyOf(subject.layout().fieldNames()),
              Set.copyOf(subject.identity()));
      if (subject.measured() != null) {
        measured.add(subject.name());
      }
      outlines.put(subject.name(), outline);
      if (!subject.isView()
          && !subject.identity().isEmpty()
          && shapes.add(List.of(subject.name().keyspace(), outline.fields(), outline.identity()))) {
        byLastField.put(Iterables.getLast(subject.identity()), outline);
      }
    }
  }

  Optional<Finding> check(Subject subject) {
    FamilySchema family = subject.family();
    boolean surelyUnique =
        family.identity().stream().anyMatch(field -> field.type().sortsAs(Comparators.TIME_UUID));
    if (!subject.facts().equals(Facts.NONE)
        || surelyUnique
        || (subject.cql() != null && subject.cql().hasCounters())
        || family.identity().isEmpty()) {
      return Optional.empty();
    }
    return lacksFieldOfSibling(family)
        .or(() -> hasOneOfTwoIds(family))
        .or(() -> endsInRepeatableValue(family));
  }

  private Optional<Finding> lacksFieldOfSibling(FamilySchema family) {
    Outline own = requireNonNull(outlines.get(family.name()));
    KeyField last = Iterables.getLast(family.identity());
    if (family.columnName().isEmpty()
        && family.key().size() == 1
        && (FieldNames.isUniqueByNature(last) || !isLookup(family))
        && !namesAnother(last, family)) {
      return Optional.empty();
    }
    return family.format().fields().stream()
        .flatMap(field -> byLastField.get(field.name()).stream())
        .filter(
            sibling ->
                sibling.family().name().keyspace().equals(family.name().keyspace())
                    && areAlike(own, sibling))
        .filter(
            sibling ->
                !(FieldNames.isId(last)
                    && sibling.identity().contains(last.name())
                    && sibling.family().key().stream().noneMatch(last::equals)))
        .filter(sibling -> !hasOwnId(family) && endsInRepeatableValue(sibling.family()).isEmpty())
        .findFirst()
        .map(
            sibling -> {
              List<Name> omitted =
                  sibling.family().identityNames().stream()
                      .filter(field -> !own.identity().contains(field))
                      .toList();
              return suspect(
                  family,
                  "'"
                      + sibling.family().name().name()
                      + "' has the same fields and needs "
                      + Wording.list(omitted)
                      + " to tell its records apart; this key does not have that",
                  fixes.withKeyFields(family, omitted));
            });
  }

  /** In {@code grades}, a grade is of a student and a course, and the key has only the student. */
  private Optional<Finding> hasOneOfTwoIds(FamilySchema family) {
    Name name = family.name().name();
    List<Field> values = family.format().fields();
    if (family.identity().size() > 1
        || hasOwnId(family)
        || ownerOf(family.identityNames().get(0), family).isEmpty()
        || values.stream()
            .noneMatch(
                field ->
                    FieldNames.isQuantity(field.name(), field.type())
                        || FieldNames.isPluralOf(name, field.name().toString()))) {
      return Optional.empty();
    }
    return values.stream()
        .filter(field -> ownerOf(field.name(), family).isPresent())
        .findFirst()
        .map(
            other ->
                suspect(
                    family,
                    "the key is only '"
                        + family.identityNames().get(0)
                        + "', so a record for a second '"
                        + other.name()
                        + "' overwrites the first",
                    fixes.withKeyFields(family, List.of(other.name()))));
  }

  /** Returns the other family whose own id a field is. */
  private Optional<Outline> ownerOf(Name field, FamilySchema user) {
    return byLastField.get(field).stream()
        .filter(
            each ->
                each.identity().size() == 1
                    && !each.family().name().equals(user.name())
                    && each.family().name().keyspace().equals(user.name().keyspace())
                    && hasOwnId(each.family()))
        .findFirst();
  }

  /** {@code guest_id} as the whole key of {@code reservations_by_guest} is no reservation's own. */
  private static boolean namesAnother(KeyField field, FamilySchema family) {
    return FieldNames.isId(field)
        && !FieldNames.isIdOf(field, family.name().name())
        && Ascii.toLowerCase(family.name().name().toString()).contains("s_by_");
  }

  /** Returns whether the family is named as a second way to find records that live elsewhere. */
  private static boolean isLookup(FamilySchema family) {
    return Ascii.toLowerCase(family.name().name().toString()).contains("_by_");
  }

  private static boolean hasOwnId(FamilySchema family) {
    return family.identity().stream()
        .anyMatch(field -> FieldNames.isIdOf(field, family.name().name()));
  }

  private static boolean areAlike(Outline own, Outline sibling) {
    Set<Name> alike =
        Sets.filter(
            Sets.intersection(own.fields(), sibling.fields()),
            field ->
                own.family().field(field).type().kind()
                    == sibling.family().field(field).type().kind());
    int shared = alike.size();
    return alike.containsAll(sibling.identity())
        && shared >= FEWEST_SHARED_FIELDS
        && 4 * shared >= 3 * Math.max(own.fields().size(), sibling.fields().size());
  }

  /**
   * Returns whether a row is meant to have one record an instant: it has a time bucket, or holds
   * only readings, or is the history of what the family is named for.
   */
  private static boolean isSeries(FamilySchema family) {
    List<Field> values = family.format().fields();
    return family.bucket() != null
        || family.keyNames().stream()
            .anyMatch(
                field ->
                    FieldNames.isBucket(field)
                        || (!isLookup(family)
                            && family.name().name().folded().endsWith("_" + field.folded())))
        || (!values.isEmpty()
            && values.stream()
                .allMatch(
                    field ->
                        field.type().kind() == Kind.DOUBLE || field.type().kind() == Kind.FLOAT));
  }

  private Optional<Finding> endsInRepeatableValue(FamilySchema family) {
    if (family.columnName().isEmpty() || hasOwnId(family)) {
      return Optional.empty();
    }
    KeyField last = Iterables.getLast(family.columnName());
    boolean isTime = isInstant(last, family) && !isSeries(family);
    boolean afterAnId = family.columnName().stream().anyMatch(FieldNames::isId);
    if (!isTime && (!FieldNames.isQuantity(last.name(), last.type()) || afterAnId)) {
      return Optional.empty();
    }
    return Optional.of(
        suspect(
            family,
            "the key ends in '"
                + last.name()
                + "', so two records of a row "
                + (isTime ? "at the same instant" : "with the same " + last.name())
                + " overwrite each other",
            fixes.withLikelyId(family)));
  }

  /** An instant is often kept as a count of milliseconds, or as a text. */
  private boolean isInstant(KeyField field, FamilySchema family) {
    Kind kind = field.type().kind();
    // Nothing bounds the precision of a text, so data in which none collide speak for it.
    boolean mayRepeat =
        kind.isNumeric() || (kind == Kind.TEXT && !measured.contains(family.name()));
    return kind == Kind.INSTANT
        || kind == Kind.DATETIME
        || (mayRepeat && FieldNames.isInstant(field.name()));
  }

  private Finding suspect(FamilySchema family, String why, String fix) {
    return new Finding(
        Finding.Code.SUSPECT_KEY,
        family.name(),
        why,
        fix + "\n-- Or, if the key is right, say so:\n" + fixes.vouchingForKey(family));
  }
}
