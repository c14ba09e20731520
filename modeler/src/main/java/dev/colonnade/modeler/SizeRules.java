package dev.colonnade.modeler;

import com.google.common.collect.Lists;
import dev.colonnade.comparators.Direction;
import dev.colonnade.engine.Tombstone;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.modeler.analysis.Subject;
import dev.colonnade.modeler.bound.Buckets;
import dev.colonnade.modeler.bound.Facts;
import dev.colonnade.modeler.bound.RowEstimate;
import dev.colonnade.modeler.measure.Measurement;
import dev.colonnade.schema.Bucket;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Values;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Whether the rows of one family or view stay a size that a cluster handles well. */
record SizeRules(Subject subject, List<QueryRules.Served> reads, Fixes fixes) {
  private static final int SKEW = 20;
  private static final int SMALLEST_SKEWED_ROW = 500;

  /**
   * Cassandra warns of a read that passes this many tombstones, and fails it at a hundred times
   * that.
   */
  private static final int TOMBSTONE_WARNING = 1000;

  List<Finding> check() {
    return Stream.of(size(), skew(), churn()).flatMap(Optional::stream).toList();
  }

  private Optional<Finding> size() {
    RowEstimate estimate = subject.estimate();
    Measurement measured = subject.measured();
    Measurement.Row largest = measured == null ? null : measured.largest();
    String advice =
        "; a row should stay under "
            + Wording.count(RowEstimate.ADVISED_CELLS, "cell")
            + " and 100 MB";
    if (estimate.isUnbounded()) {
      double daily =
          estimate.recordsPerSecond()
              * Duration.ofDays(1).toSeconds()
              * Math.max(1, subject.layout().format().fields().size());
      String pace =
          daily >= 1
              ? ", by "
                  + Wording.count(Math.round(daily), "cell")
                  + " a day, and passes the advised "
                  + Wording.number(RowEstimate.ADVISED_CELLS)
                  + " on day "
                  + Wording.number((long) (RowEstimate.ADVISED_CELLS / daily) + 1)
              : "";
      return finding(Finding.Code.UNBOUNDED_ROW, "a row grows for ever" + pace, smallerRows());
    } else if (measured != null
        && largest != null
        && (largest.cells() >= RowEstimate.ADVISED_CELLS
            || measured.mostBytes() >= RowEstimate.ADVISED_BYTES)) {
      return finding(
          Finding.Code.OVERSIZED_ROW,
          "row "
              + keyOf(largest)
              + " has "
              + Wording.count(largest.cells(), "cell")
              + ", and rows take up to "
              + Wording.count(measured.mostBytes(), "byte")
              + advice,
          smallerRows());
    } else if (estimate.isOversized() && !subject.layout().columnName().isEmpty()) {
      return finding(
          Finding.Code.OVERSIZED_ROW,
          "a row comes to "
              + Wording.count(Math.round(estimate.cells()), "cell")
              + " and "
              + Wording.count(Math.round(estimate.bytes()), "byte")
              + advice,
          smallerRows());
    }
    return Optional.empty();
  }

  private Optional<Finding> skew() {
    Measurement measured = subject.measured();
    Measurement.Row largest = measured == null ? null : measured.largest();
    if (measured == null
        || largest == null
        || largest.records()
            < Math.max(SMALLEST_SKEWED_ROW, SKEW * measured.recordsPerRowAt(0.5))) {
      return Optional.empty();
    }
    return finding(
        Finding.Code.SKEWED_ROWS,
        "row "
            + keyOf(largest)
            + " has "
            + Wording.count(largest.records(), "record")
            + " where the median row has "
            + Wording.number(measured.recordsPerRowAt(0.5))
            + ", so the nodes that hold it do most of the work",
        smallerRows());
  }

  /** What expires stays as a tombstone for the table's grace, at the old end of its row. */
  private Optional<Finding> churn() {
    FamilySchema layout = subject.layout();
    if (subject.family().ttl() == 0 || layout.bucket() != null || layout.columnName().isEmpty()) {
      return Optional.empty();
    }
    KeyField first = layout.columnName().get(0);
    boolean byTime = Bucket.appliesTo(first.type());
    Optional<QueryRules.Served> queue =
        reads.stream().filter(read -> byTime && read.startsAtLeast(first)).findFirst();
    boolean spared =
        byTime && queue.isEmpty() && (!reads.isEmpty() || first.direction() == Direction.DESC);
    OptionalInt stated =
        subject.cql() == null ? OptionalInt.empty() : subject.cql().number("gc_grace_seconds");
    Duration grace = stated.isPresent() ? Duration.ofSeconds(stated.getAsInt()) : Tombstone.GRACE;
    double tombstones = subject.estimate().recordsPerSecond() * grace.toSeconds();
    boolean unknown = subject.facts().equals(Facts.NONE);
    if (spared
        || (unknown
            ? queue.isEmpty() || grace.toHours() == 0
            : !(tombstones >= TOMBSTONE_WARNING))) {
      return Optional.empty();
    }
    return finding(
        Finding.Code.CHURN,
        queue.map(read -> read.query().label()).orElse("a read")
            + " passes over the columns that expired in the last "
            + (grace.toDays() > 1
                ? grace.toDays() + " days"
                : Wording.count(grace.toSeconds(), "second"))
            + (unknown ? "" : ", about " + Wording.number(Math.round(tombstones)) + " a row")
            + "; Cassandra warns at 1,000 such tombstones, and fails the read at 100,000",
        byTime
            ? "-- Read a bounded range of time, which touches only its own buckets.\n"
                + fixes.withBucket(
                    subject, new Bucket(unitWithin(subject.family().ttl()), first.name()))
            : fixes.split(subject, null));
  }

  private static Bucket.Unit unitWithin(int seconds) {
    return Lists.reverse(List.of(Bucket.Unit.values())).stream()
        .filter(unit -> Buckets.secondsIn(unit) <= seconds)
        .findFirst()
        .orElse(Bucket.Unit.HOUR);
  }

  private String smallerRows() {
    FamilySchema layout = subject.layout();
    if (layout.columnName().isEmpty()) {
      return "-- Split the value over several columns.\n" + fixes.withNewId(subject.family());
    }
    Bucket bucket = Buckets.widestFitting(layout, subject.family(), subject.facts()).orElse(null);
    if (bucket == null || bucket.equals(layout.bucket())) {
      return fixes.split(subject, layout.bucket());
    }
    RowEstimate bucketed = Buckets.estimateWith(bucket, layout, subject.family(), subject.facts());
    return bucketed.isOversized()
        ? fixes.split(
            subject, bucketed.cells() < subject.estimate().cells() ? bucket : layout.bucket())
        : fixes.withBucket(subject, bucket);
  }

  private static String keyOf(Measurement.Row row) {
    return "(" + Wording.list(Lists.transform(row.key(), Values::describe)) + ")";
  }

  private Optional<Finding> finding(Finding.Code code, String message, String fix) {
    return Optional.of(new Finding(code, subject.name(), message, fix));
  }
}
