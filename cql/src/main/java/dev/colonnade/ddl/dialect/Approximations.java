package dev.colonnade.ddl.dialect;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects what could not be carried exactly. */
final class Approximations {
  private record Kind(Source source, String noun) {}

  private final List<Diagnostic> found = new ArrayList<>();
  private final Map<Kind, Place> firstPassedOver = new LinkedHashMap<>();
  private final Multiset<Kind> passedOver = HashMultiset.create();

  void add(Place place, String what) {
    found.add(new Diagnostic(place, what, null));
  }

  /** Notes a statement about data. A file may have millions, so they are counted by their verb. */
  void addDataStatement(Place place, String verb) {
    Kind kind = new Kind(place.source(), Ascii.toUpperCase(verb) + " statement");
    firstPassedOver.putIfAbsent(kind, place);
    passedOver.add(kind);
  }

  List<Diagnostic> inOrderOf(List<Source> sources) {
    List<Diagnostic> all = new ArrayList<>(found);
    firstPassedOver.forEach(
        (kind, first) -> {
          int count = passedOver.count(kind);
          String what = Wording.count(count, kind.noun()) + (count > 1 ? ", from here on" : "");
          all.add(new Diagnostic(first, "passed over " + what + ": only the schema is read", null));
        });
    Map<Source, Integer> ranks = new HashMap<>();
    sources.forEach(source -> ranks.putIfAbsent(source, ranks.size()));
    all.sort(
        Comparator.comparingInt((Diagnostic each) -> ranks.getOrDefault(each.place().source(), 0))
            .thenComparingInt(each -> each.place().start()));
    return List.copyOf(all);
  }
}
