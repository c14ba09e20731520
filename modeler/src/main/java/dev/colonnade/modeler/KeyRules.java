package dev.colonnade.modeler;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.colonnade.comparators.Comparators;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.errors.Wording;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.modeler.model.Facts;
import dev.colonnade.modeler.model.RowEstimate;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Whether a key keeps every record, and sorts them as it seems to. */
final class KeyRules {
  private static final int FEWEST_SHARED_FIELDS = 3;

  /** A family, with its fields as sets, because each is compared with many others. */
  private record Outline(FamilySchema family, Set<Name> fields, Set<Name> identity) {}

  private final Fixes fixes;
  private final Map<QualifiedName, Outline> outlines = new HashMap<>();

  /** One family for each identity and set of fields, under the last field of that identity. */
  private final SetMultimap<Name, Outline> byLastField = LinkedHashMultimap.create();

  KeyRules(List<Subject> subjects, Fixes fixes) {
    this.fixes = fixes;
    Set<List<Object>> shapes = new HashSet<>();
    for (Subject subject : subjects) {
      Outline outline =
          new Outline(
              subject.layout(),
              Set.copyOf(subject.layout().fieldNames()),
              Set.copyOf(subject.identity()));
      outlines.put(subject.name(), outline);
      if (!subject.isView()
          && !subject.identity().isEmpty()
          && shapes.add(List.of(subject.name().keyspace(), outline.fields(), outline.identity()))) {
        byLastField.put(Iterables.getLast(subject.identity()), outline);
      }
    }
  }

  List<Finding> check(Subject subject) {
    List<Finding> findings = new ArrayList<>();
    if (!subject.isView()) {
      collisions(subject)
          .or(() -> noUniqueSet(subject))
          .or(() -> tooFewKeys(subject))
          .or(() -> suspicion(subject))
          .ifPresent(findings::add);
    }
    for (KeyField field : subject.layout().columnName()) {
      boolean measured = subject.measured() != null && subject.measured().records() > 0;
      if (!subject.name().equals(subject.family().name())
          && subject.family().columnName().stream()
              .anyMatch(own -> own.name().equals(field.name()))) {
        continue; // The family has the finding.
      }
      if (measured
          ? requireNonNull(subject.measured()).misordered().containsKey(field.name())
          : field.type().isPlainText() && FieldNames.isQuantity(field.name(), field.type())) {
        findings.add(misordered(subject, field.name(), measured));
      }
    }
    return findings;
  }

  private Finding misordered(Subject subject, Name field, boolean measured) {
    boolean holdsTimes =
        measured && requireNonNull(subject.measured()).misordered().get(field) == Kind.INSTANT;
    String why =
        holdsTimes
            ? "' holds times of varying length or zone, which as text do not sort in the order of"
                + " time"
            : (measured ? "' holds only numbers" : "' sounds like a number")
                + " but is sorted as text, so 10 comes before 2";
    return new Finding(
        Finding.Code.NUMBERS_AS_TEXT,
        subject.name(),
        "'" + field + why,
        fixes.retyped(
            subject.family(), field, FieldType.named(holdsTimes ? "timestamp" : "decimal")));
  }

  private Optional<Finding> collisions(Subject subject) {
    return Optional.ofNullable(subject.measured())
        .map(Measurement::loss)
        .map(
            loss ->
                new Finding(
                    Finding.Code.LOST_RECORDS,
                    subject.name(),
                    Wording.number(loss.lost())
                        + " of "
                        + Wording.count(loss.total(), "record")
                        + " would be lost: "
                        + loss.example()
                        + (loss.remedies().isEmpty()
                            ? ". No one field of the family tells them all apart"
                            : ". Adding '" + loss.remedies().get(0) + "' makes the key unique"),
                    loss.remedies().isEmpty()
                        ? fixes.withNewId(subject.family())
                        : fixes.identifiedBy(subject.family(), loss.remedies().subList(0, 1))));
  }

