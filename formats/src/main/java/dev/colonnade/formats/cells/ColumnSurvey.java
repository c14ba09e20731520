package dev.colonnade.formats.cells;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.DateStyle;
import dev.colonnade.formats.file.FileOptions;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cells of one column look like, and so which type holds them all. Not thread-safe. */
public final class ColumnSurvey {
  /**
   * Why the type of a column may not be what was meant, and the options that settle it.
   *
   * @param from the least usage whose answer it could change
   */
  public record Doubt(Usage from, InvalidInputException refusal) {}

  private static final int SAMPLES = 6;
  private static final int FULLY_TESTED = 1000;
  private static final int STRIDE = 61;

  private final FileOptions options;
  private final CellParser parser;
  private final Multiset<CellShape> counts = EnumMultiset.create(CellShape.class);

  /** The first cells that are text or have a unit, each with its line. */
  private final Map<String, Long> words = new LinkedHashMap<>();

  /** The first of those that look like values all the same. */
  private final Map<String, Long> lookalikes = new LinkedHashMap<>();

  /** The first cell that looks like a value, and the first such that the file declares as text. */
  private Map.@Nullable Entry<String, Long> firstValue;

  private Map.@Nullable Entry<String, Long> declaredText;

  /** The first cell like 9:58, which could be hours and minutes or minutes and seconds. */
  private Map.@Nullable Entry<String, Long> shortClock;

  /** The layout of all the cells that look like values, if they share one that sorts as text. */
  private @Nullable String layout;

  private boolean hasLongClock;
  private boolean hasHalfDay;
  private long valueLike;
  private long filled;

  public ColumnSurvey(FileOptions options) {
    this.options = options;
    this.parser = new CellParser(options, () -> null);
  }

  /** {@code cell} has been trimmed. */
  public void see(String cell, CellForm form, long line) {
    if (cell.isEmpty() || form == CellForm.ERROR || options.isNull(cell)) {
      return;
    }
    CellShape shape = parser.shapeOf(cell, form);
    if (form.isText() && (shape == CellShape.BOOLEAN || shape == CellShape.UUID)) {
      shape = CellShape.TEXT;
    }
    see(shape);
    if ((shape == CellShape.TEXT || shape == CellShape.MEASURE) && words.size() < SAMPLES) {
      words.putIfAbsent(cell, line);
    }
    if (shape == CellShape.TEXT) {
      seeText(cell, line);
    } else if (shape != CellShape.BOOLEAN && shape != CellShape.UUID) {
      seeValue(cell, line);
      declaredText = declaredText == null && form.isText() ? Map.entry(cell, line) : declaredText;
      if (shape.isClock()) {
        seeClock(cell, line);
      }
    }
  }

  public void see(CellShape shape) {
    counts.add(shape);
    filled++;
  }

  /**
   * In a long column that is mostly plain text, one cell stands for several, as the test is slow.
   */
  private void seeText(String cell, long line) {
    boolean isSampled = filled > FULLY_TESTED && 4 * valueLike < filled;
    if ((isSampled && filled % STRIDE != 0) || !Lookalikes.looksLikeValue(cell)) {
      return;
    }
    if (lookalikes.size() < SAMPLES) {
      lookalikes.putIfAbsent(cell, line);
    }
    seeValue(cell, line);
    if (isSampled) {
      valueLike += STRIDE - 1;
      layout = null;
    }
  }

  private void seeValue(String cell, long line) {
    if (valueLike++ == 0) {
      firstValue = Map.entry(cell, line);
      layout = Lookalikes.layoutOf(cell);
    } else if (layout != null && !Lookalikes.hasLayout(cell, layout)) {
      layout = null;
    }
  }

  private void seeClock(String cell, long line) {
    if (Durations.isShortClock(cell)) {
      shortClock = shortClock == null ? Map.entry(cell, line) : shortClock;
    } else if (!cell.contains("P") || Character.isDigit(cell.charAt(0))) {
      hasHalfDay |= Character.isLetter(cell.charAt(cell.length() - 1));
      hasLongClock = true;
    }
  }

  /** Returns how many cells are neither empty nor null. */
  public long filled() {
    return filled;
  }

  public boolean hasNumbers() {
    return count(CellShape::isNumber) + count(CellShape.MEASURE) > 0;
  }

  private long count(CellShape shape) {
    return counts.count(shape);
  }

  private long count(Predicate<CellShape> shapes) {
    return Stream.of(CellShape.values()).filter(shapes).mapToLong(this::count).sum();
  }

  /** A column with no values has the type that its usage calls for. */
  public FieldType type(Usage usage) {
    if (filled == 0) {
      return FieldType.named(
          usage == Usage.AS_NUMBER ? "decimal" : usage == Usage.AS_TIME ? "timestamp" : "text");
    }
    return FieldType.named(declaredText != null ? "text" : typeOfShapes());
  }

