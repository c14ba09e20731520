package dev.colonnade.query.copy;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.io.CharStreams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.sort.ReadAhead;
import dev.colonnade.query.text.Ambiguities;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports CSV. */
final class CsvImporter extends Importer {
  private final Path file;
  private final HeaderMatcher matcher;
  private final CsvHeader header;
  private final CellParser parser;

  /** For each field, the column that fills it, or -1. */
  private final int[] columns;

  private final @Nullable Gradebook gradebook;
  private final SummaryLines summaries;
  private final Deque<EncodedRecord> ready = new ArrayDeque<>();
  private final Reader in;
  private final DataLines data;
  private final ReadAhead<CsvLines.Line> lines;

  /** The first line with a number such as 1.234, or 0. */
  private long doubtfulLine;

  CsvImporter(Path file, Layout layout, CopyOptions options) throws IOException {
    super(layout, options);
    this.file = file;
    this.matcher = new HeaderMatcher(layout, options);
    try (Reader start = TextInput.open(file, options.encoding)) {
      this.header = CsvHeader.find(start, matcher, options);
    }
    this.parser = new CellParser(options, this::searchDateOrder);
    try {
      this.columns = IntStream.range(0, layout.fields().size()).map(this::columnOf).toArray();
      this.gradebook =
          options.unpivot.isEmpty() ? null : new Gradebook(header, layout, options, parser);
    } catch (InvalidInputException e) {
      throw e.at("line " + (header.above() + 1));
    }
    this.summaries = new SummaryLines(options, identifyingColumns());
    this.in = TextInput.open(file, options.encoding);
    this.data = dataOf(in);
    this.lines = new ReadAhead<>(data, CsvLines.Line::heapBytes);
  }

  private DataLines dataOf(Reader reader) throws IOException {
    CharStreams.skipFully(reader, header.offset());
    CsvLines all = new CsvLines(reader, header.delimiter(), header.above(), options.encoding);
    all.next();
    return new DataLines(all, options, identifyingColumns());
  }

  private List<Integer> identifyingColumns() {
    return IntStream.of(columns)
        .limit(layout.identitySize())
        .filter(column -> column >= 0)
        .boxed()
        .toList();
  }

  private int columnOf(int field) {
    List<Integer> matches = header.matches().get(field);
    if (matches.size() > 1) {
      throw new InvalidInputException(
          "columns "
              + (matches.get(0) + 1)
              + " and "
              + (matches.get(1) + 1)
              + " both have the header "
              + Values.describe(matcher.headerOf(field)),
          "rename one");
    }
    return Iterables.getOnlyElement(matches, -1);
  }

  @Override
  protected @Nullable EncodedRecord computeNext() {
    while (ready.isEmpty() && lines.hasNext()) {
      CsvLines.Line line = lines.next();
      if (!isBlank(line)) {
        take(line);
      } else if (isAllNulls(line)) {
        ready.add(layout.encode(Collections.nCopies(layout.fields().size(), null), line.number()));
      }
    }
    if (!ready.isEmpty()) {
      return ready.remove();
    }
    summaries.atEnd();
    InvalidInputException doubt = parser.numbers().unprovenPoint();
    // Spreadsheets put semicolons between cells where the comma is taken, as the decimal mark.
    if (doubt != null && options.delimiter == null && header.delimiter() == ';') {
      throw doubt.at("line " + doubtfulLine);
    }
    return endOfData();
  }

  private void take(CsvLines.Line line) {
    try {
      header.checkShape(line);
      read(line);
    } catch (InvalidInputException e) {
      summaries.explain(line);
      throw e.at("line " + line.number());
    }
    summaries.see(line);
    if (doubtfulLine == 0 && parser.numbers().sawDoubtfulPoint()) {
      doubtfulLine = line.number();
    }
  }

  /** A family of one record that is all nulls is exported as one blank line. */
  private boolean isAllNulls(CsvLines.Line blank) {
    return blank.number() == header.above() + 2L
        && layout.fields().stream().allMatch(Field::nullable)
        && !lines.hasNext();
  }

  /** Quoted empty cells are a record of empty strings, if every required field can be one. */
  private boolean isBlank(CsvLines.Line line) {
    for (String cell : line.cells()) {
      if (!CharMatcher.whitespace().matchesAllOf(cell)) {
        return false;
      }
    }
    return line.quoted().isEmpty()
        || gradebook != null
        || header.matches().keySet().stream()
            .map(layout.fields()::get)
            .anyMatch(
                field ->
                    !field.nullable()
                        && field.type().kind() != Kind.TEXT
                        && !field.type().kind().isDynamic());
  }

