package dev.colonnade.formats.grid;

import com.google.common.base.CharMatcher;
import dev.colonnade.formats.cells.CellForm;
import java.util.Collections;
import java.util.List;

/**
 * One line of a grid.
 *
 * @param number that of the row, or of the line of text on which it starts
 * @param forms one for each cell
 */
public record Line(long number, List<String> cells, List<CellForm> forms) {
  /** Returns a line of bare cells. */
  public static Line of(long number, List<String> cells) {
    return new Line(number, cells, Collections.nCopies(cells.size(), CellForm.BARE));
  }

  public CellForm form(int column) {
    return column < forms.size() ? forms.get(column) : CellForm.BARE;
  }

  public boolean isQuoted(int column) {
    return form(column).isQuoted();
  }

  public boolean hasQuotes() {
    for (CellForm form : forms) {
      if (form.isQuoted()) {
        return true;
      }
    }
    return false;
  }

  /** Returns a cell without the spaces around it; empty, if the line is too short. */
  public String trimmed(int column) {
    return column < cells.size() ? CharMatcher.whitespace().trimFrom(cells.get(column)) : "";
  }

  /** Returns the first cell that holds anything, trimmed. */
  public String label() {
    for (int i = 0; i < cells.size(); i++) {
      String cell = trimmed(i);
      if (!cell.isEmpty()) {
        return cell;
      }
    }
    return "";
  }

  boolean isAllQuoted() {
    return forms.stream().allMatch(CellForm.QUOTED::equals);
  }

  public boolean isBlank() {
    return label().isEmpty();
  }

  boolean hasSeveralCells() {
    int filled = 0;
    for (int i = 0; i < cells.size() && filled < 2; i++) {
      filled += cells.get(i).isBlank() ? 0 : 1;
    }
    return filled > 1;
  }

  public long filledCells() {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** Returns roughly what it takes on the heap. */
  public int heapBytes() {
    int bytes = 128;
    for (String cell : cells) {
      bytes += 48 + cell.length();
    }
    return bytes;
  }
}
