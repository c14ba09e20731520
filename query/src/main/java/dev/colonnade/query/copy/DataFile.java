package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.bind.FromItem;
import dev.colonnade.ddl.source.ScriptException;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.load.BulkLoad;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file for which there is no schema: its columns are fields, whose types come from all their
 * cells. Not thread-safe.
 */
public final class DataFile {
  /**
   * What a statement needs of a file.
   *
   * @param named the fields that it names, of this file or of anything else
   */
  public record Needs(Set<Name> named, Others others) {}

  /** What it needs of the fields that it does not name. */
  public enum Others {
    NONE,
    /** Their values, which may be text where there is doubt. */
    SHOWN,
    COMPARED
  }

  /**
   * One field.
   *
   * @param header that of its column; null if an option supplies it
   * @param doubt why it is text, although it was probably meant for numbers or dates
   */
  public record Column(
      Field field, @Nullable String header, @Nullable InvalidInputException doubt) {}

  private static final FieldType TEXT = FieldType.named("text");
  private static final FieldType BIGINT = FieldType.named("bigint");

  private final Reference.File written;
  private final Path path;
  private final @Nullable Grid grid;
  private final FileOptions options;
  private final Settings settings;
  private final Survey survey;
  private final List<Column> columns = new ArrayList<>();

  /** The fields that are read, each with its column. */
  private final Map<Name, Integer> positions = new LinkedHashMap<>();

  private final Name number;
  private final List<Name> unpivot;
  private List<String> notes = List.of();

