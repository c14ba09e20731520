package dev.colonnade.formats.grid;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says which field a header is for. */
public final class HeaderMatcher {
  private static final CharMatcher SEPARATORS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("_-.\uFEFF"));

  /**
   * From the most exact way of comparing to the loosest: the fields that a header so spelt is for.
   */
  private final List<ListMultimap<String, Integer>> wanted = new ArrayList<>();

  /** Takes the header that each field expects. */
  public HeaderMatcher(Map<Integer, String> headers) {
    for (int looseness = 0; looseness < 3; looseness++) {
      ListMultimap<String, Integer> fields = ArrayListMultimap.create();
      for (Map.Entry<Integer, String> each : headers.entrySet()) {
        fields.put(spell(each.getValue(), looseness), each.getKey());
      }
      wanted.add(fields);
    }
  }

  /** Returns, for each field that has any, the positions of the headers that match it best. */
  public ListMultimap<Integer, Integer> match(List<String> headers) {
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
  public static boolean areAlike(String a, String b) {
    return spell(a, 2).equals(spell(b, 2));
  }

  /** Returns the one of {@code headers} that is {@code wanted}, or else the first that is alike. */
  public static Optional<String> findAlike(List<String> headers, String wanted) {
    return headers.contains(wanted)
        ? Optional.of(wanted)
        : headers.stream().filter(each -> areAlike(each, wanted)).findFirst();
  }

  /** Returns how many of the {@code wanted} headers are among the cells. */
  static int countAlike(List<String> cells, Collection<String> wanted) {
    Set<String> spellings = cells.stream().map(cell -> spell(cell, 2)).collect(toImmutableSet());
    return (int) wanted.stream().filter(each -> spellings.contains(spell(each, 2))).count();
  }

  private static String spell(String header, int looseness) {
    if (looseness == 0) {
      return header;
    }
    String folded = Normalizer.normalize(header.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
    return looseness == 1 ? folded : SEPARATORS.removeFrom(folded);
  }
}
