package dev.colonnade.query.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Setting;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The WITH of one COPY, checked. Fields are given by their positions in the family's record. */
final class CopyOptions {
  private static final Set<String> WORKBOOKS = Set.of("xlsx", "xls", "ods", "numbers");
  private static final Set<String> ARCHIVES = Set.of("gz", "zip", "bz2", "xz", "zst");

  final FileFormat format;
  final @Nullable Character delimiter;
  final Charset encoding;
  final @Nullable Character decimalMark;
  final DateCells.@Nullable Order dateOrder;
  final List<String> nullTexts;
  final BulkLoad.Duplicates duplicates;
  final Map<Integer, String> headerOfField = new LinkedHashMap<>();
  final Map<Integer, @Nullable Object> constants = new LinkedHashMap<>();

  /** The field that gets each record's number, or -1. */
  final int number;

  /**
   * For a gradebook, the field that its headers fill and the one that its cells fill; else empty.
   */
  final List<Integer> unpivot;

  final @Nullable List<String> unpivotedHeaders;

  /** How many lines at the end are not data. */
  final long footer;

  /** A line that is named by one of these is not data. In any case. */
  final Set<String> skipped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** These cells are data, however much they sound like a summary. In any case. */
  final Set<String> kept = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<String, Literal> given = new HashMap<>();
  private final FamilySchema family;
  private final Literals literals;
  private final Set<Integer> claimed = new HashSet<>();

  /** {@code file} is null for a standard stream. */
  CopyOptions(
      @Nullable String file,
      boolean isImport,
      List<Setting> settings,
      FamilySchema family,
      Literals literals) {
    this.family = family;
    this.literals = literals;
    settings.forEach(
        each ->
            given.put(Ascii.toLowerCase(each.name().toString()), literals.resolve(each.value())));
    String extension =
        file == null ? "" : Ascii.toLowerCase(com.google.common.io.Files.getFileExtension(file));
    if ((WORKBOOKS.contains(extension) || ARCHIVES.contains(extension))
        && !given.containsKey("format")) {
      throw new InvalidInputException(
          "COPY does not take ." + extension + " files",
          WORKBOOKS.contains(extension)
              ? "use CSV, which every spreadsheet opens and saves"
              : "pack and unpack with another program, through STDIN or STDOUT if you like");
    }
    format =
        requireNonNullElse(
            choice("format", List.of(FileFormat.values())), FileFormat.ofExtension(extension));
    checkNames(settings, isImport);
    Character written = read("delimiter", this::delimiterOf);
    delimiter =
        written == null && !isImport && extension.equals("tsv") ? (Character) '\t' : written;
    encoding = requireNonNullElse(read("encoding", this::charsetOf), UTF_8);
    if (!isImport && !encoding.canEncode()) {
      throw requireNonNull(given.get("encoding"))
          .place()
          .error(encoding + " can be read but not written", "leave the encoding at UTF-8");
    }
    decimalMark = choice("decimal", List.of('.', ','));
    dateOrder = choice("date_order", List.of(DateCells.Order.values()));
    nullTexts = requireNonNullElse(read("null", this::texts), List.of());
    duplicates =
        requireNonNullElse(
            choice("duplicates", List.of(BulkLoad.Duplicates.values())), BulkLoad.Duplicates.ERROR);
    forEachEntry("fields", (field, header) -> headerOfField.put(field, text(header)));
    forEachEntry(
        "constants",
        (field, value) -> constants.put(field, literals.read(value, family.fields().get(field))));
    number = requireNonNullElse(read("number", this::claim), -1);
    unpivot = requireNonNullElse(read("unpivot", this::unpivotOf), List.of());
    footer =
        requireNonNullElse(read("footer", literal -> literals.readCount(literal, 0, "footer")), 0L);
    skipped.addAll(requireNonNullElse(read("skip", this::labels), List.of()));
    kept.addAll(requireNonNullElse(read("keep", this::labels), List.of()));
    unpivotedHeaders = read("headers", this::texts);
    if (unpivotedHeaders != null && unpivot.isEmpty()) {
      throw requireNonNull(given.get("headers"))
          .place()
          .error(
              "headers goes with unpivot",
              "to match a field with a header, use fields = {'field': 'Header'}");
    }
  }

