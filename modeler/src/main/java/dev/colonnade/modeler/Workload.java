package dev.colonnade.modeler;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.colonnade.cql.CqlSelect;
import dev.colonnade.cql.CqlTable;
import dev.colonnade.cql.CqlTable.Column;
import dev.colonnade.cql.CqlWrite;
import dev.colonnade.cql.Effect;
import dev.colonnade.cql.Verdict;
import dev.colonnade.ddl.source.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An application's reads and writes in CQL, by table. Its rules find what Cassandra accepts and
 * users regret. Each asks for much evidence, because a false alarm costs more than a miss.
 */
final class Workload {
  final CqlTables tables;

  private final List<Verdict> batches = new ArrayList<>();
  private final ListMultimap<String, CqlSelect> reads =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final ListMultimap<String, CqlWrite> writes =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Set<String> refused = new HashSet<>();

  Workload(List<Verdict> verdicts, CqlTables tables) {
    this.tables = tables;
    for (Verdict verdict : verdicts) {
      if (verdict.effect() instanceof Effect.Read read) {
        reads.put(read.select().table().qualifiedName(), read.select());
      } else if (verdict.effect() instanceof Effect.Writes all) {
        all.writes().forEach(write -> writes.put(write.table().qualifiedName(), write));
        if (all.isBatch()) {
          batches.add(verdict);
        }
      } else if (verdict.isRefused() && verdict.table() != null) {
        refused.add(verdict.table().qualifiedName());
      }
    }
  }

  List<Finding> check() {
    List<Finding> findings = new ArrayList<>();
    for (CqlTable table : tables.all()) {
      new FewPartitionsRule(this).check(table).ifPresent(findings::add);
      if (table.view() == null) {
        new QueueRule(this).check(table).ifPresent(findings::add);
        new StaleCopyRule(this).check(table).ifPresent(findings::add);
        for (Column column : table.columns().values()) {
          new UnboundedCollectionRule(this).check(table, column).ifPresent(findings::add);
        }
      }
    }
    TupleRangeRule tuples = new TupleRangeRule(this);
    reads
        .values()
        .forEach(read -> tuples.check(read.table(), read.where()).ifPresent(findings::add));
    writes
        .values()
        .forEach(write -> tuples.check(write.table(), write.where()).ifPresent(findings::add));
    batches.forEach(batch -> new WideBatchRule(this).check(batch).ifPresent(findings::add));
    return findings;
  }

  List<CqlSelect> readsOf(CqlTable table) {
    return reads.get(table.qualifiedName());
  }

  List<CqlWrite> writesOf(CqlTable table) {
    return writes.get(table.qualifiedName());
  }

  boolean hasWrites() {
    return !writes.isEmpty();
  }

  /** If so, the table may have writes that are not known. */
  boolean hasRefusedStatement(CqlTable table) {
    return refused.contains(table.qualifiedName());
  }

  Optional<Finding> found(
      Finding.Code code, CqlTable table, @Nullable Place place, String message, String fix) {
    return Optional.of(
        new Finding(code, tables.familyOf(table), message, Advice.ofFix(fix), place));
  }
}
