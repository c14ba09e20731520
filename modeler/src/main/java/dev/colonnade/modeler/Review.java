package dev.colonnade.modeler;

import dev.colonnade.cql.Verdict;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.modeler.measure.Measurements;
import dev.colonnade.modeler.model.Facts;
import dev.colonnade.modeler.model.FanOut;
import dev.colonnade.modeler.model.Model;
import dev.colonnade.modeler.model.Query;
import dev.colonnade.modeler.model.RowEstimate;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check of a model found. In a unit test:
 *
 * <pre>{@code
 * assertEquals(List.of(), Review.of(Model.read(Path.of("schema.cql"))).findings());
 * }</pre>
 *
 * @param subjects the families and views, with their sizes
 * @param servedBy for each query that is served, the family or view that answers it
 * @param findings the errors, then the warnings, without those that a comment waives
 * @param unjudged a note for each statement of CQL on which there is no verdict
 */
public record Review(
    Model model,
    List<Subject> subjects,
    Map<Query, QualifiedName> servedBy,
    List<Finding> findings,
    List<Finding> unjudged) {

  /** Checks a model from its schema and its EXPECTs alone. */
  public static Review of(Model model) {
    return of(model, Map.of());
  }

  /** Checks a model with what {@link Measurements} found on real data. */
  public static Review of(Model model, Map<QualifiedName, Measurement> measured) {
    List<Subject> subjects =
        model.schema().tables().stream()
            .map(layout -> subjectOf(layout, model, measured.get(layout.name())))
            .toList();
    CqlTables tables = new CqlTables(model);
    List<Verdict> verdicts = VerdictRules.verdictsOn(model.parsed());
    QueryRules queries = new QueryRules(model, verdicts, tables);
    Fixes fixes = new Fixes(model.schema(), tables);
    KeyRules keys = new KeyRules(subjects, fixes);
    List<Finding> findings = new ArrayList<>(queries.findings());
    for (Subject subject : subjects) {
      findings.addAll(keys.check(subject));
      findings.addAll(new SizeRules(subject, queries.readsOf(subject.name()), fixes).check());
    }
    model.fanOuts().stream()
        .filter(each -> each.entries() >= FanOut.LARGE)
        .map(Review::findingOf)
        .forEach(findings::add);
    findings.addAll(new Workload(verdicts, tables).check());
    findings.removeIf(new Waivers(model)::cover);
    findings.sort(Comparator.comparing(finding -> !finding.isError()));
    Predicate<Finding> isNote = finding -> finding.code() == Finding.Code.NOT_JUDGED;
    return new Review(
        model,
        subjects,
        queries.servedBy(),
        findings.stream().filter(isNote.negate()).toList(),
        findings.stream().filter(isNote).toList());
  }

  private static Finding findingOf(FanOut large) {
    String source = "'" + large.source().name() + "'";
    return new Finding(
        Finding.Code.FAN_OUT,
        large.view(),
        "a write of "
            + source
            + " changes "
            + large.describe()
            + ", and other writes wait for that",
        Advice.ofHelp(
            "leave the fields of "
                + source
                + " out of the view, and JOIN it in the SELECT that reads the view; or, if they"
                + " hardly ever change, waive this"),
        null);
  }

  private static Subject subjectOf(
      FamilySchema layout, Model model, @Nullable Measurement measured) {
    FamilySchema family = model.schema().familyOf(layout.name());
    Facts facts = model.factsOf(layout.name());
    return new Subject(
        layout,
        family,
        model.schema().find(layout.name()).orElseThrow().sources(),
        model.parsed().cql().tables().get(layout.name()),
        facts,
        RowEstimate.of(layout, family, facts, model.staticsOf(layout.name())),
        measured);
  }

  /** Returns this review without the findings of one kind on one family, view or entity. */
  public Review allowing(Finding.Code code, String family) {
    Predicate<Finding> waived =
        finding ->
            finding.code() == code
                && finding.family() != null
                && Stream.of(finding.family().name(), finding.family())
                    .anyMatch(name -> Name.of(name.toString()).equals(Name.of(family)));
    return new Review(
        model,
        subjects,
        servedBy,
        findings.stream().filter(waived.negate()).toList(),
        unjudged.stream().filter(waived.negate()).toList());
  }
}
