package dev.colonnade.query.copy;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines under a header, but for those that the options {@code skip} and {@code footer} name.
 */
final class DataLines extends AbstractIterator<CsvLines.Line> {
  private final Iterator<CsvLines.Line> lines;
  private final CopyOptions options;
  private final List<Integer> identifying;
  private final Deque<CsvLines.Line> held = new ArrayDeque<>();
  private final List<String> leftOut = new ArrayList<>();

  /** A line is named by its first cell, and by those in the {@code identifying} columns. */
  DataLines(Iterator<CsvLines.Line> lines, CopyOptions options, List<Integer> identifying) {
    this.identifying = identifying;
    this.lines = lines;
    this.options = options;
  }

  @Override
  protected CsvLines.@Nullable Line computeNext() {
    for (CsvLines.Line line = aboveFooter(); line != null; line = aboveFooter()) {
      if (!isSkipped(line)) {
        return line;
      }
      note(line);
    }
    held.forEach(this::note);
    return endOfData();
  }

  /** Empty lines do not count towards a footer. */
  private CsvLines.@Nullable Line aboveFooter() {
    while (held.size() <= options.footer && lines.hasNext()) {
      CsvLines.Line line = lines.next();
      if (options.footer == 0 || !line.label().isEmpty()) {
        held.add(line);
      }
    }
    return held.size() > options.footer ? held.remove() : null;
  }

  private boolean isSkipped(CsvLines.Line line) {
    return !options.skipped.isEmpty()
        && (options.skipped.contains(line.label())
            || identifying.stream()
                .anyMatch(
                    column ->
                        options.skipped.contains(Iterables.get(line.cells(), column, "").strip())));
  }

  private void note(CsvLines.Line line) {
    if (leftOut.size() <= Importer.NAMES_LISTED) {
      leftOut.add(line.number() + " (" + line.label() + ")");
    }
  }

  /** Returns the first of the lines that were left out, each by its number and its first cell. */
  List<String> leftOut() {
    return leftOut;
  }
}