  private void read(CsvLines.Line line) {
    List<@Nullable Object> record = newRecord();
    for (int field = 0; field < columns.length; field++) {
      if (columns[field] >= 0) {
        record.set(field, valueOf(line, columns[field], field));
      }
    }
    if (gradebook == null) {
      ready.add(encode(record, line.number()));
    } else {
      unpivot(line, record, gradebook);
    }
  }

  private void unpivot(CsvLines.Line line, List<@Nullable Object> record, Gradebook book) {
    book.checkHeaded(line.cells());
    book.columns()
        .forEach(
            (column, subject) -> {
              try {
                Object value =
                    line.cells().get(column).isEmpty()
                        ? null
                        : valueOf(line, column, options.unpivot.get(1));
                if (value != null) {
                  record.set(options.unpivot.get(0), subject);
                  record.set(options.unpivot.get(1), value);
                  ready.add(encode(record, line.number()));
                }
              } catch (InvalidInputException e) {
                throw book.blame(e, column);
              }
            });
  }

  private @Nullable Object valueOf(CsvLines.Line line, int column, int position) {
    Field field = layout.fields().get(position);
    boolean quoted = line.quoted().get(column);
    Object value = parser.parse(line.cells().get(column), quoted, field);
    if (!quoted && value instanceof String text) {
      checkBareText(text, column, field);
    }
    return value;
  }

  /** Refuses text without quotes that the program which wrote it may have meant otherwise. */
  private void checkBareText(String text, int column, Field field) {
    if (Ambiguities.isEscapedNull(text)
        || (Ambiguities.isMissingValue(text) && header.line().quoted().get(column))) {
      throw field.blame(
          new InvalidInputException(
              Values.describe(text) + " is ambiguous: it could be text, or stand for no value",
              "say WITH null = "
                  + Values.describe(text)
                  + "; if it is text, put it in double quotes"));
    } else if (text.contains("\\\"") && !text.replace("\\\"", "").contains("\"")) {
      throw field.blame(
          new InvalidInputException(
              "a backslash stands before each quote, but escapes nothing in CSV",
              CsvLines.QUOTING));
    }
  }

  private DateCells.@Nullable Order searchDateOrder() {
    List<Integer> dated = new ArrayList<>();
    header
        .matches()
        .forEach((field, column) -> dated.addAll(isTemporal(field) ? List.of(column) : List.of()));
    Stream<String> inHeader = Stream.empty();
    if (!options.unpivot.isEmpty()) {
      inHeader = isTemporal(options.unpivot.get(0)) ? header.names().stream() : inHeader;
      dated.addAll(isTemporal(options.unpivot.get(1)) ? header.unmatchedColumns() : List.of());
    }
    try (Reader again = TextInput.open(file, options.encoding)) {
      Stream<String> inCells =
          Streams.stream(dataOf(again))
              .flatMap(
                  line ->
                      dated.stream().filter(i -> i < line.cells().size()).map(line.cells()::get));
      return Stream.concat(inHeader, inCells)
          .map(cell -> DateCells.evidenceIn(cell.strip()))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isTemporal(int field) {
    return layout.fields().get(field).type().kind().isTemporal();
  }

  @Override
  List<String> notes() {
    List<String> notes = new ArrayList<>(super.notes());
    if (header.above() > 0) {
      notes.add("skipped " + Wording.count(header.above(), "line") + " above the header");
    }
    notes.addAll(note("skipped lines", data.leftOut()));
    if (header.names().get(0).isEmpty() && !header.matches().containsValue(0)) {
      notes.add("skipped the first column, which has no header");
    }
    notes.addAll(
        note(
            "skipped headers",
            header.unmatchedColumns().stream()
                .filter(i -> gradebook == null || !gradebook.columns().containsKey(i))
                .map(header.names()::get)
                .toList()));
    notes.addAll(
        note(
            "fields with no header",
            matcher.fromHeaders().stream()
                .filter(
                    field ->
                        columns[field] < 0
                            && !layout.fields().get(field).equals(FamilySchema.EXTRAS))
                .map(matcher::headerOf)
                .toList()));
    return notes;
  }

  @Override
  public void close() throws IOException {
    lines.close();
    in.close();
  }
}