  /** Returns whether a field gets its value from an option, and so from no header. */
  boolean supplies(int field) {
    return claimed.contains(field) && !headerOfField.containsKey(field);
  }

  private void checkNames(List<Setting> settings, boolean isImport) {
    List<String> known = format.options(isImport);
    for (Setting setting : settings) {
      String name = Ascii.toLowerCase(setting.name().toString());
      if (!known.contains(name)) {
        throw setting
            .name()
            .place()
            .error(
                "COPY "
                    + (isImport ? "FROM" : "TO")
                    + " a "
                    + format
                    + " file has no option '"
                    + setting.name()
                    + "'",
                name.equals("header")
                    ? "a CSV file always has a header line"
                    : Wording.suggest(name, known));
      }
    }
  }

  private <T> @Nullable T read(String option, Function<Literal, T> reader) {
    Literal literal = given.get(option);
    return literal == null ? null : literal.place().check(() -> reader.apply(literal));
  }

  private <T> @Nullable T choice(String option, List<T> choices) {
    return read(
        option,
        literal ->
            choices.stream()
                .filter(each -> each.toString().equalsIgnoreCase(text(literal)))
                .findFirst()
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            option + " cannot be " + Values.describe(text(literal)),
                            "choose one of: "
                                + Wording.list(
                                    Lists.transform(
                                        choices,
                                        each -> "'" + Ascii.toLowerCase(each.toString()) + "'")))));
  }

  private String text(Literal literal) {
    if (literals.resolve(literal) instanceof Literal.Text text) {
      return text.text();
    }
    throw literal.place().error("expected text here", "put it in single quotes");
  }

  private List<String> texts(Literal literal) {
    return literal instanceof Literal.Sequence list
        ? list.elements().stream().map(this::text).toList()
        : List.of(text(literal));
  }

  private List<String> labels(Literal literal) {
    List<String> labels = Lists.transform(texts(literal), String::strip);
    if (labels.contains("")) {
      throw new InvalidInputException("an empty cell names no line", "give the text of a cell");
    }
    return labels;
  }

  private char delimiterOf(Literal literal) {
    String text = text(literal);
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    } else if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw new InvalidInputException(
          "a delimiter is one character, and no quote or line break",
          "write ';', for example, or 'tab'");
    }
    return text.charAt(0);
  }

  private Charset charsetOf(Literal literal) {
    try {
      return Charset.forName(text(literal));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "no encoding is named " + Values.describe(text(literal)),
          "usual ones are 'UTF-8', 'windows-1252' and 'UTF-16'");
    }
  }

  private List<Integer> unpivotOf(Literal literal) {
    if (literal instanceof Literal.Sequence list && list.elements().size() == 2) {
      return list.elements().stream().map(this::claim).toList();
    }
    throw new InvalidInputException(
        "unpivot names two fields",
        "write ['subject', 'grade']: the field for the headers, then the one for the cells");
  }

  private void forEachEntry(String option, BiConsumer<Integer, Literal> action) {
    Literal literal = given.get(option);
    if (literal instanceof Literal.Mapping map) {
      Lists.partition(map.keysAndValues(), 2)
          .forEach(entry -> action.accept(claim(entry.get(0)), entry.get(1)));
    } else if (literal != null) {
      throw literal.place().error(option + " is a map", "write {'field': …}");
    }
  }

  private int claim(Literal name) {
    int field = name.place().check(() -> family.indexOf(Name.of(text(name))));
    if (!claimed.add(field)) {
      throw name.place().error("two options say where '" + text(name) + "' comes from", "keep one");
    }
    return field;
  }
}
