package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.colonnade.formats.text.RecordOutput;
import dev.colonnade.internal.json.Json;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records in aligned columns, for people. The first of a long result set the widths for the rest.
 */
final class TableOutput implements RecordOutput {
  private static final int MEASURED_RECORDS = 1000;

  /** A longer cell sticks out or wraps, so that one does not pad a thousand others. */
  private static final int WIDEST_COLUMN = 80;

  /** Text is not wrapped any narrower. */
  private static final int NARROWEST_COLUMN = 10;

  private final List<String> headings;
  private final Writer out;
  private final int screenColumns;
  private final int[] wanted;
  private final boolean[] numeric;
  private final List<List<String>> held = new ArrayList<>();

  /** The widths of the table in progress; none while records are listed a field to a line. */
  private int @Nullable [] widths;

  /**
   * With a screen of more than 0 columns, no line is wider: text wraps, the table starts anew if
   * later records need more room, and records that cannot fit side by side are listed.
   */
  TableOutput(List<String> headings, Writer out, int screenColumns) {
    this.headings = headings.stream().map(Wording::visible).toList();
    this.out = out;
    this.screenColumns = screenColumns;
    this.wanted = this.headings.stream().mapToInt(Wording::width).toArray();
    this.numeric = new boolean[wanted.length];
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    List<String> cells =
        record.stream()
            .map(value -> value == null ? "NULL" : Wording.visible(Json.readable(value)))
            .toList();
    if (widths != null && screenColumns == 0) {
      line(cells, widths, numeric);
      return;
    }
    for (int i = 0; i < wanted.length; i++) {
      wanted[i] = Math.max(wanted[i], Math.min(WIDEST_COLUMN, Wording.width(cells.get(i))));
      numeric[i] |= record.get(i) instanceof Number;
    }
    held.add(cells);
    if (held.size() == MEASURED_RECORDS) {
      release();
    }
  }

  @Override
  public void finish() throws IOException {
    release();
    out.write('\n');
  }

  private void release() throws IOException {
    int[] fitted = fit();
    if (fitted.length > 0 && !Arrays.equals(fitted, widths)) {
      out.write(widths == null ? "" : "\n");
      record(headings, fitted);
      out.write(
          IntStream.of(fitted)
              .mapToObj(width -> "─".repeat(width + 2))
              .collect(joining("┼", "", "\n")));
    }
    widths = fitted;
    for (List<String> cells : held) {
      if (fitted.length > 0) {
        record(cells, fitted);
      } else {
        list(cells);
      }
    }
    held.clear();
  }

  /** Narrows the widest text until the table fits. Returns no widths if it cannot. */
  private int[] fit() {
    int[] fitted = wanted.clone();
    int excess = IntStream.of(fitted).map(width -> width + 3).sum() - 1 - screenColumns;
    Queue<Integer> widestFirst =
        new PriorityQueue<>(
            Comparator.<Integer>comparingInt(i -> -fitted[i]).thenComparingInt(i -> i));
    IntStream.range(0, fitted.length).filter(i -> !numeric[i]).forEach(widestFirst::add);
    for (; screenColumns > 0 && excess > 0; excess--) {
      Integer widest = widestFirst.poll();
      if (widest == null || fitted[widest] <= NARROWEST_COLUMN) {
        return new int[0];
      }
      fitted[widest]--;
      widestFirst.add(widest);
    }
    return fitted;
  }

  private void list(List<String> cells) throws IOException {
    int room = Math.max(4, screenColumns - 5);
    int names = Math.min(room / 2, headings.stream().mapToInt(Wording::width).max().orElse(0));
    out.write("─".repeat(names + 2) + "┬" + "─".repeat(room - names + 2) + "\n");
    for (int i = 0; i < cells.size(); i++) {
      wrapped(
          List.of(headings.get(i), cells.get(i)), new int[] {names, room - names}, new boolean[2]);
    }
  }

  private void record(List<String> cells, int[] widths) throws IOException {
    if (screenColumns == 0) {
      line(cells, widths, numeric);
    } else {
      wrapped(cells, widths, numeric);
    }
  }

  private void wrapped(List<String> cells, int[] widths, boolean[] rightAligned)
      throws IOException {
    List<List<String>> pieces =
        IntStream.range(0, widths.length)
            .mapToObj(i -> Wrapping.wrap(cells.get(i), widths[i]))
            .toList();
    int height = pieces.stream().mapToInt(List::size).max().orElse(0);
    for (int i = 0; i < height; i++) {
      int level = i;
      line(Lists.transform(pieces, cell -> Iterables.get(cell, level, "")), widths, rightAligned);
    }
  }

  private void line(List<String> cells, int[] widths, boolean[] rightAligned) throws IOException {
    StringJoiner line = new StringJoiner(" │ ", " ", "");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - Wording.width(cells.get(i))));
      line.add(rightAligned[i] ? padding + cells.get(i) : cells.get(i) + padding);
    }
    out.write(line.toString().stripTrailing() + "\n");
  }
}