  private String typeOfShapes() {
    if (count(CellShape::isClock) == filled) {
      boolean isTimeOfDay = count(CellShape.TIME_OF_DAY) == filled;
      if (isTimeOfDay && !(hasAmbiguousClock() && options.durationFormat != null)) {
        return "time";
      }
      return hasHalfDay || (hasAmbiguousClock() && options.durationFormat == null)
          ? "text"
          : "duration";
    } else if (count(CellShape::isNumber) == filled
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
        case UUID -> "uuid";
        case ARRAY -> "array";
        case MAP -> "map";
        case MEASURE, CODE, TIME_OF_DAY, ELAPSED, TEXT -> "text";
      };
    }
    return count(CellShape.ARRAY) + count(CellShape.MAP) > 0 ? "any" : "text";
  }

  /** Among times of day that are all like it, 9:58 sorts the same whatever it counts. */
  private boolean hasAmbiguousClock() {
    return shortClock != null
        && !hasHalfDay
        && count(CellShape::isClock) == filled
        && (hasLongClock || count(CellShape.ELAPSED) > 0);
  }

  /** Returns null if its cells are what they look like, or look like nothing but text. */
  public @Nullable Doubt doubt(Name field) {
    long numeric = count(CellShape::isNumber) + count(CellShape.MEASURE);
    long dated = count(CellShape::hasDate);
    long typed =
        Longs.max(count(CellShape.CODE) > 0 ? 0 : numeric, dated, count(CellShape::isClock));
    boolean hasOneWordForNull =
        words.size() == 1 && CellParser.couldMeanNull(Iterables.getOnlyElement(words.keySet()));
    if (!words.isEmpty() && typed > 0 && (2 * typed >= filled || hasOneWordForNull)) {
      return wordAmong(typed == numeric ? "numbers" : typed == dated ? "dates" : "times", field);
    } else if (hasAmbiguousClock() && options.durationFormat == null) {
      return doubt(
          Usage.MATCHED,
          field,
          "times",
          requireNonNull(shortClock),
          ", which could be minutes and seconds, or hours and minutes",
          Durations.ADVICE
              + (declaredText != null ? ", and with it " + typed(field, "duration") : "")
              + (count(CellShape.TIME_OF_DAY) == filled
                  ? "; for times of day, " + typed(field, "time")
                  : ""));
    }
    return firstValue != null && 2 * valueLike >= filled && type(Usage.NONE).isPlainText()
        ? valuesAsText(field, firstValue)
        : null;
  }

  private Doubt wordAmong(String values, Name field) {
    Map.Entry<String, Long> first = words.entrySet().iterator().next();
    String word = first.getKey();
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
    return doubt(Usage.NAMED, field, values, first, "", remedy);
  }

  /** Text that spells a date otherwise than a statement does is not even equal to it. */
  private Doubt valuesAsText(Name field, Map.Entry<String, Long> first) {
    Usage sorted = layout == null ? Usage.ORDERED : Usage.AS_TIME;
    String what = "what looks like numbers, dates or times";
    String type = typeOfShapes();
    if (declaredText != null && !type.equals("text")) {
      boolean isSpeltAlike =
          count(CellShape::isNumber) > 0 || (type.equals("date") && layout != null);
      return doubt(
          isSpeltAlike ? sorted : Usage.MATCHED,
          field,
          what,
          declaredText,
          " as text",
          "to read them by value, say WITH " + typed(field, type));
    } else if (lookalikes.isEmpty()) {
      boolean areNumbers = count(CellShape::isNumber) + count(CellShape.CODE) == filled;
      return doubt(
          sorted,
          field,
          what,
          first,
          ", and no one type reads that and the rest as they are written",
          areNumbers
              ? "to read them by value, say WITH "
                  + typed(field, count(CellShape.FRACTION) > 0 ? "decimal" : "varint")
              : "write them all one way");
    }
    List<String> samples = List.copyOf(lookalikes.keySet());
    String formats = DatePatterns.adviceFor(samples, List.of(DateStyle.Order.values()));
    String unit = Lookalikes.unitOf(samples.get(0));
    String remedy =
        formats != null
            ? "to read them as dates, say WITH " + formats
            : samples.stream().allMatch(Durations::isInCql)
                ? "if they are durations, say WITH " + typed(field, "duration")
                : unit != null && samples.stream().allMatch(each -> each.endsWith(unit))
                    ? "to take the number alone, say WITH unit = " + Values.describe(unit)
                    : "write them in a form that has a type";
    return doubt(
        formats != null ? Usage.MATCHED : sorted,
        field,
        what,
        lookalikes.entrySet().iterator().next(),
        ", which no type reads",
        remedy);
  }

  private Doubt doubt(
      Usage from,
      Name field,
      String values,
      Map.Entry<String, Long> cell,
      String why,
      String remedy) {
    return new Doubt(
        from,
        new InvalidInputException(
            "'"
                + field
                + "' has "
                + values
                + ", but "
                + options.format.placeOf(cell.getValue())
                + " has "
                + Values.describe(cell.getKey())
                + why,
            remedy + "; to take it all as text, " + typed(field, "text")));
  }

  private static String typed(Name field, String type) {
    return "types = {" + Values.describe(field.toString()) + ": '" + type + "'}";
  }
}
