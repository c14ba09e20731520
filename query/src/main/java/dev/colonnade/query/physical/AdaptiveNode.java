package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.HashTable;
import dev.colonnade.internal.operator.Workspace;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches of a left row by their key, while that is cheaper than a hash table of them
 * all.
 *
 * <p>The planner knows no sizes, so the choice is made as the join runs: each read by key pays for
 * as much of a scan as it has cost itself. The scan starts when enough is paid for as many records
 * as the engine thinks there are, and once it has ended, its table is used. So the join costs at
 * most about twice what the better way would. A table that outgrows the heap is given up.
 *
 * @param table its input is a read, or a filter of one
 * @param rest what must hold of a row of the table, besides its keys
 * @param merge unless null, what takes the place of both for as long as the keys come in order
 */
public record AdaptiveNode(
    PlanNode keyed, HashNode table, List<Expr> rest, @Nullable KeyMerge merge) implements PlanNode {
  /** A scan takes about this many records in the time of one read by key. */
  private static final int RECORDS_A_READ = 12;

  /** A join that makes fewer reads never scans. */
  private static final int READS_A_STEP = 128;

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    Race race = run.keptBy(this, Race.class, () -> new Race(run, scope));
    Iterator<Fields> merged =
        (race.isWon || race.merging == null) ? null : race.merging.find(scope);
    if (merged != null) {
      return want.skipIn(merged);
    } else if (!race.isWon()) {
      return keyed.open(run, scope, want);
    }
    Iterator<Fields> rows = race.filled.find(table.probe(), scope);
    return want.skipIn(
        race.test == null
            ? rows
            : Iterators.filter(rows, row -> requireNonNull(race.test).holds(row, scope)));
  }

  /** The scan of one run. */
  private final class Race {
    final HashTable filled;
    final KeyMerge.@Nullable Scanning merging;
    final @Nullable Expr test = rest.isEmpty() ? null : FilterNode.allOf(rest);
    private final Execution run;
    private final Workspace scope;
    private @Nullable Iterator<Fields> records;
    private long reads;
    private long scanned;
    private boolean isWon;
    private boolean isLost;

    Race(Execution run, Workspace scope) {
      this.filled =
          new HashTable(table.keys(), table.codec(), /* keepsNulls= */ false, run.workspace());
      this.merging = merge == null ? null : merge.new Scanning(run);
      this.run = run;
      this.scope = scope;
    }

    /** Returns whether the table is ready; if not, counts one more read by key. */
    boolean isWon() {
      if (!isWon && !isLost && ++reads % READS_A_STEP == 0) {
        try {
          isLost = !scanOn();
        } catch (InvalidInputException e) {
          // A condition fails for a record that no left row may ask for.
          isLost = true;
        }
        if (isLost) {
          filled.drop();
        }
      }
      return isWon;
    }

    /** Returns false if the heap has no room. */
    private boolean scanOn() {
      FilterNode filter = table.input() instanceof FilterNode found ? found : null;
      PlanNode input = filter == null ? table.input() : filter.input();
      long paid = reads * RECORDS_A_READ;
      if (records == null) {
        if (input instanceof ReadNode read
            && read.slice().scansAllRows()
            && paid
                < run.reader()
                    .cells()
                    .estimateCells(run.catalog().layout(read.table().name()).table())) {
          return true;
        }
        records = input.open(run, scope, Want.ALL);
      }
      for (; scanned < paid && records.hasNext(); scanned++) {
        Fields record = records.next();
        if ((filter == null || filter.condition().holds(record, scope))
            && !filled.offer(record, scope)) {
          return false;
        }
      }
      isWon = !records.hasNext();
      return true;
    }
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(keyed, table);
  }

  @Override
  public void explain(Explanation out) {
    keyed.explain(out);
    out.line("or", "one scan of them all, from the moment that it costs less");
  }
}
