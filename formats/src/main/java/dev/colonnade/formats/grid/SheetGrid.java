package dev.colonnade.formats.grid;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.formats.xlsx.CellRange;
import dev.colonnade.formats.xlsx.Sheet;
import dev.colonnade.formats.xlsx.SheetCell;
import dev.colonnade.formats.xlsx.SheetRows;
import dev.colonnade.formats.xlsx.XlsxFile;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of a workbook, or a whole sheet. The declared totals of a table are never in it. */
final class SheetGrid implements Grid {
  private final XlsxFile workbook;
  private final FileOptions options;
  private final SheetChoice choice;
  private final Sheet.@Nullable Table table;

  /** The first cell that was found beside or under the table. */
  private volatile @Nullable String aside;

  SheetGrid(Path file, FileOptions options, Collection<String> wanted) throws IOException {
    this.workbook = new XlsxFile(file, Runtime.getRuntime().maxMemory());
    this.options = options;
    try {
      this.choice = SheetChoice.in(workbook, options, wanted);
    } catch (RuntimeException e) {
      workbook.close();
      throw e;
    }
    this.table = choice.table();
  }

  @Override
  public Iterable<Opening> openings() {
    if (table != null && !table.hasHeader() && options.expectsHeader()) {
      return List.of(openingAt(Line.of(table.range().firstRow() - 1, table.columns())));
    }
    try (SheetLines lines =
        new SheetLines(table == null ? options.headerLine : table.range().firstRow(), -1)) {
      return Streams.stream(lines)
          .limit(declaresHeader() ? 1 : SEARCHED_LINES)
          .map(SheetGrid::openingAt)
          .toList();
    }
  }

  private static Opening openingAt(Line line) {
    return new Opening(List.of(new Start(line, ',', 0, line.number())), null);
  }

  @Override
  public boolean declaresHeader() {
    return table != null && options.expectsHeader();
  }

  @Override
  public Lines under(Header header) {
    return new SheetLines(
        header.line().number() + (header.isRecord() ? 0 : 1), header.names().size());
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>(choice.notes());
    if (aside != null) {
      notes.add(
          "skipped the cells "
              + (table == null
                  ? "to the right of the table"
                  : "outside the table "
                      + Values.describe(table.name())
                      + " ("
                      + table.range()
                      + ")")
              + ", from "
              + aside
              + " on");
    }
    for (Sheet.Table each : table == null ? choice.sheet().tables() : List.of(table)) {
      if (each.totals() > 0) {
        notes.add("skipped the totals row of the table " + Values.describe(each.name()));
      }
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }

  /** The rows from one on, padded or cut to a width; with -1, each ends at its own last cell. */
  private final class SheetLines extends AbstractIterator<Line> implements Lines {
    private final List<Sheet.Table> totalled =
        choice.sheet().tables().stream().filter(each -> each.totals() > 0).toList();
    private final SheetRows rows = choice.sheet().rows();
    private final long first;
    private final int width;

    SheetLines(long first, int width) {
      this.first = first;
      this.width = width;
    }

    @Override
    protected @Nullable Line computeNext() {
      while (rows.hasNext()) {
        SheetRows.Filled row = rows.next();
        Line line = row.number() < first ? null : lineOf(row);
        if (line != null) {
          return line;
        }
      }
      return endOfData();
    }

    /** Returns null if none of its cells is in the grid. */
    private @Nullable Line lineOf(SheetRows.Filled row) {
      List<String> cells = new ArrayList<>(Collections.nCopies(Math.max(0, width), ""));
      List<CellForm> forms = new ArrayList<>(Collections.nCopies(cells.size(), CellForm.BARE));
      boolean isFilled = false;
      for (SheetCell cell : row.cells()) {
        int column = cell.column() - (table == null ? 0 : table.range().firstColumn());
        if (!totalled.isEmpty()
            && totalled.stream().anyMatch(each -> each.isTotal(row.number(), cell.column()))) {
          continue;
        }
        if ((width < 0 || column < width)
            && (table == null || table.range().contains(row.number(), cell.column()))) {
          while (cells.size() <= column) {
            cells.add("");
            forms.add(CellForm.BARE);
          }
          cells.set(column, textOf(cell));
          forms.set(column, formOf(cell));
          isFilled |= !cell.text().isEmpty();
        } else if (aside == null && width >= 0 && !cell.text().isEmpty()) {
          aside = CellRange.addressOf(row.number(), cell.column());
        }
      }
      return isFilled ? new Line(row.number(), cells, forms) : null;
    }

    /** The option {@code unit = '%'} asks for 85, whether the cell has that text or stores 0.85. */
    private String textOf(SheetCell cell) {
      if (cell.type() == SheetCell.Type.PERCENTAGE && options.units.contains("%")) {
        return new BigDecimal(cell.text()).scaleByPowerOfTen(2).toPlainString();
      }
      return options.normalizes && !workbook.isExport()
          ? Accents.compose(cell.text())
          : cell.text();
    }

    private CellForm formOf(SheetCell cell) {
      return switch (cell.type()) {
        case TEXT -> workbook.isExport() ? CellForm.EXACT_TEXT : CellForm.TEXT;
        case VALUE, PERCENTAGE -> CellForm.EXACT;
        case ERROR -> CellForm.ERROR;
      };
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
