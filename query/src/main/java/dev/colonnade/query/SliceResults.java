package dev.colonnade.query;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.query.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The results of a {@link Plan.Read}, computed as they are taken. */
final class SliceResults extends AbstractIterator<List<@Nullable Object>> {
  private final Plan.Read plan;
  private final Projection projection;
  private final boolean grouped;
  private final Ranking.Limit total;
  private final Ranking.Limit perRow;
  private final Ranking.@Nullable Counter ranker;
  private final RecordCursor records;

  /** An aggregate with no GROUP BY gives a result even for no records. */
  private boolean owesResult;

  private byte @Nullable [] row;

  SliceResults(
      Select select,
      Plan.Read plan,
      Layout layout,
      RecordReader reader,
      Literals literals,
      Projection projection) {
    this.plan = plan;
    this.projection = projection;
    this.grouped = select.isGrouped();
    this.owesResult = grouped && select.groupBy().isEmpty();
    Ranking ranking = plan.rankingOn(layout);
    this.total = limitOf(select.limit(), ranking, literals);
    this.perRow = limitOf(select.perRowLimit(), ranking, literals);
    boolean fromTop = plan.where().fields().size() <= plan.rankDepth();
    boolean cutsBuckets = !perRow.isUnlimited() && plan.layout().bucket() != null;
    boolean gapless = !cutsBuckets && plan.where().listedPrefix(plan.layout()) <= plan.rankDepth();
    this.ranker =
        select.selects(Select.Output.RANK) ? ranking.counter(reader, fromTop, gapless) : null;
    Selection selection =
        Selections.of(plan.where(), plan.layout(), literals)
            .reversed(plan.rowsReversed(), plan.namesReversed());
    this.records =
        reader.select(
            layout,
            selection,
            grouped ? Long.MAX_VALUE : Math.min(total.expected(), perRow.expected()));
  }

  static Ranking.Limit limitOf(Select.@Nullable Limit written, Ranking ranking, Literals literals) {
    return written == null
        ? ranking.limit(Long.MAX_VALUE, /* withTies= */ false)
        : ranking.limit(literals.readCount(written.count(), 0, "a limit"), written.withTies());
  }

  @Override
  protected @Nullable List<@Nullable Object> computeNext() {
    while (!total.isSpent() && records.hasNext()) {
      StoredRecord first = records.peek();
      if (!perRow.isUnlimited() && (row == null || !first.startsWith(row))) {
        row = first.prefix(first.layout().keySize());
        perRow.reset();
      }
      if (!perRow.admits(first)) {
        records.skipRow(records.next());
      } else if (total.admits(first)) {
        return take(first);
      } else {
        break;
      }
    }
    if (owesResult && !total.isSpent()) {
      owesResult = false;
      return projection.resultFor(null, 0);
    }
    return endOfData();
  }

  private List<@Nullable Object> take(StoredRecord first) {
    owesResult = false;
    total.count(first);
    perRow.count(first);
    if (grouped) {
      byte[] group = first.groupPrefix(plan.groupDepth());
      while (records.hasNext() && records.peek().startsWith(group)) {
        projection.include(records.next());
      }
    } else {
      records.next();
    }
    if (perRow.isSpent()) {
      records.skipRow(first);
    }
    return projection.resultFor(first, ranker == null ? 0 : ranker.rankOf(first));
  }
}
