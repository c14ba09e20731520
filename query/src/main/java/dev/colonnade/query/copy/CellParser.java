package dev.colonnade.query.copy;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.ddl.dialect.CqlCollections;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.text.CellText;
import dev.colonnade.query.text.Json;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the cells of one file, as people and spreadsheets write them, into values. */
final class CellParser {
  private static final Set<String> YES =
      Set.of("true", "t", "yes", "y", "1", "on", "vrai", "oui", "wahr", "ja");
  private static final Set<String> NO =
      Set.of("false", "f", "no", "n", "0", "off", "faux", "non", "falsch", "nein");

  /** Longer text is not taken to be some file's word for null. */
  private static final int LONGEST_NULL = 12;

  private final FileOptions options;
  private final NumberCells numbers;
  private final DateCells dates;

  CellParser(FileOptions options, Supplier<DateCells.@Nullable Order> searchDateOrder) {
    this.options = options;
    this.numbers = new NumberCells(options);
    this.dates = new DateCells(options.dates, searchDateOrder);
  }

  /** Quoted text is taken as it stands. Anything else is trimmed, and is null if it is empty. */
  @Nullable Object parse(String cell, Line.Form form, Field field) {
    boolean quoted = form != Line.Form.BARE;
    FieldType type = field.type();
    Kind kind = type.kind();
    boolean takesText = kind.takesText() && !type.isParsedText();
    String text = quoted && takesText ? cell : CharMatcher.whitespace().trimFrom(cell);
    if (!(quoted && takesText) && (text.isEmpty() || options.isNull(text))) {
      return null;
    }
    try {
      return switch (kind) {
        case TEXT -> type.parse(textOf(text, form));
        case INTEGER, DOUBLE, FLOAT, DECIMAL -> type.parse(numbers.normalize(text, form, kind));
        case NUMBER ->
            text.startsWith("{")
                ? Json.parse(text)
                : type.parse(numbers.normalize(text, form, kind));
        case DATE, DATETIME, INSTANT -> type.parse(dates.normalize(text, kind));
        case BOOLEAN ->
            YES.contains(Ascii.toLowerCase(text))
                || (!NO.contains(Ascii.toLowerCase(text)) && (Boolean) type.parse(text));
        case ARRAY, MAP -> collectionOf(text, kind);
        case SCALAR, ANY -> CellText.ofUndeclared(textOf(text, form));
        case BYTES -> bytesOf(text, type);
        case INTERVAL -> type.parse(Durations.normalize(text));
        case UUID -> type.parse(text);
      };
    } catch (InvalidInputException e) {
      throw field.blame(
          e.help() != null || takesText
              ? e
              : new InvalidInputException(e.problem(), helpFor(text, kind)));
    }
  }

  private Object bytesOf(String text, FieldType type) {
    if (options.format != FileFormat.DSBULK || text.startsWith("0x")) {
      return type.parse(text.startsWith("\\x") ? "0x" + text.substring(2) : text);
    }
    try {
      return Bytes.copyOf(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(Values.describe(text) + " is not Base64", "correct the cell");
    }
  }

  private static @Nullable Object collectionOf(String text, Kind kind) {
    try {
      Object json = Json.parse(text);
      // cqlsh writes an empty set so.
      return kind == Kind.ARRAY && Map.of().equals(json) ? List.of() : json;
    } catch (InvalidInputException e) {
      return CqlCollections.parse(text)
          .or(() -> kind == Kind.ARRAY ? PostgresArrays.parse(text) : Optional.empty())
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
  static boolean couldMeanNull(String text) {
    return text.length() <= LONGEST_NULL
        && (text.startsWith("#") || text.chars().noneMatch(Character::isDigit));
  }

  NumberCells numbers() {
    return numbers;
  }

  DateCells dates() {
    return dates;
  }

  /** Returns text with its accents joined to their letters, unless an option says not to. */
  String composed(String text) {
    return options.normalizes ? TextInput.composed(text) : text;
  }

  private String textOf(String cell, Line.Form form) {
    return composed(form == Line.Form.EXACT ? cell : CellText.unguard(cell));
  }
}
