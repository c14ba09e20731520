package dev.colonnade.modeler.report;

import com.google.common.base.CharMatcher;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.errors.Wording;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.Subject;
import dev.colonnade.modeler.model.Model;
import java.util.ArrayList;
import java.util.List;

/** All that the templates show. They escape every string, so none here is markup. */
record ReviewPage(
    String title,
    String files,
    List<Tally> tallies,
    List<Drawing> families,
    List<Drawing> entities,
    List<Note> findings,
    SizeChart sizes,
    List<FamilySection> sections) {

  record Tally(String number, String noun, String tone) {}

  /** A finding, with the link to what it is about. */
  record Note(
      String id, String code, String severity, Index.Link about, String message, String fix) {}

  static ReviewPage of(Review review) {
    Model model = review.model();
    Index index = new Index(review);
    List<Drawing> families = new ArrayList<>();
    List<Drawing> entities = new ArrayList<>();
    for (Diagram part : new Chebotko(review, index).diagram().connectedParts()) {
      (part.has(Box.Role.ENTITY) ? entities : families).add(Drawing.of(part));
    }
    return new ReviewPage(
        index.keyspaces().isEmpty() ? "Empty schema" : Wording.list(index.keyspaces()),
        Wording.list(
            model.reading().dialects().keySet().stream().map(ReviewPage::fileName).toList()),
        talliesOf(review),
        families,
        entities,
        review.findings().stream().map(finding -> noteOf(finding, index)).toList(),
        SizeChart.of(review.subjects(), index),
        review.subjects().stream()
            .map(subject -> FamilySection.of(subject, review, index))
            .toList());
  }

  /** The page is passed around, so it leaves out its author's directories. */
  private static String fileName(Source source) {
    return source.name().substring(CharMatcher.anyOf("/\\").lastIndexIn(source.name()) + 1);
  }

  private static Note noteOf(Finding finding, Index index) {
    return new Note(
        index.linkTo(finding).id(),
        finding.code().toString(),
        finding.severity(),
        index.linkTo(finding.family()),
        finding.message(),
        finding.fix().stripTrailing());
  }

  private static List<Tally> talliesOf(Review review) {
    long views = review.subjects().stream().filter(Subject::isView).count();
    long errors = review.findings().stream().filter(Finding::isError).count();
    long warnings = review.findings().size() - errors;
    int queries = review.model().queries().size();
    int served = review.servedBy().size();
    return List.of(
        tally(review.subjects().size() - views, "family", "families", ""),
        tally(views, "view", "views", ""),
        new Tally(served + " of " + queries, "queries served", served < queries ? "error" : ""),
        tally(errors, "error", "errors", errors > 0 ? "error" : ""),
        tally(warnings, "warning", "warnings", warnings > 0 ? "warning" : ""));
  }

  private static Tally tally(long n, String one, String many, String tone) {
    return new Tally(Wording.number(n), n == 1 ? one : many, tone);
  }

  boolean hasFamilies() {
    return !families.isEmpty();
  }

  boolean hasEntities() {
    return !entities.isEmpty();
  }
}
