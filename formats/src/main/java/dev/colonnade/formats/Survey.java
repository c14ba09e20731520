package dev.colonnade.formats;

import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ImmutableList;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.cells.CellShape;
import dev.colonnade.formats.cells.ColumnSurvey;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.TextInput;
import dev.colonnade.formats.grid.DataLines;
import dev.colonnade.formats.grid.Grid;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.Line;
import dev.colonnade.formats.grid.SummaryLines;
import dev.colonnade.formats.text.Accents;
import dev.colonnade.internal.sort.ReadAhead;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a file, to see what its columns hold.
 *
 * @param header null for JSON
 * @param headers the header of each column, or the name of each member
 * @param records how many lines or objects there are
 */
record Survey(
    @Nullable Header header, List<String> headers, List<ColumnSurvey> columns, long records) {
  /** With no key to go by, a line is named by its first cell. */
  static final ImmutableList<Integer> IDENTIFYING = ImmutableList.of(0);

  private static final int MOST_MEMBERS = 10_000;
  private static final int STRIDE = 4096;

  /** Looks just at the columns that {@code isWanted}. */
  static Survey ofGrid(Grid grid, Header header, IntPredicate isWanted, FileOptions options)
      throws IOException {

    List<ColumnSurvey> columns =
        Stream.generate(() -> new ColumnSurvey(options)).limit(header.width()).toList();
    int[] wanted = IntStream.range(0, header.width()).filter(isWanted).toArray();
    SummaryLines summaries = new SummaryLines(header, IDENTIFYING, options);
    Consumer<Line> look =
        line -> {
          header.checkShape(line);
          for (int column : wanted) {
            columns.get(column).see(line.trimmed(column), line.form(column), line.number());
          }
        };
    long records = 0;
    try (DataLines data = new DataLines(grid.under(header), options, IDENTIFYING);
        ReadAhead<Line> lines = new ReadAhead<>(data, Line::heapBytes)) {
      while (lines.hasNext()) {
        Line line = lines.next();
        if (!line.isBlank()) {
          summaries.read(line, look);
          report(++records);
        }
      }
    }
    summaries.atEnd();

    return new Survey(header, header.names().subList(0, header.width()), columns, records);
  }

  /** Looks at the cells of several columns as if they were one. */
  static ColumnSurvey ofColumns(
      Grid grid, Header header, List<Integer> columns, FileOptions options) throws IOException {
    ColumnSurvey cells = new ColumnSurvey(options);
    try (DataLines lines = new DataLines(grid.under(header), options, IDENTIFYING)) {
      lines.forEachRemaining(
          line ->
              columns.forEach(
                  column -> cells.see(line.trimmed(column), line.form(column), line.number())));
    }
    return cells;
  }

  private static void report(long records) {
    if (records % STRIDE == 0) {
      Progress.report(Progress.Stage.READING, STRIDE);
    }
  }

  static Survey ofJson(Path file, FileOptions options) throws IOException {
    Map<String, ColumnSurvey> members = new LinkedHashMap<>();

    JsonObjects.Members<Boolean> look =
        (in, line) -> {
          for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            JsonToken token = in.nextToken();
            if (token == JsonToken.VALUE_FALSE && name.equals(Accents.JSON_MEMBER)) {
              continue;
            }
            ColumnSurvey column =
                members.computeIfAbsent(
                    Accents.compose(TextInput.checkDecoded(name, options.encoding)),
                    unused -> new ColumnSurvey(options));
            if (members.size() > MOST_MEMBERS) {
              throw new InvalidInputException(
                  "the objects have more than " + Wording.count(MOST_MEMBERS, "name"),
                  "COPY the file into a family with the fields that you need");
            } else if (token.isStructStart()) {
              column.see(token == JsonToken.START_ARRAY ? CellShape.ARRAY : CellShape.MAP);
              in.skipChildren();
            } else if (token != JsonToken.VALUE_NULL) {
              column.see(
                  Accents.compose(in.getText().strip()),
                  token.isNumeric() ? CellForm.EXACT : CellForm.QUOTED,
                  line);
            }
          }
          return true;
        };
    long records = 0;
    try (JsonObjects objects = new JsonObjects(file, options)) {
      while (objects.next(look) != null) {
        report(++records);
      }
    }

    return new Survey(null, List.copyOf(members.keySet()), List.copyOf(members.values()), records);
  }
}
