package dev.colonnade.formats;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;

/**
 * Repeats a cell that is merged over several rows in each of them. A workbook has it only in the
 * first. For one pass over a sheet; not thread-safe.
 */
final class MergedCells {
  private record Span(Cell cell, int lastRow) {}

  private final ListMultimap<Integer, CellRangeAddress> byFirstRow;
  private final Map<Integer, Span> byColumn = new HashMap<>();

  MergedCells(List<CellRangeAddress> ranges) {
    this.byFirstRow =
        Multimaps.index(
            Iterables.filter(ranges, range -> range.getLastRow() > range.getFirstRow()),
            CellRangeAddress::getFirstRow);
  }

  /** Returns the cells of the next row, after those that reach into it. An empty row stays so. */
  Iterable<Cell> cellsOf(Row row) {
    Iterable<Cell> own =
        Iterables.filter(row, cell -> cell != null && cell.getType() != CellType.EMPTY);
    if (byFirstRow.isEmpty()) {
      return own;
    }
    int index = row.getRowNum() - 1;
    byColumn.values().removeIf(span -> span.lastRow < index);
    List<Cell> above = byColumn.values().stream().map(Span::cell).toList();
    for (CellRangeAddress range : byFirstRow.get(index)) {
      row.getOptionalCell(range.getFirstColumn())
          .ifPresent(
              cell -> byColumn.put(cell.getColumnIndex(), new Span(cell, range.getLastRow())));
    }
    return Iterables.isEmpty(own) ? own : Iterables.concat(above, own);
  }
}
