package dev.colonnade.query.copy;

import com.google.common.collect.AbstractIterator;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines under a spreadsheet's data, such as its totals. */
final class Footer {
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?iu)((class|grand|sub)"
              + " ?)?(totals?|totaux|sum|average|avg|mean|median|moyennes?|médiane|summe|durchschnitt|promedio)("
              + " de (la )?classe| générale)? ?:?");

  private Footer() {}

  /** Returns all but the last {@code count} lines that hold something, and no empty ones. */
  static Iterator<CsvLines.Line> leftOut(long count, Iterator<CsvLines.Line> lines) {
    Deque<CsvLines.Line> held = new ArrayDeque<>();
    return new AbstractIterator<>() {
      @Override
      protected CsvLines.@Nullable Line computeNext() {
        while (held.size() <= count && lines.hasNext()) {
          CsvLines.Line line = lines.next();
          if (!line.cells().stream().allMatch(String::isBlank)) {
            held.add(line);
          }
        }
        return held.size() > count ? held.remove() : endOfData();
      }
    };
  }

  /** Refuses a cell that names its line as a summary of the others. */
  static void refuseSummary(String cell) {
    if (SUMMARY.matcher(cell.strip()).matches()) {
      throw new InvalidInputException(
          Values.describe(cell.strip()) + " sounds like a summary of the other lines",
          "leave out the last line WITH footer = 1, or the last two with 2; if it is a record, say"
              + " footer = 0");
    }
  }
}
