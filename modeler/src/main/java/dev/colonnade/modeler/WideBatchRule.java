package dev.colonnade.modeler;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import com.google.common.math.IntMath;
import dev.colonnade.cql.CqlWrite;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.Relation;
import dev.colonnade.cql.Term;
import dev.colonnade.cql.Verdict;
import dev.colonnade.internal.text.Wording;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds a batch that writes to many partitions of one table. */
record WideBatchRule(Workload workload) {
  /** Cassandra itself warns of an unlogged batch across more partitions than this. */
  private static final int MOST_PARTITIONS = 10;

  Optional<Finding> check(Verdict batch) {
    List<CqlWrite> all = ((Effect.Writes) batch.effect()).writes();
    // Each table is counted by itself, because keeping copies in step is what a batch is for.
    return Multimaps.index(all, write -> write.table().qualifiedName()).asMap().values().stream()
        .filter(ofTable -> partitionsOf(ofTable) > MOST_PARTITIONS)
        .findFirst()
        .flatMap(
            ofTable ->
                Optional.of(
                    new Finding(
                        Finding.Code.WIDE_BATCH,
                        workload.tables.familyOf(Iterables.get(ofTable, 0).table()),
                        "this batch writes to "
                            + Wording.count(partitionsOf(ofTable), "partition")
                            + ", which one node must then coordinate; it is slower than separate"
                            + " writes, and fails above 50 KiB",
                        Advice.ofHelp(
                            "send the statements separately and concurrently, or in one batch for"
                                + " each partition"),
                        batch.place())));
  }

  /** Two question marks may be one partition, unless that would have them write the same row. */
  private static long partitionsOf(Collection<CqlWrite> ofTable) {
    Map<String, Integer> sizes = new HashMap<>();
    for (CqlWrite write : ofTable) {
      boolean isWholeRow =
          write.table().clustering().isEmpty() && write.verb() == CqlWrite.Verb.INSERT;
      List<Relation> key = write.partition();
      boolean isNew = isWholeRow && key.stream().anyMatch(each -> isEachNew(each.values().get(0)));
      sizes.put(
          isNew ? write.place().toString() : key.toString(),
          key.stream().map(each -> each.values().size()).reduce(1, IntMath::saturatedMultiply));
    }
    return sizes.values().stream().mapToLong(Integer::longValue).sum();
  }

  private static boolean isEachNew(Term value) {
    return value instanceof Term.Call
        || (value instanceof Term.Marker marker && marker.name() == null);
  }
}
