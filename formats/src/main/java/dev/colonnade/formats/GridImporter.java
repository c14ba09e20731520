package dev.colonnade.formats;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.cells.CellParser;
import dev.colonnade.formats.cells.DateCells;
import dev.colonnade.formats.file.DateStyle;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.gradebook.GradebookAudit;
import dev.colonnade.formats.grid.AmbiguousText;
import dev.colonnade.formats.grid.DataLines;
import dev.colonnade.formats.grid.Grid;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.formats.grid.Line;
import dev.colonnade.formats.grid.SummaryLines;
import dev.colonnade.formats.xlsx.SheetCell;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.sort.ReadAhead;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports the lines of a CSV file or of a sheet. */
final class GridImporter extends Importer {
  private final Grid grid;
  private final ColumnMapping matched;
  private final Header header;
  private final CellParser parser;

  /** For each field, the column that fills it, or -1. */
  private final int[] columns;

  private final List<Integer> identifying;
  private final @Nullable UnpivotedColumns gradebook;
  private final SummaryLines summaries;
  private final AmbiguousText ambiguousText;

  /** Whether {@code ""} is null. A file that quotes all text has no other way to write one. */
  private final boolean isEmptyNull;

  private final Deque<EncodedRecord> ready = new ArrayDeque<>();
  private final DataLines data;
  private final ReadAhead<Line> lines;

  /** The first line with a number such as 1.234, or 0. */
  private long ambiguousPointLine;

  /** The cells in the {@code identifying} columns name a line. */
  GridImporter(
      Grid grid,
      ColumnMapping matched,
      List<Integer> identifying,
      Layout layout,
      FieldSources sources,
      FileOptions options)
      throws IOException {
    super(layout, sources, options);
    this.grid = grid;
    this.matched = matched;
    this.header = matched.header();
    this.parser = new CellParser(options, this::searchDateOrder);
    this.identifying = identifying;
    GradebookAudit audit = sources.unpivot.isEmpty() ? null : audit();
    try {
      this.columns = IntStream.range(0, layout.fields().size()).map(matched::of).toArray();
      if (audit != null && sources.unpivotedHeaders == null) {
        audit.checkColumns(kindOf(sources.unpivot.get(1)).isNumeric());
      }
      this.gradebook =
          audit == null ? null : new UnpivotedColumns(matched, layout, sources, parser);
    } catch (InvalidInputException e) {
      throw e.at(options.format.placeOf(header.line().number()));
    }
    if (audit != null) {
      audit.checkLines();
    }
    this.summaries = new SummaryLines(header, identifying, options);
    this.ambiguousText = new AmbiguousText(header, options);
    this.isEmptyNull =
        header.quotesAllText() && (options.use == FileOptions.Use.SELECT || options.isNull(""));
    this.data = openData();
    this.lines = new ReadAhead<>(data, Line::heapBytes);
  }

  private DataLines openData() throws IOException {
    return new DataLines(grid.under(header), options, identifying);
  }

  private GradebookAudit audit() throws IOException {
    List<String> listed = sources.unpivotedHeaders;
    List<Integer> taken =
        matched.unmatched().stream()
            .filter(
                column ->
                    listed == null
                        || HeaderMatcher.findAlike(listed, header.names().get(column)).isPresent())
            .toList();
    try (DataLines first = openData()) {
      return new GradebookAudit(header, taken, first, options);
    }
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    while (ready.isEmpty() && lines.hasNext()) {
      Line line = lines.next();
      if (!isBlank(line)) {
        summaries.read(line, this::read);
        ambiguousPointLine =
            ambiguousPointLine == 0 && parser.numbers().sawAmbiguousPoint()
                ? line.number()
                : ambiguousPointLine;
      } else if (isAllNulls(line)) {
        ready.add(layout.encode(Collections.nCopies(layout.fields().size(), null), line.number()));
      }
    }
    if (!ready.isEmpty()) {
      return ready.remove();
    }
    summaries.atEnd();
    InvalidInputException ambiguity = parser.numbers().unprovenPoint();
    // Spreadsheets put semicolons between cells where the comma is taken, as the decimal mark.
    if (ambiguity != null && options.delimiter == null && header.start().delimiter() == ';') {
      throw ambiguity.at(options.format.placeOf(ambiguousPointLine));
    }
    return endOfData();
  }

  /** A family of one record that is all nulls is exported as one blank line. */
  private boolean isAllNulls(Line blank) {
    return blank.number() == header.above() + (header.isRecord() ? 1 : 2)
        && layout.fields().stream().allMatch(Field::nullable)
        && !lines.hasNext();
  }

  /** Quoted empty cells are a record of empty strings, if every required field can be one. */
  private boolean isBlank(Line line) {
    for (String cell : line.cells()) {
      if (!CharMatcher.whitespace().matchesAllOf(cell)) {
        return false;
      }
    }
    return !line.hasQuotes()
        || gradebook != null
        || sources.number >= 0
        || matched.matches().keySet().stream()
            .map(layout.fields()::get)
            .anyMatch(
                field ->
                    !field.nullable()
                        && field.type().kind() != Kind.TEXT
                        && !field.type().kind().isDynamic());
  }

  private void read(Line line) {
    header.checkShape(line);
    List<@Nullable Object> record = newRecord();
    for (int field = 0; field < columns.length; field++) {
      if (columns[field] >= 0) {
        record.set(field, valueOf(line, columns[field], field));
      }
    }
    if (gradebook == null) {
      ready.add(layout.encode(record, line.number()));
    } else {
      unpivot(line, record, gradebook);
    }
  }

