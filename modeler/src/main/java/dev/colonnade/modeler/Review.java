package dev.colonnade.modeler;

import dev.colonnade.cql.Verdict;
import dev.colonnade.modeler.analysis.Analysis;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.FanOut;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.modeler.model.Model;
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
 */
public final class Review {
  private final Model model;
  private final Analysis analysis;

  /** The errors, the warnings and the notes, in that order. */
  private final List<Finding> all;

  private Review(Model model, Analysis analysis, List<Finding> all) {
    this.model = model;
    this.analysis = analysis;
    this.all = all;
  }

  /** Checks a model from its schema and its EXPECTs alone. */
  public static Review of(Model model) {
    return of(model, Map.of());
  }

  /**
   * Checks a model with what was measured on real data, for the command line.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"})
  public static Review of(Model given, Map<QualifiedName, Measurement> measured) {
    BoundModel model = given.bound();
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
    findings.sort(Comparator.comparing(finding -> finding.code().severity()));
    return new Review(given, new Analysis(model, subjects, queries.servedBy()), findings);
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
            large.isByReference()
                ? "leave the fields of "
                    + source
                    + " out of the view, and JOIN it in the SELECT that reads the view; or, if they"
                    + " hardly ever change, waive this"
                : "JOIN in the SELECT that reads, and not in a view; or, if "
                    + source
                    + " is seldom written, waive this"),
        null);
  }

  private static Subject subjectOf(
      FamilySchema layout, BoundModel model, @Nullable Measurement measured) {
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

  /** Returns the model that was checked. */
  public Model model() {
    return model;
  }

  /** Returns the errors, then the warnings, without those that a comment waives. */
  public List<Finding> findings() {
    return all.stream().filter(each -> each.code() != Finding.Code.NOT_JUDGED).toList();
  }

  /** Returns a note for each statement of CQL on which there is no verdict. */
  public List<Finding> unjudged() {
    return all.stream().filter(each -> each.code() == Finding.Code.NOT_JUDGED).toList();
  }

  /**
   * Returns the sizes, and what serves each query, for the report and the command line.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"})
  public Analysis analysis() {
    return analysis;
  }

  /** Returns this review without the findings of one kind on one family, view or entity. */
  public Review allowing(Finding.Code code, String family) {
    Predicate<Finding> waived =
        finding ->
            finding.code() == code
                && finding.family() != null
                && Stream.of(finding.family().name(), finding.family())
                    .anyMatch(name -> Name.of(name.toString()).equals(Name.of(family)));
    return new Review(model, analysis, all.stream().filter(waived.negate()).toList());
  }
}
