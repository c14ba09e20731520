package dev.colonnade.formats;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cells of one column look like, and so which type holds them all. Not thread-safe. */
final class ColumnSurvey {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int UUID_LENGTH = 36;
  private static final int WORDS_KEPT = 5;

  private final FileOptions options;
  private final NumberCells numbers;
  private final DateCells dates;
  private final Multiset<CellShape> counts = EnumMultiset.create(CellShape.class);

  /** The first cells that are text or have a unit, each with its line. */
  private final Map<String, Long> words = new LinkedHashMap<>();

  private long filled;

  ColumnSurvey(FileOptions options) {
    this.options = options;
    this.numbers = new NumberCells(options);
    this.dates = new DateCells(options.dates, () -> null);
  }

  /** {@code cell} has been trimmed. */
  void see(String cell, Line.Form form, long line) {
    if (!cell.isEmpty() && !options.isNull(cell)) {
      CellShape shape = shapeOf(cell, form);
      see(shape);
      if ((shape == CellShape.TEXT || shape == CellShape.MEASURE) && words.size() <= WORDS_KEPT) {
        words.putIfAbsent(cell, line);
      }
    }
  }

  void see(CellShape shape) {
    counts.add(shape);
    filled++;
  }

  CellShape shapeOf(String cell, Line.Form form) {
    CellShape shape = options.dates.pattern() == null ? null : dates.shapeOf(cell);
    shape = shape != null ? shape : numbers.shapeOf(cell, form);
    shape = shape != null ? shape : dates.shapeOf(cell);
    if (shape != null) {
      return shape;
    } else if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return CellShape.BOOLEAN;
    }
    return cell.length() == UUID_LENGTH && UUID_TEXT.matcher(cell).matches()
        ? CellShape.UUID
        : CellShape.TEXT;
  }

  /** Returns how many cells are neither empty nor null. */
  long filled() {
    return filled;
  }

  boolean hasNumbers() {
    return count(CellShape::isNumber) + count(CellShape.MEASURE) > 0;
  }

  private long count(CellShape shape) {
    return counts.count(shape);
  }

  private long count(Predicate<CellShape> shapes) {
    return Stream.of(CellShape.values()).filter(shapes).mapToLong(this::count).sum();
  }

  FieldType type() {
    return FieldType.named(filled == 0 ? "text" : typeName());
  }

  private String typeName() {
    if (count(CellShape::isNumber) == filled
        || count(CellShape::hasDate) == filled
        || counts.elementSet().size() == 1) {
      return switch (Collections.max(counts.elementSet())) {
        case WHOLE -> "bigint";
        case LARGE -> "varint";
        case FRACTION -> "decimal";
        case FLOATING -> "double";
        case BOOLEAN -> "boolean";
        case DATE -> "date";
        case TIMESTAMP -> "timestamp";
        case FINE_TIMESTAMP -> "datetime";
        case TIME_OF_DAY -> "time";
        case UUID -> "uuid";
        case ARRAY -> "array";
        case MAP -> "map";
        case MEASURE, CODE, TEXT -> "text";
      };
    }
    return count(CellShape.ARRAY) + count(CellShape.MAP) > 0 ? "any" : "text";
  }

  /**
   * Returns why the column is text although it was probably meant for numbers or dates, which as
   * text would sort wrongly; or null.
   */
  @Nullable InvalidInputException ambiguity(Name field) {
    long numeric = count(CellShape::isNumber) + count(CellShape.MEASURE);
    long dated = count(CellShape::hasDate);
    long typed =
        Longs.max(count(CellShape.CODE) > 0 ? 0 : numeric, dated, count(CellShape.TIME_OF_DAY));
    boolean hasOneWordForNull =
        words.size() == 1 && CellParser.couldMeanNull(Iterables.getOnlyElement(words.keySet()));
    if (words.isEmpty() || typed == 0 || (2 * typed < filled && !hasOneWordForNull)) {
      return null;
    }
    String word = words.keySet().iterator().next();
    String unit = NumberCells.unitOf(word);
    List<String> nulls =
        Stream.concat(
                options.nullTexts.stream(),
                words.keySet().stream().filter(CellParser::couldMeanNull))
            .toList();
    String remedy =
        unit != null
            ? "to take the number alone, say WITH unit = " + Values.describe(unit)
            : CellParser.couldMeanNull(word)
                ? "if that means that there is no value, say WITH null = "
                    + Wording.visible(Values.toLiteral(nulls.size() == 1 ? word : nulls))
                : "correct the cell";
    return new InvalidInputException(
        "'"
            + field
            + "' has "
            + (typed == numeric ? "numbers" : typed == dated ? "dates" : "times of day")
            + ", but "
            + options.format.placeOf(words.values().iterator().next())
            + " has "
            + Values.describe(word),
        remedy
            + "; to take it all as text, types = {"
            + Values.describe(field.toString())
            + ": 'text'}");
  }
}
