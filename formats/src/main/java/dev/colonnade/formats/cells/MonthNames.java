package dev.colonnade.formats.cells;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import java.text.Normalizer;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The months as they are written, in full or cut short, in the languages of western Europe. */
final class MonthNames {
  private static final int SHORTEST = 3;

  /** Made at the first name that is not English, as the locales take a while to load. */
  private static final Supplier<SetMultimap<String, Month>> FOREIGN =
      Suppliers.memoize(MonthNames::foreign);

  private MonthNames() {}

  /** Returns null unless it is the English name of a month, or the start of one. */
  static @Nullable Month inEnglish(String word) {
    String upper = Ascii.toUpperCase(word);
    for (Month month : Month.values()) {
      if (word.length() >= SHORTEST && month.name().startsWith(upper)) {
        return month;
      }
    }
    return null;
  }

  /** Returns null unless just one month is written so. */
  static @Nullable Month find(String word) {
    Month english = inEnglish(word);
    if (english != null) {
      return english;
    }
    Set<Month> months = word.length() < SHORTEST ? Set.of() : FOREIGN.get().get(fold(word));
    return months.size() == 1 ? Iterables.getOnlyElement(months) : null;
  }

  private static SetMultimap<String, Month> foreign() {
    ImmutableSetMultimap.Builder<String, Month> months = ImmutableSetMultimap.builder();
    for (String language : List.of("fr", "de", "es", "it", "pt", "nl")) {
      for (Month month : Month.values()) {
        for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT)) {
          String name = fold(month.getDisplayName(style, Locale.forLanguageTag(language)));
          IntStream.rangeClosed(SHORTEST, name.length())
              .forEach(length -> months.put(name.substring(0, length), month));
        }
      }
    }
    return months.build();
  }

  private static String fold(String word) {
    return CharMatcher.inRange('a', 'z')
        .retainFrom(Normalizer.normalize(word.toLowerCase(Locale.ROOT), Normalizer.Form.NFD));
  }
}
