package dev.colonnade.formats.grid;

import com.google.common.base.CharMatcher;
import com.google.common.collect.AbstractIterator;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.Ambiguities;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines under a header that are records. It leaves out those that the options {@code skip} and
 * {@code footer} name, and a gradebook's captions: the lines between its header and its first
 * student.
 */
public final class DataLines extends AbstractIterator<Line> implements Closeable {
  private final Grid.Lines lines;
  private final FileOptions options;
  private final List<Integer> identifying;

  private final Deque<Line> held = new ArrayDeque<>();
  private final List<Line> captions = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();
  private boolean sawRecord;

  /** A line is named by its first cell, and by those in the {@code identifying} columns. */
  public DataLines(Grid.Lines lines, FileOptions options, List<Integer> identifying) {
    this.identifying = identifying;
    this.lines = lines;
    this.options = options;
  }

  @Override
  protected @Nullable Line computeNext() {
    for (Line line = aboveFooter(); line != null; line = aboveFooter()) {
      if (!isSkipped(line) && (sawRecord || !isCaption(line))) {
        sawRecord = sawRecord || !line.isBlank();
        return line;
      } else if (!sawRecord && captions.size() < Grid.SEARCHED_LINES) {
        captions.add(line);
      }
      note(line);
    }
    held.forEach(this::note);
    return endOfData();
  }

  /** Empty lines do not count towards a footer. */
  private @Nullable Line aboveFooter() {
    while (held.size() <= options.footer && lines.hasNext()) {
      Line line = lines.next();
      if (options.footer == 0 || !line.isBlank()) {
        held.add(line);
      }
    }
    return held.size() > options.footer ? held.remove() : null;
  }

  private boolean isSkipped(Line line) {
    return !options.skipped.isEmpty()
        && (options.skipped.contains(line.label())
            || identifying.stream()
                .anyMatch(column -> options.skipped.contains(line.trimmed(column))));
  }

  /** A caption is named like one, or has neither a student nor a grade. */
  private boolean isCaption(Line line) {
    return options.unpivots()
        && !line.isBlank()
        && !options.kept.contains(line.label())
        && (Ambiguities.isCaption(line.label())
            || (!identifying.isEmpty()
                && identifying.stream().allMatch(column -> line.trimmed(column).isEmpty())
                && line.cells().stream()
                    .allMatch(
                        cell ->
                            cell.isBlank()
                                || (cell.length() > 2
                                    && CharMatcher.inRange('0', '9').matchesNoneOf(cell)))));
  }

  private void note(Line line) {
    if (leftOut.size() < Grid.SEARCHED_LINES) {
      leftOut.add(line.number() + " (" + line.label() + ")");
    }
  }

  /** Returns the lines that were left out above the first record. */
  public List<Line> captions() {
    return captions;
  }

  /** Returns the first of the lines that were left out, each by its number and its first cell. */
  public List<String> leftOut() {
    return leftOut;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
