package dev.colonnade.query.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.colonnade.errors.Wording;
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
      Pattern.compile("\\p{L}[\\p{L}\\p{M}\\p{Nd}_]*+(?:[\\h.-]++[\\p{L}\\p{M}\\p{Nd}_]++)++");
  private static final Pattern GAP = Pattern.compile("[\\h.-]+");

  private FieldNaming() {}

  /**
   * Returns a name for each header: the one that the option {@code fields} gives it; or else that
   * by which a statement asks for it; or else its own, with {@code Student ID} as {@code
   * student_id}.
   *
   * @param taken names that other options have given
   */
  static List<Name> of(
      List<String> headers, Collection<Name> asked, Collection<Name> taken, Settings settings) {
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
      if (!used.contains(name)) {
        columnOf(name.toString(), headers)
            .filter(column -> !names.containsKey(column))
            .ifPresent(
                column ->
                    names.put(
                        column,
                        Name.of(ownName(headers.get(column), column)).equals(name)
                            ? Name.of(ownName(headers.get(column), column))
                            : name));
      }
    }
    used.addAll(names.values());
    return IntStream.range(0, headers.size())
        .mapToObj(
            column ->
                names.containsKey(column)
                    ? requireNonNull(names.get(column))
                    : Name.firstFree(ownName(headers.get(column), column), used::add))
        .toList();
  }

  private static Optional<Integer> columnOf(String wanted, List<String> headers) {
    List<Integer> found = new HeaderMatcher(Map.of(0, wanted)).match(headers).get(0);
    if (found.size() > 1) {
      throw Columns.repeated(found, headers);
    }
    return found.stream().findFirst();
  }

  private static String ownName(String header, int column) {
    if (header.isEmpty() || header.equals(FamilySchema.EXTRAS.name().toString())) {
      return "c" + (column + 1);
    }
    String line =
        CharMatcher.javaIsoControl().or(CharMatcher.whitespace()).collapseFrom(header, ' ');
    return Name.abridged(
            WORDS.matcher(line).matches()
                ? GAP.matcher(line).replaceAll("_").toLowerCase(Locale.ROOT)
                : line)
        .toString();
  }
}
