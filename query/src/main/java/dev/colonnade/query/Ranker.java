package dev.colonnade.query;

import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.query.plan.Plan;
import org.jspecify.annotations.Nullable;

/**
 * Gives the records of a read their ranks, in the order in which they are read. Not thread-safe.
 */
final class Ranker {
  private final RecordReader reader;
  private final Plan.Read plan;

  /** Whether the read starts a ranking at its top, and whether it then leaves nothing out. */
  private final boolean fromTop;

  private final boolean gapless;
  private @Nullable StoredRecord leader;
  private byte[] ranking = {};
  private byte[] tie = {};
  private long rank;
  private long tied;

  Ranker(RecordReader reader, Plan.Read plan, boolean limitsRows) {
    this.reader = reader;
    this.plan = plan;
    this.fromTop = plan.where().fields().size() <= plan.rankDepth();
    boolean cutsBuckets = limitsRows && plan.layout().bucket() != null;
    this.gapless = !cutsBuckets && plan.where().listedPrefix(plan.layout()) <= plan.rankDepth();
  }

  long rankOf(StoredRecord record) {
    if (leader != null && record.startsWith(tie)) {
      tied++;
      return rank;
    }
    if (leader == null || !record.startsWith(ranking)) {
      rank =
          fromTop
              ? 1
              : reader.rank(record, plan.rankDepth(), plan.tieDepth(), plan.namesReversed());
      // A ranking by time runs on from bucket to bucket.
      boolean byTime = record.layout().bucketSource() == plan.rankDepth();
      ranking =
          byTime ? record.groupPrefix(record.layout().keySize()) : record.prefix(plan.rankDepth());
    } else {
      rank +=
          gapless
              ? tied
              : reader.distance(
                  leader, record, plan.rankDepth(), plan.tieDepth(), plan.namesReversed());
    }
    leader = record;
    tie = record.prefix(plan.tieDepth());
    tied = 1;
    return rank;
  }
}
