package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import dev.colonnade.errors.Wording;
import dev.colonnade.query.text.CellText;
import dev.colonnade.query.text.RecordOutput;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records in aligned columns, for people. The first of a long result set the widths for the rest.
 */
final class TableOutput implements RecordOutput {
  private static final int MEASURED_RECORDS = 1000;

  /** A longer cell sticks out, so that one does not pad a thousand others. */
  private static final int WIDEST_COLUMN = 80;

  private final List<String> headings;
  private final Writer out;
  private final int[] widths;
  private final boolean[] numeric;
  private final List<List<String>> held = new ArrayList<>();
  private boolean started;

  TableOutput(List<String> headings, Writer out) {
    this.headings = headings;
    this.out = out;
    this.widths = headings.stream().mapToInt(Wording::width).toArray();
    this.numeric = new boolean[widths.length];
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    List<String> cells =
        record.stream()
            .map(value -> value == null ? "NULL" : Wording.visible(CellText.of(value)))
            .toList();
    if (started) {
      line(cells);
      return;
    }
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_COLUMN, Wording.width(cells.get(i))));
      numeric[i] |= record.get(i) instanceof Number;
    }
    held.add(cells);
    if (held.size() == MEASURED_RECORDS) {
      start();
    }
  }

  @Override
  public void finish() throws IOException {
    if (!started) {
      start();
    }
    out.write('\n');
  }

  private void start() throws IOException {
    started = true;
    line(headings);
    out.write(
        IntStream.of(widths)
            .mapToObj(width -> "─".repeat(width + 2))
            .collect(joining("┼", "", "\n")));
    for (List<String> cells : held) {
      line(cells);
    }
    held.clear();
  }

  private void line(List<String> cells) throws IOException {
    StringJoiner line = new StringJoiner(" │ ", " ", "");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - Wording.width(cells.get(i))));
      line.add(numeric[i] ? padding + cells.get(i) : cells.get(i) + padding);
    }
    out.write(line.toString().stripTrailing() + "\n");
  }
}
