package dev.colonnade.formats;

import com.google.common.base.CharMatcher;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One line of a grid.
 *
 * @param number that of the row, or of the line of text on which it starts
 * @param quoted the cells whose text is taken as it stands
 * @param exact the quoted cells that a program wrote, in which a point is always the decimal mark
 */
record Line(long number, List<String> cells, BitSet quoted, BitSet exact) {
  /** How literally the text of a cell is taken. */
  enum Form {
    /** It is trimmed, and may stand for null. */
    BARE,
    /** Text keeps its spaces, and may be empty. */
    QUOTED,
    /** Also, a point is the decimal mark, and an apostrophe guards no formula. */
    EXACT
  }

  Form form(int column) {
    return exact.get(column) ? Form.EXACT : quoted.get(column) ? Form.QUOTED : Form.BARE;
  }

  /** Returns a cell without the spaces around it; empty, if the line is too short. */
  String trimmed(int column) {
    return column < cells.size() ? CharMatcher.whitespace().trimFrom(cells.get(column)) : "";
  }

  /** Returns the first cell that holds anything, trimmed. */
  String label() {
    for (int i = 0; i < cells.size(); i++) {
      String cell = trimmed(i);
      if (!cell.isEmpty()) {
        return cell;
      }
    }
    return "";
  }

  boolean isAllQuoted() {
    return IntStream.range(0, cells.size()).allMatch(i -> form(i) == Form.QUOTED);
  }

  boolean isBlank() {
    return label().isEmpty();
  }

  long filledCells() {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  /** Returns roughly what it takes on the heap. */
  int heapBytes() {
    int bytes = 128;
    for (String cell : cells) {
      bytes += 48 + cell.length();
    }
    return bytes;
  }
}
