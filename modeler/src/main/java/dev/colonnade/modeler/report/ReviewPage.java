package dev.colonnade.modeler.report;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Finding;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.BoundModel;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Name;
import java.util.List;
import java.util.Set;

/** All that the templates show. They escape every string, so none here is markup. */
record ReviewPage(
    String title,
    String files,
    List<Tally> tallies,
    List<Keyspace> families,
    List<Keyspace> entities,
    List<Note> findings,
    BillSection bill,
    SizeChart sizes,
    List<FamilySection> sections) {

  /** The drawings of one keyspace, which has a caption only if there are several. */
  record Keyspace(String caption, List<Drawing> drawings) {}

  record Tally(String number, String noun, String tone) {}

  /** A finding, with the link to what it is about. */
  record Note(
      String id,
      String code,
      String severity,
      Index.Link about,
      String message,
      String help,
      String fix) {}

  private static final int SECTIONS_AT_A_GLANCE = 4;

  static ReviewPage of(Review review) {
    BoundModel model = review.analysis().model();
    Index index = new Index(review);
    ListMultimap<Name, Drawing> families = LinkedListMultimap.create();
    ListMultimap<Name, Drawing> entities = LinkedListMultimap.create();
    for (Diagram part : new Chebotko(review, index).diagram().connectedParts()) {
      (part.first().isEntity() ? entities : families)
          .put(part.first().keyspace(), Drawing.of(part));
    }
    String files =
        Wording.list(
            model.parsed().dialects().keySet().stream().map(ReviewPage::fileName).toList());
    // The default keyspace says nothing of what the schema is for.
    boolean isNamed = !Set.of(Schema.MAIN).containsAll(index.keyspaces());
    return new ReviewPage(
        isNamed ? Wording.list(index.keyspaces()) : files,
        isNamed ? files : "",
        talliesOf(review),
        keyspacesOf(families, index),
        keyspacesOf(entities, index),
        review.findings().stream().map(finding -> noteOf(finding, index)).toList(),
        BillSection.of(review.analysis(), index),
        SizeChart.of(review.analysis().subjects(), index),
        review.analysis().subjects().stream()
            .map(subject -> FamilySection.of(subject, review, index))
            .toList());
  }

  private static List<Keyspace> keyspacesOf(ListMultimap<Name, Drawing> drawings, Index index) {
    boolean several = index.keyspaces().size() > 1;
    return drawings.keySet().stream()
        .map(name -> new Keyspace(several ? name.toString() : "", List.copyOf(drawings.get(name))))
        .toList();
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
        finding.family() != null
            ? index.linkTo(finding.family())
            : new Index.Link(
                "findings",
                fileName(requireNonNull(finding.place()).source()) + ":" + finding.place().line(),
                ""),
        finding.message(),
        finding.advice().help(),
        finding.fix().stripTrailing());
  }

  private static List<Tally> talliesOf(Review review) {
    long views = review.analysis().subjects().stream().filter(Subject::isView).count();
    long errors = review.findings().stream().filter(Finding::isError).count();
    long warnings = review.findings().size() - errors;
    int queries = review.analysis().model().queries().size();
    int served = review.analysis().servedBy().size();
    return List.of(
        tally(review.analysis().subjects().size() - views, "family", "families", ""),
        tally(views, "view", "views", ""),
        new Tally(served + " of " + queries, "queries served", served < queries ? "error" : ""),
        tally(errors, "error", "errors", errors > 0 ? "error" : ""),
        tally(warnings, "warning", "warnings", warnings > 0 ? "warning" : ""));
  }

  private static Tally tally(long n, String one, String many, String tone) {
    return new Tally(Wording.number(n), n == 1 ? one : many, tone);
  }

  boolean needsContents() {
    return sections.size() > SECTIONS_AT_A_GLANCE;
  }

  boolean hasFamilies() {
    return !families.isEmpty();
  }

  boolean hasEntities() {
    return !entities.isEmpty();
  }
}
