package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.Settings;
import dev.colonnade.formats.grid.Grid;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.QualifiedName;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.TupleFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file for which there is no schema: its columns are fields, whose types come from all their
 * cells. Not thread-safe.
 */
public final class DataFile {
  /**
   * One field.
   *
   * @param header that of its column; null if an option supplies it
   * @param ambiguity why its type could sort it otherwise than was meant
   */
  public record Column(
      Field field, @Nullable String header, @Nullable InvalidInputException ambiguity) {}

  private final Reference.File written;
  private final Path path;
  private final @Nullable Grid grid;
  private final FileOptions options;
  private final InferredFields fields;
  private List<String> notes = List.of();

  private DataFile(
      Reference.File written, Path path, @Nullable Grid grid, FileOptions options, Needs needs)
      throws IOException {
    this.written = written;
    this.path = path;
    this.grid = grid;
    this.options = options;
    this.fields = new InferredFields(path, grid, options, needs);
    Settings settings = options.settings;
    settings.forEachEntry(
        "types", (field, type) -> field.place().check(() -> flat().field(settings.name(field))));
  }

  /**
   * Surveys a file, and returns what {@code use} makes of it.
   *
   * @param scratch gives the directory for a copy of what comes from a pipe
   * @throws ScriptException if the file or its options are wrong, or the type of a named field is
   *     ambiguous
   */
  public static <T> T open(
      Reference.File written,
      Literals literals,
      Needs needs,
      Supplier<Path> scratch,
      Function<DataFile, T> use) {
    NamedFile file = new NamedFile(written.path());
    FileOptions options = file.optionsFor(FileOptions.Use.SELECT, written.settings(), literals);
    if (options.format == FileFormat.MSGPACK) {
      throw file.place()
          .error("a MessagePack file does not name its fields", "COPY it into a family");
    }
    return file.read(
        InputStream.nullInputStream(),
        scratch,
        path -> {
          try (Grid grid =
              options.format == FileFormat.JSONL
                  ? null
                  : Grid.open(path, options, needs.named().stream().map(Name::toString).toList())) {
            return use.apply(new DataFile(written, path, grid, options, needs));
          }
        });
  }

  /** Returns whether COPY takes the column under {@code header} for this field, with no option. */
  public static boolean isFoundUnder(Name field, String header) {
    return HeaderMatcher.areAlike(field.toString(), header);
  }

  /** Returns the fields. Those that were not needed are text, and always null. */
  public List<Column> columns() {
    return Collections.unmodifiableList(fields.columns);
  }

  /** Returns the fields that the option {@code key} names. */
  public List<Name> key() {
    return fields.key;
  }

  /** Returns what the option {@code duplicates} says. */
  public BulkLoad.Duplicates duplicates() {
    return options.duplicates;
  }

  /** Returns the texts that a COPY must take for null, to read the same values. */
  public List<String> nullTexts() {
    Header header = fields.survey.header();
    boolean hasEmptyText =
        header != null
            && header.quotesAllText()
            && fields.columns.stream()
                .anyMatch(
                    each -> each.field().nullable() && each.field().type().kind().takesText());
    return Stream.concat(options.nullTexts.stream(), hasEmptyText ? Stream.of("") : Stream.empty())
        .distinct()
        .toList();
  }

  /** Returns what the origins of its records count, such as "line". */
  public String unit() {
    return options.format.unit();
  }

  /** Returns how many lines or objects it has. A gradebook has several records for each. */
  public long size() {
    return fields.survey.records();
  }

  /** Returns whether its columns go by their order, for want of a header. */
  public boolean isHeaderless() {
    Header header = fields.survey.header();
    return header != null && header.isRecord();
  }

  /** Returns the family that has its records in their order, in one row. */
  public FamilySchema flat() {
    List<Name> identity =
        Stream.concat(Stream.of(fields.number), fields.unpivot.stream().limit(1)).toList();
    Map<Name, Field> byName =
        new LinkedHashMap<>(
            Map.of(fields.number, Field.required(fields.number, FieldType.named("bigint"))));
    fields.columns.forEach(column -> byName.put(column.field().name(), column.field()));
    return new FamilySchema(
        new QualifiedName(Schema.MAIN, Name.abridged(Wording.visible(written.path().text()))),
        List.of(),
        null,
        identity.stream()
            .map(
                name ->
                    new KeyField(name, requireNonNull(byName.remove(name)).type(), Direction.ASC))
            .toList(),
        0,
        TupleFormat.of(List.copyOf(byName.values())),
        0);
  }

  /**
   * Reads the file again, and returns what {@code use} makes of its records, which are those of
   * {@link #flat}.
   */
  @CanIgnoreReturnValue
  public <T> T read(Function<Iterator<EncodedRecord>, T> use) {
    Layout layout = Layout.detached(flat());
    Map<Integer, Integer> read = new LinkedHashMap<>();
    fields.positions.forEach((name, column) -> read.put(layout.schema().indexOf(name), column));
    FieldSources sources =
        new FieldSources(
            layout.schema(),
            options.settings,
            layout.schema().indexOf(fields.number),
            Maps.transformValues(read, fields.survey.headers()::get));
    try (Importer records =
        grid == null
            ? new JsonLinesImporter(path, layout, sources, options)
            : new GridImporter(
                grid,
                new ColumnMapping(
                    requireNonNull(fields.survey.header()),
                    ArrayListMultimap.create(Multimaps.forMap(read))),
                fields.unpivot.isEmpty()
                    ? Survey.IDENTIFYING
                    : read.values().stream().limit(1).toList(),
                layout,
                sources,
                options)) {
      T result = use.apply(records);
      notes = records.notes();
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns what the last {@link #read} passed over, and how it chose. */
  public List<String> notes() {
    return notes;
  }
}
