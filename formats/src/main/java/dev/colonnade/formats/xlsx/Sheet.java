package dev.colonnade.formats.xlsx;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** One worksheet of an open workbook. */
public final class Sheet {
  /**
   * A range that the workbook declares to be a table.
   *
   * @param range with its header row and its totals
   * @param totals how many of its last rows sum up the others
   */
  public record Table(
      String name, CellRange range, List<String> columns, boolean hasHeader, int totals) {
    /** Returns whether a cell is in a row of totals. */
    public boolean isTotal(int row, int column) {
      return row > range.lastRow() - totals && range.contains(row, column);
    }
  }

  private final String name;
  private final boolean isVisible;
  private final String path;
  private final XlsxFile workbook;
  private final Supplier<List<Table>> tables = Suppliers.memoize(this::readTables);
  private final Supplier<List<CellRange>> merges = Suppliers.memoize(this::readMerges);

  Sheet(String name, boolean isVisible, String path, XlsxFile workbook) {
    this.name = name;
    this.isVisible = isVisible;
    this.path = path;
    this.workbook = workbook;
  }

  /** Returns the name on its tab. */
  public String name() {
    return name;
  }

  /** Returns false for a hidden sheet. */
  public boolean isVisible() {
    return isVisible;
  }

  /** Returns its tables, from the top left. */
  public List<Table> tables() {
    return tables.get();
  }

  /** Starts a pass in which a cell that is merged over several rows is in each of them. */
  public SheetRows rows() {
    return rowsWith(merges.get());
  }

  /** Starts a pass that ignores merges, which are listed only after all the rows. */
  public SheetRows preview() {
    return rowsWith(List.of());
  }

  private SheetRows rowsWith(List<CellRange> merged) {
    return new SheetRows(workbook.parts().open(path), workbook.cells(), new MergedCells(merged));
  }

  private List<CellRange> readMerges() {
    List<CellRange> ranges = new ArrayList<>();
    try (XmlPart xml = workbook.parts().open(path)) {
      while (xml.find("mergeCell")) {
        ranges.add(CellRange.in(xml));
      }
    }
    return ranges;
  }

  private List<Table> readTables() {
    ZipParts parts = workbook.parts();
    return parts
        .targets(parts.linksOf(path), "table")
        .map(this::readTable)
        .sorted(
            Comparator.comparingInt((Table each) -> each.range.firstRow())
                .thenComparingInt(each -> each.range.firstColumn()))
        .toList();
  }

  private Table readTable(String part) {
    try (XmlPart xml = workbook.parts().open(part)) {
      if (!xml.find("table")) {
        throw xml.damaged("has no table");
      }
      String shownName = xml.attribute("displayName");
      CellRange range = CellRange.in(xml);
      boolean hasHeader = xml.count("headerRowCount", 1) > 0;
      int totals = xml.count("totalsRowCount", 0);
      List<String> columns = new ArrayList<>();
      while (xml.find("tableColumn")) {
        columns.add(SheetText.decode(xml.attribute("name")));
      }
      return new Table(shownName, range, columns, hasHeader, totals);
    }
  }
}
