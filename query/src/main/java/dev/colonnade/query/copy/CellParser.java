package dev.colonnade.query.copy;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.colonnade.ddl.dialect.CqlCollections;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.query.text.CellText;
import dev.colonnade.query.text.Json;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Values;
import java.util.List;
import java.util.Map;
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

  private final List<String> nullTexts;
  private final NumberCells numbers;
  private final DateCells dates;

  CellParser(CopyOptions options, Supplier<DateCells.@Nullable Order> searchDateOrder) {
    this.nullTexts = options.nullTexts;
    this.numbers = new NumberCells(options.decimalMark);
    this.dates = new DateCells(options.dateOrder, searchDateOrder);
  }

  /** Quoted text is taken as it stands. Anything else is trimmed, and is null if it is empty. */
  @Nullable Object parse(String cell, boolean quoted, Field field) {
    FieldType type = field.type();
    Kind kind = type.kind();
    boolean takesText = kind.takesText();
    String text = quoted && takesText ? cell : CharMatcher.whitespace().trimFrom(cell);
    if (!(quoted && takesText) && (text.isEmpty() || isNullText(text))) {
      return null;
    }
    try {
      return switch (kind) {
        case TEXT -> type.parse(CellText.unguard(text));
        case INTEGER, DOUBLE, FLOAT, DECIMAL -> type.parse(numbers.normalize(text, kind));
        case NUMBER ->
            text.startsWith("{") ? Json.parse(text) : type.parse(numbers.normalize(text, kind));
        case DATE, DATETIME, INSTANT -> type.parse(dates.normalize(text));
        case BOOLEAN ->
            YES.contains(Ascii.toLowerCase(text))
                || (!NO.contains(Ascii.toLowerCase(text)) && (Boolean) type.parse(text));
        case ARRAY, MAP -> collectionOf(text, kind);
        case SCALAR, ANY -> CellText.ofUndeclared(CellText.unguard(text));
        case BYTES -> type.parse(text.startsWith("\\x") ? "0x" + text.substring(2) : text);
        case UUID, INTERVAL -> type.parse(text);
      };
    } catch (InvalidInputException e) {
      throw field.blame(
          e.help() != null || takesText
              ? e
              : new InvalidInputException(e.problem(), helpFor(text, kind)));
    }
  }

  private static @Nullable Object collectionOf(String text, Kind kind) {
    try {
      Object json = Json.parse(text);
      // cqlsh writes an empty set so.
      return kind == Kind.ARRAY && Map.of().equals(json) ? List.of() : json;
    } catch (InvalidInputException e) {
      return CqlCollections.parse(text).orElseThrow(() -> e);
    }
  }

  private static @Nullable String helpFor(String text, Kind kind) {
    boolean hasDigits = text.chars().anyMatch(Character::isDigit);
    if (text.length() <= LONGEST_NULL && (!hasDigits || text.startsWith("#"))) {
      return "correct the cell; or if it means that there is no value, say WITH null = "
          + Values.describe(text);
    } else if (kind.isNumeric() && CharMatcher.anyOf("%/$€£¥").matchesAnyOf(text)) {
      return "save the number alone, with no unit, currency or denominator";
    }
    return null;
  }

  NumberCells numbers() {
    return numbers;
  }

  private boolean isNullText(String text) {
    return !nullTexts.isEmpty() && nullTexts.stream().anyMatch(text::equalsIgnoreCase);
  }
}
