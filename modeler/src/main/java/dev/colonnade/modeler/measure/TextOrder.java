package dev.colonnade.modeler.measure;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.colonnade.modeler.measure.Measurement.Misorder;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the values of a text field in stored order, and tells if they sort as what they hold. */
final class TextOrder {
  /** With a leading zero it is a code, whose order as text is the one that is meant. */
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,30})(\\.\\d{1,30})?");

  private static final Pattern TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[T"
              + " ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(Z|[+-]\\d\\d:?\\d\\d|)");

  /** What people put between the parts of a key that they build by hand. */
  private static final Splitter PARTS = Splitter.on(CharMatcher.anyOf("#|:;,/~_-")).trimResults();

  private static final Pattern NUMERIC_PART = Pattern.compile("(\\d++)(\\.\\d++)?");

  /** Texts sort as what they hold only if they have one shape, and are not negative numbers. */
  private record Shape(Misorder.Content content, int length, String zone) {
    static final Shape NEGATIVE = new Shape(Misorder.Content.NUMBERS, -1, "");
  }

  /** Those of the texts, for as long as they are all numbers or all times. */
  private final Set<Shape> shapes = new HashSet<>();

  private boolean isOfOneKind = true;

  private String last = "";
  private List<String> lastParts = List.of();

  /** The texts that have a number for a part, less those that have none. */
  private long numberedLead;

  /** Two neighbours that begin alike, and go on with numbers of different lengths. */
  private List<String> uneven = List.of();

  void add(String text) {
    isOfOneKind = isOfOneKind && noteShape(text);
    List<String> parts = PARTS.splitToList(text);
    numberedLead +=
        parts.size() > 1 && parts.stream().anyMatch(part -> digitsOf(part) > 0) ? 1 : -1;
    if (uneven.isEmpty() && parts.size() > 1 && parts.size() == lastParts.size()) {
      int at = 0;
      while (at < parts.size() - 1 && parts.get(at).equals(lastParts.get(at))) {
        at++;
      }
      int before = digitsOf(lastParts.get(at));
      int after = digitsOf(parts.get(at));
      if (before > 0 && after > 0 && before != after) {
        uneven = List.of(last, text);
      }
    }
    last = text;
    lastParts = parts;
  }

  /** Returns the length of a number before its point, or 0 for what is no number. */
  private static int digitsOf(String part) {
    Matcher number = NUMERIC_PART.matcher(part);
    return number.matches() ? number.group(1).length() : 0;
  }

  /** Returns whether a text is of the same kind as those before it. */
  private boolean noteShape(String text) {
    Matcher number = NUMBER.matcher(text);
    Matcher time = TIME.matcher(text);
    Shape shape;
    if (number.matches()) {
      shape =
          text.startsWith("-")
              ? Shape.NEGATIVE
              : new Shape(Misorder.Content.NUMBERS, number.group(1).length(), "");
    } else if (time.matches()) {
      // With no zone after it, a shorter time is a prefix of a longer one, and sorts before it.
      shape =
          new Shape(
              Misorder.Content.TIMES, time.group(1).isEmpty() ? 0 : text.length(), time.group(1));
    } else {
      return false;
    }
    boolean isAlike = shapes.isEmpty() || shapes.iterator().next().content() == shape.content();
    shapes.add(shape);
    return isAlike;
  }

  /** A few names such as {@code ann_7} among many do not make a field one of numbers. */
  Optional<Misorder> misorder() {
    if (isOfOneKind) {
      return shapes.size() > 1 || shapes.contains(Shape.NEGATIVE)
          ? Optional.of(new Misorder(shapes.iterator().next().content(), List.of()))
          : Optional.empty();
    }
    return uneven.isEmpty() || numberedLead < 0
        ? Optional.empty()
        : Optional.of(new Misorder(Misorder.Content.NUMBERED_PARTS, uneven));
  }
}
