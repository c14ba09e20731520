package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import com.google.common.io.CharStreams;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.records.Draft;
import dev.colonnade.records.Layout;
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
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports CSV. */
final class CsvImporter extends Importer {
  private final Path file;
  private final HeaderMatcher matcher;
  private final CsvHeader header;
  private final CellParser parser;

  /** In pairs: the position of a cell, and the field that it fills. */
  private final int[] sources;

  /** In a gradebook, the value that the header of each unpivoted column stands for. */
  private final Map<Integer, Object> unpivoted = new LinkedHashMap<>();

  private final int namedWidth;
  private final Deque<Draft> ready = new ArrayDeque<>();
  private final Reader in;
  private final Iterator<CsvLines.Line> lines;

  CsvImporter(Path file, Layout layout, CopyOptions options) throws IOException {
    super(layout, options);
    this.file = file;
    this.matcher = new HeaderMatcher(layout, options);
    try (Reader start = TextInput.open(file, options.encoding)) {
      this.header = CsvHeader.find(start, matcher, options);
    }
    this.parser = new CellParser(options, this::searchDateOrder);
    List<String> names = header.names();
    this.namedWidth =
        1 + IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty()).max().orElse(0);
    try {
      this.sources =
          header.matches().keySet().stream()
              .sorted()
              .flatMapToInt(field -> IntStream.of(onlyHeaderOf(field), field))
              .toArray();
      if (!options.unpivot.isEmpty()) {
        findUnpivoted();
      }
    } catch (InvalidInputException e) {
      throw e.at("line " + (header.above() + 1));
    }
    this.in = TextInput.open(file, options.encoding);
    this.lines = dataOf(in);
  }

  private Iterator<CsvLines.Line> dataOf(Reader reader) throws IOException {
    CharStreams.skipFully(reader, header.offset());
    CsvLines all = new CsvLines(reader, header.delimiter(), header.above(), options.encoding);
    all.next();
    return options.footer == null ? all : Footer.leftOut(options.footer, all);
  }

  private int onlyHeaderOf(int field) {
    List<Integer> columns = header.matches().get(field);
    if (columns.size() > 1) {
      throw new InvalidInputException(
          "columns "
              + (columns.get(0) + 1)
              + " and "
              + (columns.get(1) + 1)
              + " both have the header "
              + Values.describe(matcher.headerOf(field)),
          "rename one");
    }
    return columns.get(0);
  }

  private void findUnpivoted() {
    List<String> listed = options.unpivotedHeaders;
    Field field = layout.fields().get(options.unpivot.get(0));
    for (int column : unmatchedColumns()) {
      String name = header.names().get(column);
      String spelling =
          listed == null
              ? name
              : listed.stream()
                  .filter(each -> HeaderMatcher.areAlike(each, name))
                  .findFirst()
                  .orElse(null);
      Object value = spelling == null ? null : parser.parse(spelling, /* quoted= */ false, field);
      if (value != null && unpivoted.containsValue(value)) {
        throw new InvalidInputException(
            "two columns have the header " + Values.describe(name), "rename one");
      } else if (value != null) {
        unpivoted.put(column, value);
      }
    }
    for (String name : requireNonNullElse(listed, List.<String>of())) {
      if (header.names().stream().noneMatch(each -> HeaderMatcher.areAlike(each, name))) {
        throw new InvalidInputException(
            "the header has no " + Values.describe(name), Wording.suggest(name, header.names()));
      }
    }
    if (unpivoted.isEmpty()) {
      throw new InvalidInputException(
          "no header is left to unpivot", "a gradebook has a column for each " + field.name());
    }
  }

  private List<Integer> unmatchedColumns() {
    Set<Integer> matched = Set.copyOf(header.matches().values());
    return IntStream.range(0, header.names().size())
        .filter(i -> !matched.contains(i) && !header.names().get(i).isEmpty())
        .boxed()
        .toList();
  }

  @Override
  protected @Nullable Draft computeNext() {
    while (ready.isEmpty() && lines.hasNext()) {
      CsvLines.Line line = lines.next();
      try {
        if (!isBlank(line)) {
          checkShape(line);
          read(line);
        } else if (isAllNulls(line)) {
          ready.add(layout.draft(Collections.nCopies(layout.fields().size(), null), line.number()));
        }
      } catch (InvalidInputException e) {
        throw e.at("line " + line.number());
      }
    }
    return ready.isEmpty() ? endOfData() : ready.remove();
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
        || !unpivoted.isEmpty()
        || header.matches().keySet().stream()
            .map(layout.fields()::get)
            .anyMatch(
                field ->
                    !field.nullable()
                        && field.type().kind() != Kind.TEXT
                        && !field.type().kind().isDynamic());
  }

  private void checkShape(CsvLines.Line line) {
    List<String> cells = line.cells();
    int width = cells.size();
    while (width > namedWidth && cells.get(width - 1).isBlank()) {
      width--;
    }
    if (width < namedWidth || width > header.names().size()) {
      throw new InvalidInputException(
          "it has " + Wording.count(width, "cell") + ", but the header has " + namedWidth,
          width < namedWidth
              ? "give every line all its cells, even the empty ones"
              : "a cell that holds "
                  + Values.describe(String.valueOf(header.delimiter()))
                  + " goes in double quotes");
    } else if (width > 1 && line.quoted().isEmpty() && cells.equals(header.names())) {
      throw new InvalidInputException(
          "it repeats the header",
          "take it out; if it is a record, put its cells in double quotes");
    }
    for (int i = 0; !unpivoted.isEmpty() && options.unpivotedHeaders == null && i < width; i++) {
      if (header.names().get(i).isEmpty() && !cells.get(i).isBlank()) {
        throw new InvalidInputException(
            "column " + (i + 1) + " has a value but no header",
            "give it one, or list the columns to take WITH headers = […]");
      }
    }
  }

  private void read(CsvLines.Line line) {
    List<@Nullable Object> record = newRecord();
    for (int i = 0; i < sources.length; i += 2) {
      record.set(sources[i + 1], valueOf(line, sources[i], sources[i + 1]));
    }
    if (unpivoted.isEmpty()) {
      ready.add(layout.draft(record, line.number()));
      return;
    }
    for (int i = 0; options.footer == null && i < sources.length; i += 2) {
      Footer.refuseSummary(line.cells().get(sources[i]));
    }
    unpivoted.forEach(
        (column, subject) -> {
          try {
            Object value =
                line.cells().get(column).isEmpty()
                    ? null
                    : valueOf(line, column, options.unpivot.get(1));
            if (value != null) {
              record.set(options.unpivot.get(0), subject);
              record.set(options.unpivot.get(1), value);
              ready.add(layout.draft(record, line.number()));
            }
          } catch (InvalidInputException e) {
            throw e.at("under " + Values.describe(header.names().get(column)));
          }
        });
  }

  private @Nullable Object valueOf(CsvLines.Line line, int column, int field) {
    return parser.parse(
        line.cells().get(column), line.quoted().get(column), layout.fields().get(field));
  }

  private DateCells.@Nullable Order searchDateOrder() {
    List<Integer> columns = new ArrayList<>();
    header
        .matches()
        .forEach(
            (field, column) -> columns.addAll(isTemporal(field) ? List.of(column) : List.of()));
    Stream<String> inHeader = Stream.empty();
    if (!options.unpivot.isEmpty()) {
      inHeader = isTemporal(options.unpivot.get(0)) ? header.names().stream() : inHeader;
      columns.addAll(isTemporal(options.unpivot.get(1)) ? unmatchedColumns() : List.of());
    }
    try (Reader again = TextInput.open(file, options.encoding)) {
      Stream<String> inCells =
          Streams.stream(dataOf(again))
              .flatMap(
                  line ->
                      columns.stream().filter(i -> i < line.cells().size()).map(line.cells()::get));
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
    List<String> notes = new ArrayList<>();
    if (header.above() > 0) {
      notes.add("skipped " + Wording.count(header.above(), "line") + " above the header");
    }
    notes.addAll(
        note(
            "skipped headers",
            unmatchedColumns().stream()
                .filter(i -> !unpivoted.containsKey(i))
                .map(header.names()::get)
                .toList()));
    notes.addAll(
        note(
            "fields with no header",
            matcher.fromHeaders().stream()
                .filter(
                    field ->
                        !header.matches().containsKey(field)
                            && !layout.fields().get(field).equals(FamilySchema.EXTRAS))
                .map(matcher::headerOf)
                .toList()));
    return notes;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