  private Optional<Finding> noUniqueSet(Subject subject) {
    List<List<Name>> unique = subject.facts().unique();
    List<List<Name>> lacking =
        unique.stream()
            .map(set -> set.stream().filter(field -> !subject.identity().contains(field)).toList())
            .toList();
    return lacking.stream()
        .min(Comparator.comparingInt(List::size))
        .filter(fewest -> !fewest.isEmpty())
        .map(
            fewest ->
                new Finding(
                    Finding.Code.LOST_RECORDS,
                    subject.name(),
                    "the key "
                        + parenthesized(subject.identity())
                        + " lacks "
                        + Wording.list(fewest)
                        + ", which EXPECT says a record needs to be unique, so records overwrite"
                        + " each other",
                    fixWith(subject.family(), fewest)));
  }

  private Optional<Finding> tooFewKeys(Subject subject) {
    Amount stated = subject.facts().records();
    double records = RowEstimate.totalRecords(subject.family(), subject.facts());
    double keys = RowEstimate.totalKeys(subject.family(), subject.facts());
    // An unknown count is NaN, which is less than nothing.
    return stated == null || !(keys < records)
        ? Optional.empty()
        : Optional.of(
            new Finding(
                Finding.Code.LOST_RECORDS,
                subject.name(),
                "the key "
                    + parenthesized(subject.identity())
                    + " has at most "
                    + Wording.count(Math.round(keys), "value")
                    + " for "
                    + Wording.count(Math.round(records), "record")
                    + (stated.per() == null ? "" : " over time")
                    + ", so records overwrite each other",
                fixWithLikelyId(subject.family())));
  }

  private Optional<Finding> suspicion(Subject subject) {
    FamilySchema family = subject.family();
    boolean surelyUnique =
        family.identity().stream().anyMatch(field -> field.type().sortsAs(Comparators.TIME_UUID));
    if (!subject.facts().equals(Facts.NONE)
        || surelyUnique
        || (subject.cql() != null && subject.cql().counts())
        || family.identity().isEmpty()) {
      return Optional.empty();
    }
    return omission(family).or(() -> halfOfPair(family)).or(() -> weakEnding(family));
  }

  private Optional<Finding> omission(FamilySchema family) {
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
        .filter(sibling -> !identifiesAlone(family) && weakEnding(sibling.family()).isEmpty())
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
                  fixWith(family, omitted));
            });
  }

  /** In {@code grades}, a grade is of a student and a course, and the key has only the student. */
  private Optional<Finding> halfOfPair(FamilySchema family) {
    Name name = family.name().name();
    List<Field> values = family.format().fields();
    if (family.identity().size() > 1
        || identifiesAlone(family)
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
                    fixWith(family, List.of(other.name()))));
  }

  /** Returns the other family whose own id a field is. */
  private Optional<Outline> ownerOf(Name field, FamilySchema user) {
    return byLastField.get(field).stream()
        .filter(
            each ->
                each.identity().size() == 1
                    && !each.family().name().equals(user.name())
                    && each.family().name().keyspace().equals(user.name().keyspace())
                    && identifiesAlone(each.family()))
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

  private static boolean identifiesAlone(FamilySchema family) {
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

  private Optional<Finding> weakEnding(FamilySchema family) {
    if (family.columnName().isEmpty() || identifiesAlone(family)) {
      return Optional.empty();
    }
    KeyField last = Iterables.getLast(family.columnName());
    Kind kind = last.type().kind();
    boolean isTime = (kind == Kind.INSTANT || kind == Kind.DATETIME) && !isSeries(family);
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
            fixWithLikelyId(family)));
  }

  private Finding suspect(FamilySchema family, String why, String fix) {
    return new Finding(
        Finding.Code.SUSPECT_KEY,
        family.name(),
        why,
        fix + "\n-- Or, if the key is right, say so:\n" + fixes.vouchingForKey(family));
  }

  private String fixWithLikelyId(FamilySchema family) {
    return family.format().fields().stream()
        .filter(
            field ->
                field.type().isOrdered()
                    && FieldNames.isId(new KeyField(field.name(), field.type(), Direction.ASC)))
        .findFirst()
        .map(field -> fixWith(family, List.of(field.name())))
        .orElseGet(() -> fixes.withNewId(family));
  }

  private String fixWith(FamilySchema family, List<Name> more) {
    return more.stream().allMatch(field -> family.field(field).type().isOrdered())
        ? fixes.identifiedBy(family, more)
        : fixes.withNewId(family);
  }

  private static String parenthesized(List<?> items) {
    return "(" + Wording.list(items) + ")";
  }
}
