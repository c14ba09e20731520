package dev.colonnade.formats.xlsx;

import com.google.common.collect.AbstractIterator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a sheet that hold anything. Not thread-safe. */
public final class SheetRows extends AbstractIterator<SheetRows.Filled> implements AutoCloseable {
  /** A row, with the cells that hold anything. Of two in one column the later counts. */
  public record Filled(int number, List<SheetCell> cells) {}

  private final XmlPart xml;
  private final CellDecoder reader;
  private final MergedCells merged;
  private int data;
  private int number;

  SheetRows(XmlPart xml, CellDecoder reader, MergedCells merged) {
    this.xml = xml;
    this.reader = reader;
    this.merged = merged;
  }

  @Override
  protected @Nullable Filled computeNext() {
    if (data == 0) {
      if (!xml.find("sheetData")) {
        return endOfData();
      }
      data = xml.depth();
    }
    while (xml.nextChild(data)) {
      number = Math.max(number + 1, xml.count("r", 0));
      List<SheetCell> cells = readCells();
      if (!cells.isEmpty()) {
        return new Filled(number, merged.fill(number, cells));
      }
    }
    return endOfData();
  }

  /** A cell with no address follows the one before it. */
  private List<SheetCell> readCells() {
    List<SheetCell> cells = new ArrayList<>();
    for (int column = 0; xml.nextChild(data + 1); column++) {
      if (xml.name().equals("c")) {
        int stated = CellRange.columnOf(xml.attribute("r"));
        column = stated < 0 ? column : stated;
        if (column >= CellRange.MOST_COLUMNS) {
          throw xml.damaged("has a cell beyond the last column, in row " + number);
        }
        SheetCell cell = reader.read(xml, number, column);
        if (cell != null) {
          cells.add(cell);
        }
      }
    }
    return cells;
  }

  @Override
  public void close() {
    xml.close();
  }
}
