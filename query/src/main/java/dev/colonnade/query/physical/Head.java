package dev.colonnade.query.physical;

import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.read.HeadCache;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.internal.read.Selection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one read of a plan that needs no snapshot: of one record, or of the head of one row, which
 * the store caches.
 *
 * @param limit how much of the row is taken; null for one record
 */
public record Head(ReadNode read, @Nullable LimitNode limit) {
  /** Returns that of a plan which reads nothing else, if it has one. */
  public static Optional<Head> of(PlanNode plan) {
    LimitNode limit = plan instanceof LimitNode found ? found : null;
    PlanNode rows = limit == null ? plan : limit.input();
    Predicate<PlanNode> countsAsItGoes = node -> node instanceof RankNode rank && !rank.needsSize();
    ReadNode read = rows.readUnder(countsAsItGoes.or(FilterNode.class::isInstance)).orElse(null);
    if (read != null && read.slice().namesOneRecord()) {
      return Optional.of(new Head(read, null));
    }
    return rows.readUnder(countsAsItGoes)
        .filter(each -> limit != null && each.slice().isOneRange() && each.slice().hasWholeRows())
        .map(each -> new Head(each, limit));
  }

  /** Returns all the records that a run needs, if one look at the store or its cache gives them. */
  public @Nullable List<Fields> fetch(
      Execution.Tables tables, RecordSource store, RecordReader latest, Context inputs) {
    Selection selection = read.slice().select(inputs).orElse(null);
    if (selection == null) {
      return List.of();
    } else if (limit == null) {
      return tables.scanOf(read).readOne(selection, latest);
    }
    long count = limit.countIn(inputs);
    long offset = limit.offsetIn(inputs);
    return count > 0 && count <= HeadCache.MOST_COLUMNS - offset
        ? tables
            .scanOf(read)
            .readHead(
                selection, (int) (offset + count), limit.ties(), store, latest.second(), inputs)
        : null;
  }
}
