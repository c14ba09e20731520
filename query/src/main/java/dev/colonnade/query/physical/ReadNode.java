package dev.colonnade.query.physical;

import com.google.common.base.Joiner;
import com.google.common.math.LongMath;
import dev.colonnade.internal.algebra.FieldTest;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.derive.ViewPart;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Merge;
import dev.colonnade.internal.operator.Workspace;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.values.Name;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Reads a slice of one family or view.
 *
 * @param parts the {@linkplain ViewPart#of parts} of the table that are read, by their numbers
 * @param isGrouped whether its records are summed up, so that the number of results says nothing of
 *     theirs
 */
public record ReadNode(
    TableSlice slice, Map<Integer, ViewPart> parts, Arrangement arrangement, boolean isGrouped)
    implements PlanNode {
  /** How many records are read at first where nothing says how many will be needed. */
  private static final long USUAL_CHUNK = 16;

  /** Returns the family or view. */
  public FamilySchema table() {
    return slice.table();
  }

  /** Returns what the statement calls the records. */
  public FromItem item() {
    return slice.where().item();
  }

  @Override
  public Iterator<Fields> open(Execution run, Workspace scope, Want want) {
    if (run.head() != null) {
      return want.skipIn(run.head().iterator());
    }
    Selection selection = slice.select(scope).orElse(null);
    if (selection == null) {
      return Collections.emptyIterator();
    }
    Scan scan = run.scanOf(this);
    List<Fields> one = slice.namesOneRecord() ? scan.readOne(selection, run.reader()) : null;
    if (one != null) {
      return want.skipIn(one.iterator());
    }
    Want.OfEachRow ofEachRow = want.ofEachRow();
    Merge records =
        arrangement.goesByToken()
            ? scan.openByToken(
                arrangement.rowPosition() == null ? Long.MAX_VALUE : want.count(),
                ofEachRow == null || isGrouped
                    ? Long.MAX_VALUE
                    : LongMath.saturatedAdd(ofEachRow.count(), ofEachRow.withTies() ? 1 : 0),
                want.after(),
                run.reader(),
                scope)
            : scan.open(
                selection,
                chunkFor(want),
                /* isShared= */ ofEachRow == null,
                want.after(),
                run.reader(),
                scope);
    records.skip(want.skipped());
    if (ofEachRow != null) {
      ofEachRow.started().accept(records);
    }
    return records;
  }

  private long chunkFor(Want want) {
    Want.OfEachRow ofEachRow = want.ofEachRow();
    long records = Math.min(want.count(), ofEachRow == null ? Long.MAX_VALUE : ofEachRow.count());
    if (records == Long.MAX_VALUE || isGrouped) {
      return Math.min(
          USUAL_CHUNK, ofEachRow == null ? Long.MAX_VALUE : LongMath.saturatedAdd(records, 1));
    }
    boolean takesTies =
        want.promise() == Want.Promise.WITH_TIES || (ofEachRow != null && ofEachRow.withTies());
    return records + (takesTies ? 1 : 0);
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of();
  }

  @Override
  public void explain(Explanation out) {
    FamilySchema table = table();
    out.heading("read " + out.nameOf(table.name()));
    String rows = testsOf(table.key(), out);
    if (slice.scansRows()) {
      out.line(
          "rows",
          (rows.isEmpty() ? "a scan of every row" : "a scan of the rows with " + rows)
              + switch (arrangement.rows()) {
                case STORED -> ", in key order";
                case REVERSED -> ", in reverse key order";
                case BY_TOKEN -> ", in token order";
              });
      if (out.site() != Site.EMBEDDED && !arrangement.goesByToken()) {
        out.line(
            "cost",
            "a scan of all row keys, which a cluster does not keep in order; then a request for"
                + " each row");
      }
    } else {
      out.line("rows", rows.isEmpty() ? "the only one" : rows);
    }
    if (table.bucket() != null) {
      out.line(
          "buckets",
          "each "
              + table.bucket()
              + (arrangement.goesByToken() ? " is a row of its own" : " in the range, in turn"));
    }
    if (!table.columnName().isEmpty()) {
      String columns = testsOf(table.columnName(), out);
      out.line("columns", columns.isEmpty() ? "all" : columns);
      out.line(
          "order",
          Explanation.storedOrder(
                  table, table.key().size(), table.identity().size(), arrangement.namesReversed())
              + (arrangement.namesReversed() ? " (reversed)" : " (as stored)"));
    }
    List<Name> nulls =
        parts.values().stream()
            .flatMap(part -> part.nulls().stream())
            .distinct()
            .filter(field -> !slice.where().demandsNull(field))
            .toList();
    if (!nulls.isEmpty()) {
      out.line(
          "nulls",
          "the records with no "
              + Joiner.on(" or no ").join(nulls)
              + " are kept apart, and come last");
    }
    if (arrangement.merges()) {
      out.line(
          "merge", "one read for each value that IN lists, by " + out.keys(arrangement.order()));
    }
  }

  private String testsOf(List<KeyField> fields, Explanation out) {
    List<FieldTest> tests =
        slice.tests().stream()
            .filter(
                test -> test.form() != FieldTest.Form.NOT_NULL || out.isWritten(test.condition()))
            .toList();
    return out.conditions(
        fields.stream()
            .flatMap(field -> tests.stream().filter(test -> test.field().equals(field.name())))
            .map(FieldTest::condition)
            .toList());
  }
}
