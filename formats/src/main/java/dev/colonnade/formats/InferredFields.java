package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.cells.CellForm;
import dev.colonnade.formats.cells.ColumnSurvey;
import dev.colonnade.formats.cells.Usage;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.file.Settings;
import dev.colonnade.formats.grid.Grid;
import dev.colonnade.formats.grid.Header;
import dev.colonnade.formats.grid.HeaderGuess;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of a file that has no schema: those of its columns, and those that options supply. */
final class InferredFields {
  private static final FieldType TEXT = FieldType.named("text");
  private static final FieldType BIGINT = FieldType.named("bigint");

  final Survey survey;
  final List<DataFile.Column> columns = new ArrayList<>();

  /** The fields that are read, each with its column. */
  final Map<Name, Integer> positions = new LinkedHashMap<>();

  /** The field that numbers the records. */
  final Name number;

  /** For a gradebook, the field that its headers fill and the one that its cells fill. */
  final List<Name> unpivot;

  final List<Name> key;

  private final Settings settings;
  private final Needs needs;
  private final Map<Name, FieldType> declared = new HashMap<>();
  private final Map<Name, FieldType> constants = new LinkedHashMap<>();
  private final Set<Name> supplied;

  /** The fields of the file that the statement or its options name. */
  private final Set<Name> asked = new LinkedHashSet<>();

  /** Reads the whole file. {@code grid} is null for JSON. */
  InferredFields(Path path, @Nullable Grid grid, FileOptions options, Needs needs)
      throws IOException {
    this.settings = options.settings;
    this.needs = needs;
    number = requireNonNullElse(settings.read("number", settings::name), FromItem.RECORD_NUMBER);
    unpivot = FieldSources.unpivotOf(settings).stream().map(settings::name).toList();
    key = settings.list("key").stream().map(settings::name).toList();
    settings.forEachEntry(
        "types",
        (field, type) ->
            declared.put(
                settings.name(field),
                type.place().check(() -> FieldType.named(settings.text(type)))));
    settings.forEachEntry(
        "constants",
        (field, value) ->
            constants.put(settings.name(field), typeOf(settings.literals().resolve(value))));
    supplied = ImmutableSet.copyOf(Iterables.concat(List.of(number), unpivot, constants.keySet()));
    asked.addAll(Sets.difference(needs.named(), supplied));
    asked.addAll(key);
    settings.forEachEntry("fields", (field, header) -> asked.add(settings.name(field)));
    survey = grid == null ? Survey.ofJson(path, options) : surveyOf(grid, options);
    addFields(grid, options);
  }

  private FieldType typeOf(Literal constant) {
    if (!(constant instanceof Literal.Numeric)) {
      return constant instanceof Literal.Text ? TEXT : FieldType.named("any");
    }
    return settings.literals().read(constant) instanceof Long ? BIGINT : FieldType.named("decimal");
  }

  private Survey surveyOf(Grid grid, FileOptions options) throws IOException {
    Header header = HeaderGuess.of(grid, options, asked.stream().map(Name::toString).toList());
    List<Name> names = FieldNaming.of(header.names(), asked, supplied, settings);
    return Survey.ofGrid(grid, header, column -> isRead(names.get(column)), options);
  }

  private boolean isRead(Name field) {
    return needs.usageOf(field) != Usage.NONE || asked.contains(field) || !unpivot.isEmpty();
  }

  private void addFields(@Nullable Grid grid, FileOptions options) throws IOException {
    if (settings.has("number")) {
      columns.add(new DataFile.Column(Field.required(number, BIGINT), null, null));
    }
    constants.forEach(this::addSupplied);
    List<Name> names = FieldNaming.of(survey.headers(), asked, supplied, settings);
    List<Integer> grades = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (!unpivot.isEmpty() && !asked.contains(names.get(i)) && holdsGrades(i)) {
        grades.add(i);
      } else {
        addColumn(names.get(i), i);
      }
    }
    if (grid != null && !unpivot.isEmpty()) {
      addUnpivoted(grid, grades, options);
    }
  }

  private void addUnpivoted(Grid grid, List<Integer> grades, FileOptions options)
      throws IOException {
    Header header = requireNonNull(survey.header());
    ColumnSurvey headers = new ColumnSurvey(options);
    grades.forEach(
        column -> headers.see(header.names().get(column), CellForm.TEXT, header.line().number()));
    checkDoubt(unpivot.get(0), headers);
    addSupplied(unpivot.get(0), TEXT);
    if (grades.stream().map(survey.columns()::get).anyMatch(ColumnSurvey::hasNumbers)) {
      addSupplied(unpivot.get(1), FieldType.named("decimal"));
    } else {
      ColumnSurvey cells = Survey.ofColumns(grid, header, grades, options);
      checkDoubt(unpivot.get(1), cells);
      addSupplied(unpivot.get(1), cells.type(needs.usageOf(unpivot.get(1))));
    }
  }

  /**
   * The grades are in the columns that the option {@code headers} lists; or else in those with
   * numbers; or, if there are none, in all but the first.
   */
  private boolean holdsGrades(int column) {
    if (settings.has("headers")) {
      return HeaderMatcher.findAlike(settings.texts("headers"), survey.headers().get(column))
          .isPresent();
    }
    return survey.columns().get(column).hasNumbers()
        || (column > 0 && survey.columns().stream().skip(1).noneMatch(ColumnSurvey::hasNumbers));
  }

  private void addSupplied(Name name, FieldType inferred) {
    columns.add(
        new DataFile.Column(
            Field.required(name, declared.getOrDefault(name, inferred)), null, null));
  }

  /** Refuses a doubt that could change the answer, and returns one that could change an order. */
  @CanIgnoreReturnValue
  private @Nullable InvalidInputException checkDoubt(Name name, ColumnSurvey cells) {
    ColumnSurvey.Doubt doubt = declared.containsKey(name) ? null : cells.doubt(name);
    if (doubt != null && needs.usageOf(name).isAtLeast(doubt.from())) {
      throw doubt.refusal();
    }
    return doubt != null && Usage.ORDERED.isAtLeast(doubt.from()) ? doubt.refusal() : null;
  }

  private void addColumn(Name name, int position) {
    ColumnSurvey cells = survey.columns().get(position);
    String header = survey.headers().get(position);
    InvalidInputException ambiguity = checkDoubt(name, cells);
    if (header.isEmpty() && cells.filled() == 0) {
      return;
    }
    boolean hasNulls = cells.filled() < survey.records() || cells.filled() == 0;
    Field field =
        new Field(
            name, declared.getOrDefault(name, cells.type(needs.usageOf(name))), hasNulls, null);
    columns.add(new DataFile.Column(field, header, ambiguity));
    if (isRead(name)) {
      positions.put(name, position);
    }
  }
}
