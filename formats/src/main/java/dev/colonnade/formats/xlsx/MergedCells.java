package dev.colonnade.formats.xlsx;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Repeats a cell that is merged over several rows in each of them. A workbook has it only in the
 * first. For one pass over a sheet; not thread-safe.
 */
final class MergedCells {
  private record Span(SheetCell cell, int lastRow) {}

  private final ListMultimap<Integer, CellRange> byFirstRow;
  private final Map<Integer, Span> byColumn = new HashMap<>();

  MergedCells(List<CellRange> ranges) {
    this.byFirstRow =
        Multimaps.index(
            Iterables.filter(ranges, range -> range.lastRow() > range.firstRow()),
            CellRange::firstRow);
  }

  /** Returns the cells of the next row, after those that reach into it. */
  List<SheetCell> fill(int row, List<SheetCell> own) {
    if (byFirstRow.isEmpty()) {
      return own;
    }
    byColumn.values().removeIf(span -> span.lastRow < row);
    List<SheetCell> cells =
        Stream.concat(byColumn.values().stream().map(Span::cell), own.stream()).toList();
    for (CellRange range : byFirstRow.get(row)) {
      own.stream()
          .filter(cell -> cell.column() == range.firstColumn())
          .forEach(cell -> byColumn.put(cell.column(), new Span(cell, range.lastRow())));
    }
    return cells;
  }
}
