package dev.colonnade.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.colonnade.formats.text.RecordOutput;
import dev.colonnade.internal.json.Json;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.query.Rows;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records as the nested sorted map that they come from: each row key once, its supercolumns under
 * it, their columns under them, and each column's tuple beside its name. The first line is the
 * legend.
 */
final class MapOutput implements RecordOutput {
  private static final String ARROW = " → ";

  /** For each level of the map that the result shows, the positions of its fields. */
  private final List<List<Integer>> levels;

  private final List<Integer> tuple;
  private final Writer out;
  private List<String> previous = List.of();

  MapOutput(List<String> headings, Rows.Nesting nesting, Writer out) throws IOException {
    this.out = out;
    this.tuple = nesting.tuple();
    this.levels =
        Stream.of(nesting.key(), nesting.superColumn(), nesting.column())
            .filter(positions -> !positions.isEmpty())
            .toList();
    String legend = String.join(ARROW, pathOf(Lists.transform(headings, Wording::visible)));
    out.write(legend + "\n\n");
  }

  @Override
  public void write(List<? extends @Nullable Object> record) throws IOException {
    List<String> path = pathOf(record.stream().map(MapOutput::show).toList());
    int leaf = Math.max(0, levels.size() - 1);
    int depth = 0;
    while (depth < leaf && !previous.isEmpty() && path.get(depth).equals(previous.get(depth))) {
      depth++;
    }
    for (; depth < leaf; depth++) {
      out.write("  ".repeat(depth) + path.get(depth) + "\n");
    }
    out.write("  ".repeat(leaf) + String.join(ARROW, path.subList(leaf, path.size())) + "\n");
    previous = path;
  }

  /** Returns the name at each level, then the tuple if there is one. */
  private List<String> pathOf(List<String> cells) {
    List<String> path = new ArrayList<>();
    for (List<Integer> level : levels) {
      path.add(level.size() == 1 ? cells.get(level.get(0)) : group(level, cells));
    }
    if (!tuple.isEmpty()) {
      path.add(group(tuple, cells));
    }
    return path;
  }

  private static String group(List<Integer> positions, List<String> cells) {
    return positions.stream().map(cells::get).collect(joining(", ", "(", ")"));
  }

  /** Text is quoted, so that a comma or an arrow in it cannot pass for structure. */
  private static String show(@Nullable Object value) {
    return Wording.visible(
        value instanceof String text
            ? "'" + text.replace("'", "''") + "'"
            : value == null ? "NULL" : Json.readable(value));
  }

  @Override
  public void finish() throws IOException {
    out.write('\n');
  }
}
