package dev.colonnade.formats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.colonnade.formats.file.Settings;
import dev.colonnade.formats.grid.HeaderMatcher;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import dev.colonnade.values.Values;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Names the fields that the columns of a file become. */
final class FieldNaming {
  private static final Pattern WORDS =
      Pattern.compile("\\p{L}[\\p{L}\\p{M}\\p{Nd}\\p{Sc}_ .,:?*/()%#'’-]*+");
  private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}_]+");

  private FieldNaming() {}

  /**
   * Returns a name for each header: the one that the option {@code fields} gives it; or else that
   * by which a statement asks for it; or else its own, with {@code Price ($)} as {@code price} and
   * {@code Order #} as {@code order_no}.
   *
   * @param taken names that other options have given
   */
  static List<Name> of(
      List<String> headers, Collection<Name> asked, Collection<Name> taken, Settings settings) {
    List<Name> own = ownNames(headers);
    Set<Name> used = new HashSet<>(taken);
    Map<Integer, Name> names = new HashMap<>();
    settings.forEachEntry(
        "fields",
        (field, header) -> {
          String text = settings.text(header);
          int column =
              columnOf(text, headers)
                  .orElseThrow(
                      () ->
                          header
                              .place()
                              .error(
                                  "the file has no header " + Values.describe(text),
                                  Wording.suggest(text, headers)));
          if (names.put(column, settings.name(field)) != null || !used.add(settings.name(field))) {
            throw field.place().error("this field or its header is named twice", "keep one");
          }
        });
    for (Name name : asked) {
      Integer column = used.contains(name) ? null : columnOf(name.toString(), headers).orElse(null);
      if (column != null) {
        // Names are equal in any case, and the file's own is the one to show.
        names.putIfAbsent(column, own.get(column).equals(name) ? own.get(column) : name);
      }
    }
    used.addAll(names.values());
    return IntStream.range(0, headers.size())
        .mapToObj(
            column ->
                names.containsKey(column)
                    ? requireNonNull(names.get(column))
                    : Name.firstFree(own.get(column).toString(), used::add))
        .toList();
  }

  private static Optional<Integer> columnOf(String wanted, List<String> headers) {
    List<Integer> found = new HeaderMatcher(Map.of(0, wanted)).match(headers).get(0);
    if (found.size() > 1) {
      throw ColumnMapping.repeated(found, headers);
    }
    return found.stream().findFirst();
  }

  /** Headers that differ only in their punctuation keep it. */
  private static List<Name> ownNames(List<String> headers) {
    List<String> written =
        IntStream.range(0, headers.size()).mapToObj(i -> asWritten(headers.get(i), i)).toList();
    Multiset<Name> simple = HashMultiset.create(Lists.transform(written, FieldNaming::simplified));
    return written.stream()
        .map(each -> simple.count(simplified(each)) > 1 ? Name.abridged(each) : simplified(each))
        .toList();
  }

  private static String asWritten(String header, int column) {
    return header.isEmpty() || header.equals(FamilySchema.EXTRAS.name().toString())
        ? "c" + (column + 1)
        : CharMatcher.javaIsoControl().or(CharMatcher.whitespace()).collapseFrom(header, ' ');
  }

  private static Name simplified(String header) {
    if (!WORDS.matcher(header).matches() || !GAP.matcher(header).find()) {
      return Name.abridged(header);
    }
    String spelt = header.replace(" #", " no").replace("%", " pct").toLowerCase(Locale.ROOT);
    return Name.abridged(GAP.splitAsStream(spelt).collect(joining("_")));
  }
}
