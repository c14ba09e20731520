package dev.colonnade.cql;

import com.google.common.collect.Streams;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges what the statements of a batch may be together. */
final class BatchRules {
  enum Kind {
    LOGGED,
    UNLOGGED,
    COUNTER
  }

  private BatchRules() {}

  static void judge(
      Kind kind, List<CqlWrite> writes, @Nullable Term ttl, @Nullable Term timestamp) {
    if (ttl != null) {
      throw Refusal.invalid(
          ttl.place(), "a batch cannot have a TTL", "put USING TTL on each of its statements");
    }
    boolean isConditional = writes.stream().anyMatch(CqlWrite::isConditional);
    WriteRules.checkTimestamp(timestamp, isConditional);
    for (CqlWrite write : writes) {
      boolean isCounter = write.table().hasCounters();
      boolean shouldCount =
          kind == Kind.UNLOGGED ? writes.get(0).table().hasCounters() : kind == Kind.COUNTER;
      if (isCounter != shouldCount) {
        throw Refusal.invalid(
            write.place(),
            "counters cannot share a batch with other writes, or be in a logged one",
            "put the counters by themselves in BEGIN COUNTER BATCH");
      } else if (timestamp != null && (isCounter || write.timestamp() != null)) {
        throw Refusal.invalid(
            timestamp.place(),
            isCounter
                ? "counters take no TIMESTAMP"
                : "both the batch and a statement of it have a TIMESTAMP",
            "take out that of the batch");
      } else if (isConditional) {
        WriteRules.checkOneRow(write);
        checkSamePartition(writes.get(0), write);
      }
    }
  }

  private static void checkSamePartition(CqlWrite first, CqlWrite write) {
    boolean differs =
        !first.table().qualifiedName().equals(write.table().qualifiedName())
            || Streams.zip(
                    first.partition().stream(),
                    write.partition().stream(),
                    (one, other) ->
                        ConstantFolding.surelyDiffer(
                            one.values().get(0),
                            other.values().get(0),
                            first.table().column(one.columns().get(0)).type()))
                .anyMatch(each -> each);
    if (differs) {
      throw Refusal.invalid(
          write.place(),
          "a batch with an IF must stay in one partition of one table",
          "send the conditional write first, and the others once it has applied");
    }
  }
}
