package dev.colonnade.query.copy;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.colonnade.internal.codec.Layout;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Says which field a header is for. */
final class HeaderMatcher {
  private static final CharMatcher SEPARATORS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("_-.\uFEFF"));

  private final Layout layout;
  private final CopyOptions options;

  /**
   * From the most exact way of comparing to the loosest: the fields that a header so spelt is for.
   */
  private final List<ListMultimap<String, Integer>> wanted = new ArrayList<>();

  HeaderMatcher(Layout layout, CopyOptions options) {
    this.layout = layout;
    this.options = options;
    for (int looseness = 0; looseness < 3; looseness++) {
      wanted.add(ArrayListMultimap.create());
      for (int field : fromHeaders()) {
        wanted.get(looseness).put(spell(headerOf(field), looseness), field);
      }
    }
  }

  /** Returns the fields that no option supplies. */
  List<Integer> fromHeaders() {
    return IntStream.range(0, layout.fields().size())
        .filter(field -> !options.supplies(field))
        .boxed()
        .toList();
  }

  String headerOf(int field) {
    return options.headerOfField.getOrDefault(field, layout.fields().get(field).name().toString());
  }

  /** Returns whether a file cannot do without a header for this field. */
  boolean isRequired(int field) {
    return !layout.fields().get(field).isOptional() || options.headerOfField.containsKey(field);
  }

  /** Returns, for each field that has any, the positions of the headers that match it best. */
  ListMultimap<Integer, Integer> match(List<String> headers) {
    ListMultimap<Integer, Integer> matches = ArrayListMultimap.create();
    for (int looseness = 0; looseness < wanted.size(); looseness++) {
      Set<Integer> settledFields = Set.copyOf(matches.keySet());
      Set<Integer> settledHeaders = Set.copyOf(matches.values());
      for (int i = 0; i < headers.size(); i++) {
        String spelling = spell(headers.get(i), looseness);
        // A data frame's row names come first, under an empty header.
        boolean isRowNames =
            i == 0 && looseness == 0 && headers.size() > 1 && !headers.get(1).isEmpty();
        for (int field :
            spelling.isEmpty() && !isRowNames
                ? List.<Integer>of()
                : wanted.get(looseness).get(spelling)) {
          if (!settledFields.contains(field) && !settledHeaders.contains(i)) {
            matches.put(field, i);
          }
        }
      }
    }
    return matches;
  }

  /** Returns whether two headers differ at most in case, spaces and underscores. */
  static boolean areAlike(String a, String b) {
    return spell(a, 2).equals(spell(b, 2));
  }

  private static String spell(String header, int looseness) {
    if (looseness == 0) {
      return header;
    }
    String folded = Normalizer.normalize(header.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
    return looseness == 1 ? folded : SEPARATORS.removeFrom(folded);
  }
}
