package dev.colonnade.modeler.report;

import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.Review;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.Query;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.cost.Statistics;
import dev.colonnade.modeler.cost.WriteCost;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.schema.FamilySchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The part of the page that is about one family or view.
 *
 * @param sources what a view reads
 * @param facts short phrases on its size, its expiry and the cost of a write
 */
record FamilySection(
    Index.Link link,
    String kind,
    List<Index.Link> sources,
    List<Index.Link> flags,
    List<String> facts,
    boolean isSchematic,
    List<RowPicture> rows,
    String moreRows,
    List<Read> reads,
    String definition) {

  /** A query that it serves. */
  record Read(String name, String select) {}

  static FamilySection of(Subject subject, Review review, Index index) {
    FamilySchema layout = subject.layout();
    Measurement measured = subject.measured();
    List<Measurement.Row> samples = measured == null ? List.of() : measured.samples();
    long unshown = measured == null ? 0 : measured.rows() - samples.size();
    return new FamilySection(
        index.linkTo(subject.name()),
        subject.isView()
            ? "view of"
            : layout.superDepth() > 0 ? "super column family" : "column family",
        subject.sources().stream().map(index::linkTo).toList(),
        index.findingsOn(subject.name()),
        factsOf(subject, review.analysis().statistics()),
        samples.isEmpty(),
        samples.isEmpty()
            ? Schematic.rowsOf(layout)
            : samples.stream().map(row -> RowPicture.of(layout, row)).toList(),
        unshown > 0 ? Wording.count(unshown, "more row") : "",
        review.analysis().tablesRead().entries().stream()
            .filter(served -> served.getValue().equals(subject.name()))
            .map(served -> readOf(served.getKey()))
            .toList(),
        Printer.print(
            review.analysis().model().schema().find(subject.name()).orElseThrow(),
            subject.name().keyspace()));
  }

  private static Read readOf(Query query) {
    return new Read(query.label(), Printer.print(query.select()));
  }

  private static List<String> factsOf(Subject subject, Statistics statistics) {
    List<String> facts = new ArrayList<>();
    Measurement measured = subject.measured();
    if (measured != null) {
      facts.add(
          (measured.isSample() ? "a sample of " : "")
              + Wording.count(measured.records(), "record")
              + " in "
              + Wording.count(measured.rows(), "row"));
      if (measured.rows() > 1 && !subject.layout().columnName().isEmpty()) {
        facts.add(
            "records a row: median "
                + Wording.number(measured.recordsPerRowAt(0.5))
                + ", 99th percentile "
                + Wording.number(measured.recordsPerRowAt(0.99))
                + ", largest "
                + Wording.number(measured.recordsPerRowAt(1)));
      }
    }
    RowEstimate estimate = subject.estimate();
    if (estimate.isUnbounded()) {
      facts.add("a row is expected to grow for ever");
    } else if (estimate.isKnown()) {
      facts.add(
          "a row is expected to reach "
              + Wording.count(Math.round(estimate.cells()), "cell")
              + " and "
              + Wording.count(Math.round(estimate.bytes()), "byte"));
    }
    if (subject.family().ttl() > 0) {
      facts.add("columns expire after " + spanOf(subject.family().ttl()));
    }
    if (subject.family().blindWrites()) {
      facts.add("writes are blind: the last timestamp wins, and it can have no views");
    }
    if (!subject.isView()) {
      WriteCost.fanOutsOf(subject.name(), statistics)
          .forEach(each -> facts.add("a write changes " + each.describe()));
    }
    return facts;
  }

  private static String spanOf(int seconds) {
    long day = Duration.ofDays(1).toSeconds();
    return seconds % day == 0
        ? Wording.count(seconds / day, "day")
        : Wording.count(seconds, "second");
  }
}
