package dev.colonnade.formats.cells;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.formats.file.DateStyle;
import dev.colonnade.values.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the {@code date_format} that reads a date, so that advice can name one that works. */
final class DatePatterns {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<clock>\\d\\d?:\\d\\d(?<second>:\\d\\d(?:[.,]\\d+)?)?)"
              + "(?<half> ?[AaPp][Mm])?(?<offset> ?[+-]\\d\\d:?\\d\\d| ?Z)?(?<zone> [A-Z]{3,4}\\b)?"
              + "|(?<number>\\d+)|(?<word>\\p{L}+)|.");

  private DatePatterns() {}

  /**
   * Returns "date_format = 'd/M/yy' if it is 2017-01-30" for each reading of the first sample, in
   * one of these orders, under which all the samples are dates; or null if there is none.
   */
  static @Nullable String adviceFor(List<String> samples, List<DateStyle.Order> orders) {
    Map<String, String> patternOfDay = new LinkedHashMap<>();
    for (DateStyle.Order order : orders) {
      // May does not show whether months are written in full.
      for (String pattern : Lists.transform(samples, each -> patternOf(each, order))) {
        try {
          DateTimeFormatter format = DateStyle.patternOf(pattern);
          List<LocalDate> days =
              samples.stream().map(each -> LocalDate.parse(each, format)).toList();
          patternOfDay.putIfAbsent(days.get(0).toString(), pattern);
        } catch (InvalidInputException | DateTimeException e) {
          // They are not dates in this order.
        }
      }
    }
    return patternOfDay.isEmpty()
        ? null
        : patternOfDay.entrySet().stream()
            .map(
                each ->
                    "date_format = "
                        + Values.toLiteral(each.getValue())
                        + " if it is "
                        + each.getKey())
            .collect(joining(", or "));
  }

  private static String patternOf(String date, DateStyle.Order order) {
    List<String> parts = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(date); token.find(); ) {
      String text = token.group();
      if (token.group("clock") != null) {
        parts.add(clockOf(token));
      } else if (token.group("number") != null) {
        parts.add(text.length() == 4 ? "yyyy" : "");
      } else if (token.group("word") != null && !text.equals("T")) {
        parts.add(
            (MonthNames.inEnglish(text) != null ? "M" : "E").repeat(text.length() > 3 ? 4 : 3));
      } else {
        parts.add(text.equals("T") ? "'T'" : text);
      }
    }
    // The short numbers are, in their order, what no word or long number has given.
    for (char field : order.name().toCharArray()) {
      String letters = field == 'D' ? "d" : field == 'M' ? "M" : "yy";
      if (parts.contains("") && parts.stream().noneMatch(part -> part.startsWith(letters))) {
        parts.set(parts.indexOf(""), letters);
      }
    }
    return String.join("", parts);
  }

  private static String clockOf(Matcher token) {
    UnaryOperator<String> part = name -> Strings.nullToEmpty(token.group(name));
    String offset = part.apply("offset");
    return (part.apply("half").isEmpty() ? "H:mm" : "h:mm")
        + part.apply("second").replaceFirst("\\d\\d", "ss").replaceAll("\\d", "S")
        + part.apply("half").replaceFirst("\\w+", "a")
        + offset.replaceFirst("\\S+", offset.contains(":") ? "XXX" : "XX")
        + part.apply("zone").replaceFirst("\\w+", "z");
  }
}