  private DataFile(
      Reference.File written, Path path, @Nullable Grid grid, FileOptions options, Needs needs)
      throws IOException {
    this.written = written;
    this.path = path;
    this.grid = grid;
    this.options = options;
    this.settings = options.settings;
    this.number =
        requireNonNullElse(settings.read("number", settings::name), FromItem.RECORD_NUMBER);
    this.unpivot = FieldSources.unpivotOf(settings).stream().map(settings::name).toList();
    Map<Name, FieldType> declared = new HashMap<>();
    settings.forEachEntry(
        "types",
        (field, type) ->
            declared.put(
                settings.name(field),
                type.place().check(() -> FieldType.named(settings.text(type)))));
    Map<Name, FieldType> constants = new LinkedHashMap<>();
    settings.forEachEntry(
        "constants",
        (field, value) ->
            constants.put(settings.name(field), typeOf(settings.literals().resolve(value))));
    Set<Name> supplied =
        ImmutableSet.copyOf(Iterables.concat(List.of(number), unpivot, constants.keySet()));
    Set<Name> asked = new LinkedHashSet<>(Sets.difference(needs.named(), supplied));
    asked.addAll(key());
    settings.forEachEntry("fields", (field, header) -> asked.add(settings.name(field)));
    Predicate<Name> isWanted =
        name -> needs.others() != Others.NONE || asked.contains(name) || !unpivot.isEmpty();
    if (grid == null) {
      survey = Survey.ofJson(path, options);
    } else {
      Header header = HeaderGuess.of(grid, options, asked.stream().map(Name::toString).toList());
      List<Name> names = FieldNaming.of(header.names(), asked, supplied, settings);
      survey = Survey.ofGrid(grid, header, column -> isWanted.test(names.get(column)), options);
    }
    if (settings.has("number")) {
      supply(number, BIGINT);
    }
    constants.forEach((name, type) -> supply(name, declared.getOrDefault(name, type)));
    List<Name> names = FieldNaming.of(survey.headers(), asked, supplied, settings);
    List<ColumnSurvey> grades = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (!unpivot.isEmpty() && !asked.contains(names.get(i)) && holdsGrades(i)) {
        grades.add(survey.columns().get(i));
      } else {
        add(
            names.get(i),
            i,
            declared.get(names.get(i)),
            isWanted.test(names.get(i)),
            needs.others() == Others.COMPARED || needs.named().contains(names.get(i)));
      }
    }
    if (!unpivot.isEmpty()) {
      supply(unpivot.get(0), declared.getOrDefault(unpivot.get(0), TEXT));
      supply(
          unpivot.get(1),
          declared.getOrDefault(
              unpivot.get(1),
              grades.stream().anyMatch(ColumnSurvey::hasNumbers)
                  ? FieldType.named("decimal")
                  : TEXT));
    }
    settings.forEachEntry(
        "types", (field, type) -> field.place().check(() -> flat().field(settings.name(field))));
  }

  /**
   * Surveys a file, and returns what {@code use} makes of it.
   *
   * @param scratch gives the directory for a copy of what comes from a pipe
   * @throws ScriptException if the file or its options are wrong, or a field that is named is in
   *     doubt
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

  private FieldType typeOf(Literal constant) {
    return constant instanceof Literal.Text
        ? TEXT
        : settings.literals().read(constant) instanceof Long
            ? BIGINT
            : FieldType.named(constant instanceof Literal.Numeric ? "decimal" : "any");
  }

  /**
   * Unless {@code headers} lists them, grades are numbers; or, if there are none, all but the first
   * column.
   */
  private boolean holdsGrades(int column) {
    if (settings.has("headers")) {
      return HeaderMatcher.findAlike(settings.texts("headers"), survey.headers().get(column))
          .isPresent();
    }
    return survey.columns().get(column).hasNumbers()
        || (column > 0 && survey.columns().stream().skip(1).noneMatch(ColumnSurvey::hasNumbers));
  }

  private void supply(Name name, FieldType type) {
    columns.add(new Column(Field.required(name, type), null, null));
  }

  private void add(
      Name name, int position, @Nullable FieldType declared, boolean isRead, boolean isNamed) {
    ColumnSurvey cells = survey.columns().get(position);
    String header = survey.headers().get(position);
    InvalidInputException doubt = declared == null ? cells.doubt(name) : null;
    if (doubt != null && isNamed) {
      throw doubt;
    } else if (header.isEmpty() && cells.filled() == 0) {
      return;
    }
    boolean hasNulls = cells.filled() < survey.records() || cells.filled() == 0;
    columns.add(
        new Column(
            new Field(name, requireNonNullElse(declared, cells.type()), hasNulls, null),
            header,
            doubt));
    if (isRead) {
      positions.put(name, position);
    }
  }

  /** Returns whether COPY takes the column under {@code header} for this field, with no option. */
  public static boolean isFoundUnder(Name field, String header) {
    return HeaderMatcher.areAlike(field.toString(), header);
  }

  /** Returns the fields. Those that were not needed are text, and always null. */
  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  /** Returns the fields that the option {@code key} names. */
  public List<Name> key() {
    return requireNonNullElse(settings.read("key", Settings::elementsOf), List.<Literal>of())
        .stream()
        .map(settings::name)
        .toList();
  }

  /** Returns what the option {@code duplicates} says. */
  public BulkLoad.Duplicates duplicates() {
    return options.duplicates;
  }

  /** Returns what the origins of its records count, such as "line". */
  public String unit() {
    return options.format.unit();
  }

  /** Returns how many lines or objects it has. A gradebook has several records for each. */
  public long size() {
    return survey.records();
  }

  /** Returns whether its columns go by their order, for want of a header. */
  public boolean isHeaderless() {
    return survey.header() != null && survey.header().isRecord();
  }

  /** Returns the family that has its records in their order, in one row. */
  public FamilySchema flat() {
    List<Name> identity = Stream.concat(Stream.of(number), unpivot.stream().limit(1)).toList();
    Map<Name, Field> fields = new LinkedHashMap<>(Map.of(number, Field.required(number, BIGINT)));
    columns.forEach(column -> fields.put(column.field().name(), column.field()));
    return new FamilySchema(
        new QualifiedName(Schema.MAIN, Name.abridged(Wording.visible(written.path().text()))),
        List.of(),
        null,
        identity.stream()
            .map(
                name ->
                    new KeyField(name, requireNonNull(fields.remove(name)).type(), Direction.ASC))
            .toList(),
        0,
        TupleFormat.of(List.copyOf(fields.values())),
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
    positions.forEach((name, column) -> read.put(layout.schema().indexOf(name), column));
    FieldSources sources =
        new FieldSources(
            layout.schema(),
            settings,
            layout.schema().indexOf(number),
            Maps.transformValues(read, survey.headers()::get));
    try (Importer records =
        grid == null
            ? new JsonLinesImporter(path, layout, sources, options)
            : new GridImporter(
                grid,
                new Columns(
                    requireNonNull(survey.header()),
                    ArrayListMultimap.create(Multimaps.forMap(read))),
                unpivot.isEmpty() ? Survey.IDENTIFYING : read.values().stream().limit(1).toList(),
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
