package dev.colonnade.modeler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.colonnade.ddl.tree.Amount;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Whether a key keeps every record, and sorts them as it seems to. */
final class KeyRules {
  private static final String AS_TEXT = " but is sorted as text, so 10 comes before 2";

  private final Fixes fixes;
  private final SuspectKeyRule suspectKeys;

  KeyRules(List<Subject> subjects, Fixes fixes) {
    this.fixes = fixes;
    this.suspectKeys = new SuspectKeyRule(subjects, fixes);
  }

  List<Finding> check(Subject subject) {
    List<Finding> findings = new ArrayList<>();
    if (!subject.isView()) {
      collisions(subject)
          .or(() -> noUniqueSet(subject))
          .or(() -> tooFewKeys(subject))
          .or(() -> suspectKeys.check(subject))
          .ifPresent(findings::add);
    }
    for (KeyField field : subject.layout().columnName()) {
      boolean measured = subject.measured() != null && subject.measured().records() > 0;
      if (!subject.name().equals(subject.family().name())
          && subject.family().columnName().stream()
              .anyMatch(own -> own.name().equals(field.name()))) {
        continue; // The family has the finding.
      }
      if (measured) {
        Optional.ofNullable(requireNonNull(subject.measured()).misordered().get(field.name()))
            .ifPresent(found -> findings.add(misordered(subject, field.name(), found)));
      } else if (field.type().isPlainText() && FieldNames.isQuantity(field.name(), field.type())) {
        findings.add(mistyped(subject, field.name(), "sounds like a number" + AS_TEXT, "decimal"));
      }
    }
    return findings;
  }

  private Finding misordered(Subject subject, Name field, Measurement.Misorder found) {
    return switch (found.content()) {
      case NUMBERS -> mistyped(subject, field, "holds only numbers" + AS_TEXT, "decimal");
      case TIMES ->
          mistyped(
              subject,
              field,
              "holds times of varying length or zone, which as text do not sort in the order of"
                  + " time",
              "timestamp");
      case NUMBERED_PARTS ->
          new Finding(
              Finding.Code.NUMBERS_AS_TEXT,
              subject.name(),
              "'"
                  + field
                  + "' holds numbers of varying length, as in "
                  + found.examples().stream()
                      .map(each -> "'" + Wording.excerpt(each) + "'")
                      .collect(joining(" and "))
                  + ","
                  + AS_TEXT,
              Advice.ofHelp(
                  "give each part a field of its own, with a numeric type for the number; or pad"
                      + " the numbers with zeros to one length"),
              null);
    };
  }

  private Finding mistyped(Subject subject, Name field, String why, String rightType) {
    return new Finding(
        Finding.Code.NUMBERS_AS_TEXT,
        subject.name(),
        "'" + field + "' " + why,
        fixes.retyped(subject.family(), field, FieldType.named(rightType)));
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
                        + (loss.distinguishing().isEmpty()
                            ? ". No one field of the family tells them all apart"
                            : ". Adding '"
                                + loss.distinguishing().get(0)
                                + "' makes the key unique"),
                    loss.distinguishing().isEmpty()
                        ? fixes.withNewId(subject.family())
                        : fixes.identifiedBy(
                            subject.family(), loss.distinguishing().subList(0, 1))));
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
                    fixes.withKeyFields(subject.family(), fewest)));
  }

  private Optional<Finding> tooFewKeys(Subject subject) {
    Amount stated = subject.facts().records();
    double records = RowEstimate.totalRecords(subject.family(), subject.facts());
    double keys = RowEstimate.totalKeys(subject.family(), subject.facts());
    // An unknown count is NaN, for which every comparison is false.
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
                fixes.withLikelyId(subject.family())));
  }

  private static String parenthesized(List<?> items) {
    return "(" + Wording.list(items) + ")";
  }
}