  private void unpivot(Line line, List<@Nullable Object> record, UnpivotedColumns book) {
    book.checkHeaded(line.cells());
    book.columns()
        .forEach(
            (column, subject) -> {
              Object value;
              try {
                value =
                    line.cells().get(column).isEmpty()
                        ? null
                        : valueOf(line, column, sources.unpivot.get(1));
              } catch (InvalidInputException e) {
                throw book.blame(e, column);
              }
              if (value != null) {
                record.set(sources.unpivot.get(0), subject);
                record.set(sources.unpivot.get(1), value);
                ready.add(encodeGrade(record, line));
              }
            });
  }

  /** Canvas lists a test student, who has no id. */
  private EncodedRecord encodeGrade(List<@Nullable Object> record, Line line) {
    if (identifying.stream()
        .anyMatch(column -> line.trimmed(column).isEmpty() && !line.isQuoted(column))) {
      throw new InvalidInputException(
          "it has grades, and nothing says whose they are",
          "fill that in, or leave it out WITH skip = "
              + Wording.visible(
                  Values.toLiteral(
                      Stream.concat(options.skipped.stream(), Stream.of(line.label())).toList())));
    }
    return layout.encode(record, line.number());
  }

  private @Nullable Object valueOf(Line line, int column, int position) {
    Field field = layout.fields().get(position);
    String cell = column < line.cells().size() ? line.cells().get(column) : "";
    CellForm form = isEmptyNull && cell.isEmpty() ? CellForm.BARE : line.form(column);
    if (form == CellForm.ERROR && !options.isNull(cell)) {
      throw field.blame(errorIn(cell));
    }
    Object value = parser.parse(cell, form, field);
    if (value instanceof String text) {
      try {
        ambiguousText.check(text, form, column);
      } catch (InvalidInputException e) {
        throw field.blame(e);
      }
    }
    return value;
  }

  /** Reads the file again, so that one option names all of its errors. */
  private InvalidInputException errorIn(String cell) {
    if (cell.equals(SheetCell.UNCALCULATED)) {
      return new InvalidInputException(
          "the cell has a formula, and the workbook does not have its result",
          "open it in a spreadsheet program, have that recalculate it, and save it again");
    }
    Set<String> nulls = new LinkedHashSet<>(options.nullTexts);
    try (DataLines again = openData()) {
      again.forEachRemaining(
          line ->
              IntStream.range(0, line.cells().size())
                  .filter(
                      column -> line.form(column) == CellForm.ERROR && nulls.size() < NAMES_LISTED)
                  .forEach(column -> nulls.add(line.trimmed(column))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    nulls.remove(SheetCell.UNCALCULATED);
    return new InvalidInputException(
        "the cell has the error " + Wording.excerpt(cell) + ", which is no value",
        "correct it; or to read errors as NULL, say WITH null = "
            + Wording.visible(Values.toLiteral(nulls.size() == 1 ? cell : List.copyOf(nulls))));
  }

  /** Reads the file again, as far as the first date that shows whether the day comes first. */
  private DateStyle.@Nullable Order searchDateOrder() {
    List<Integer> dated =
        new ArrayList<>(Multimaps.filterKeys(matched.matches(), this::isTemporal).values());
    if (options.unpivots() && isTemporal(sources.unpivot.get(1))) {
      dated.addAll(matched.unmatched());
    }
    Stream<String> inHeader =
        options.unpivots() && isTemporal(sources.unpivot.get(0))
            ? header.names().stream()
            : Stream.empty();
    try (DataLines again = openData()) {
      return Stream.concat(
              inHeader, Streams.stream(again).flatMap(line -> dated.stream().map(line::trimmed)))
          .map(DateCells::evidenceIn)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isTemporal(int field) {
    return kindOf(field).isTemporal();
  }

  private Kind kindOf(int field) {
    return layout.fields().get(field).type().kind();
  }

  @Override
  List<String> notes() {
    List<String> notes = new ArrayList<>(grid.notes());
    if (header.above() > 0 && !header.isRecord()) {
      notes.add(
          "skipped " + Wording.count(header.above(), options.format.unit()) + " above the header");
    }
    notes.addAll(note("skipped " + options.format.unit() + "s", data.leftOut()));
    if (gradebook != null) {
      notes.addAll(
          note(
              "took headers",
              gradebook.columns().keySet().stream().map(header.names()::get).toList()));
    }
    return notes;
  }

  @Override
  List<String> mismatches() {
    List<String> notes = new ArrayList<>();
    if (header.names().get(0).isEmpty() && !matched.matches().containsValue(0)) {
      notes.add("skipped the first column, which has no header");
    }
    notes.addAll(
        note(
            "skipped headers",
            matched.unmatched().stream()
                .filter(i -> gradebook == null || !gradebook.columns().containsKey(i))
                .map(header.names()::get)
                .toList()));
    notes.addAll(
        note(
            "fields with no header",
            sources.fromFile().stream()
                .filter(
                    field ->
                        columns[field] < 0
                            && !layout.fields().get(field).equals(FamilySchema.EXTRAS))
                .map(sources::headerOf)
                .toList()));
    return notes;
  }

  @Override
  public void close() throws IOException {
    try (data) {
      lines.close();
    }
  }
}
