package dev.colonnade.modeler;

import dev.colonnade.cql.Verdict;
import dev.colonnade.modeler.analysis.Analysis;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.modeler.bound.Entity;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.cost.Bill;
import dev.colonnade.modeler.cost.FanOut;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.modeler.cost.WriteCost;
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
    Statistics statistics = Statistics.of(model);
    List<Subject> subjects =
        model.schema().tables().stream()
            .map(
                layout ->
                    subjectOf(
                        layout,
                        model,
                        statistics.factsOf(layout.name()),
                        measured.get(layout.name())))
            .toList();
    CqlTables tables = new CqlTables(model);
    List<Verdict> verdicts = VerdictRules.verdictsOn(model.parsed());
    QueryRules queries = new QueryRules(model, statistics, verdicts, tables);
    Fixes fixes = new Fixes(model.schema(), tables);
    KeyRules keys = new KeyRules(subjects, fixes);
    List<Finding> findings = new ArrayList<>(queries.findings());
    for (Subject subject : subjects) {
      findings.addAll(keys.check(subject));
      findings.addAll(new SizeRules(subject, queries.readsOf(subject.name()), fixes).check());
    }
    for (Entity entity : model.entities()) {
      entity
          .disagreementWith(model.schema())
          .ifPresent(
              problem ->
                  findings.add(
                      new Finding(
                          Finding.Code.STALE_FAMILY,
                          entity.name(),
                          problem,
                          Advice.ofHelp(
                              "if the family is marked '-- Designed', run 'colonnade design' on"
                                  + " this file again; if not, make the two agree"),
                          null)));
    }
    List<FanOut> fanOuts = WriteCost.fanOuts(statistics);
    Bill bill = Bill.of(model, statistics);
    findings.addAll(LoadRules.check(fanOuts, bill));
    findings.addAll(new Workload(verdicts, tables).check());
    findings.removeIf(new Waivers(model)::cover);
    findings.sort(Comparator.comparing(finding -> finding.code().severity()));
    return new Review(
        given,
        new Analysis(
            model, statistics, subjects, queries.servedBy(), queries.tablesRead(), fanOuts, bill),
        findings);
  }

  private static Subject subjectOf(
      FamilySchema layout, BoundModel model, Facts facts, @Nullable Measurement measured) {
    FamilySchema family = model.schema().familyOf(layout.name());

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
   * Returns a note for each family or view whose rows have no known size, so that none could be
   * found too large.
   */
  public List<Finding> unsized() {
    return analysis.subjects().stream()
        .filter(each -> each.cellsPerRow().isEmpty() && !each.estimate().isUnbounded())
        .map(
            each ->
                new Finding(
                    Finding.Code.NOT_JUDGED,
                    each.name(),
                    "the size of its rows is not known",
                    Advice.ofHelp("give an EXPECT, or measure it with --data or --db"),
                    null))
        .toList();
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
