package dev.colonnade.formats.cells;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.DateStyle;
import dev.colonnade.formats.file.FileFormat;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.formats.text.CellText;
import dev.colonnade.internal.json.Json;
import dev.colonnade.values.Elements;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the cells of one file, as people and spreadsheets write them, into values. */
public final class CellParser {
  private static final Set<String> YES =
      Set.of("true", "t", "yes", "y", "1", "on", "vrai", "oui", "wahr", "ja");
  private static final Set<String> NO =
      Set.of("false", "f", "no", "n", "0", "off", "faux", "non", "falsch", "nein");

  /** Longer text is not taken to be some file's word for null. */
  private static final int LONGEST_NULL = 12;

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int UUID_LENGTH = 36;

  private final FileOptions options;
  private final NumberCells numbers;
  private final DateCells dates;

  public CellParser(FileOptions options, Supplier<DateStyle.@Nullable Order> searchDateOrder) {
    this.options = options;
    this.numbers = new NumberCells(options);
    this.dates = new DateCells(options.dates, searchDateOrder);
  }

  /** Returns what a trimmed cell looks like. */
  public CellShape shapeOf(String cell, CellForm form) {
    CellShape shape = options.dates.pattern() == null ? null : dates.shapeOf(cell);
    shape = shape != null ? shape : numbers.shapeOf(cell, form);
    shape = shape != null ? shape : dates.shapeOf(cell);
    if (shape != null) {
      return shape;
    } else if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return CellShape.BOOLEAN;
    } else if (Durations.isElapsed(cell)) {
      return CellShape.ELAPSED;
    }
    return cell.length() == UUID_LENGTH && UUID_TEXT.matcher(cell).matches()
        ? CellShape.UUID
        : CellShape.TEXT;
  }

  /** Quoted text is taken as it stands. Anything else is trimmed, and is null if it is empty. */
  public @Nullable Object parse(String cell, CellForm form, Field field) {
    boolean quoted = form.isQuoted();
    FieldType type = field.type();
    Kind kind = type.kind();
    boolean takesText = kind.takesText() && !type.isParsedText();
    String text = quoted && takesText ? cell : CharMatcher.whitespace().trimFrom(cell);
    boolean isValue = quoted && (takesText || canBeEmpty(kind));
    if (!isValue && (text.isEmpty() || options.isNull(text))) {
      return null;
    }
    try {
      return switch (kind) {
        case TEXT ->
            type.parse(
                type.isParsedText() ? DateCells.normalizeTimeOfDay(text) : textOf(text, form));
        case INTEGER, DOUBLE, FLOAT, DECIMAL -> type.parse(numbers.normalize(text, form, kind));
        case NUMBER ->
            text.startsWith("{")
                ? Json.parse(text)
                : type.parse(numbers.normalize(text, form, kind));
        case DATE, DATETIME, INSTANT -> type.parse(dates.normalize(text, kind));
        case BOOLEAN ->
            YES.contains(Ascii.toLowerCase(text))
                || (!NO.contains(Ascii.toLowerCase(text)) && (Boolean) type.parse(text));
        case ARRAY, MAP -> respellElements(collectionOf(text, type), type);
        case SCALAR, ANY -> CellText.ofUndeclared(textOf(text, form));
        case BYTES, INTERVAL, UUID -> type.parse(respell(text, kind));
      };
    } catch (InvalidInputException e) {
      throw field.blame(
          e.help() != null || takesText
              ? e
              : new InvalidInputException(e.problem(), helpFor(text, kind)));
    }
  }

  /** dsbulk writes no bytes, and a duration of zero, as {@code ""}. */
  private boolean canBeEmpty(Kind kind) {
    return options.format == FileFormat.DSBULK && (kind == Kind.BYTES || kind == Kind.INTERVAL);
  }

  /** Returns bytes or a duration as the language writes them, and any other text as it is. */
  private String respell(String text, Kind kind) {
    if (kind == Kind.INTERVAL) {
      return text.isEmpty() && canBeEmpty(kind)
          ? "PT0S"
          : Durations.normalize(text, options.durationFormat);
    } else if (kind != Kind.BYTES) {
      return text;
    } else if (options.format == FileFormat.DSBULK) {
      return DsbulkText.toHex(text);
    }
    return text.startsWith("\\x") ? "0x" + text.substring(2) : text;
  }

  private @Nullable Object respellElements(@Nullable Object value, FieldType type) {
    Elements elements = type.elements().orElse(null);
    if (elements != null && value instanceof List<?> list) {
      return list.stream().map(each -> respellElements(each, elements.values())).toList();
    } else if (elements != null && elements.keys() != null && value instanceof Map<?, ?> map) {
      FieldType keys = elements.keys();
      Map<@Nullable Object, @Nullable Object> respelled = new LinkedHashMap<>();
      map.forEach(
          (key, each) ->
              respelled.put(respellElements(key, keys), respellElements(each, elements.values())));
      return respelled;
    }
    return value instanceof String text ? respell(text, type.kind()) : value;
  }

  private static @Nullable Object collectionOf(String text, FieldType type) {
    boolean isArray = type.kind() == Kind.ARRAY;
    FieldType fractions = Json.fractionsOf(type);
    try {
      Object json = Json.parse(text, fractions);
      // {} is also how cqlsh writes an empty set.
      return isArray && Map.of().equals(json) ? List.of() : json;
    } catch (InvalidInputException e) {
      return CqlCollections.parse(text, fractions)
          .or(() -> isArray ? PostgresArrays.parse(text) : Optional.empty())
          .orElseThrow(() -> e);
    }
  }

  private static @Nullable String helpFor(String text, Kind kind) {
    if (couldMeanNull(text)) {
      return "correct the cell; or if it means that there is no value, say WITH null = "
          + Values.describe(text);
    } else if (kind == Kind.BYTES) {
      return "if dsbulk wrote the file, say WITH format = 'dsbulk'";
    }
    String unit = kind.isNumeric() ? NumberCells.unitOf(text) : null;
    return unit == null
        ? null
        : "to take the number alone, say WITH unit = " + Values.describe(unit);
  }

  /** Returns whether text that is no value of its field could be the file's word for none. */
  public static boolean couldMeanNull(String text) {
    return text.length() <= LONGEST_NULL
        && (text.startsWith("#") || text.chars().noneMatch(Character::isDigit));
  }

  public NumberCells numbers() {
    return numbers;
  }

  public DateCells dates() {
    return dates;
  }

  private static String textOf(String cell, CellForm form) {
    return form.isExact() || form.isText() ? cell : CellText.unguard(cell);
  }
}
