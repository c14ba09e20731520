package dev.colonnade.internal.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ListMultimap;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Which stored name each name of a schema means: those of families, or of one family's fields.
 *
 * @param sources by the wanted names; one that is new has none
 * @param outdated the wanted names from which the store has moved on
 * @param reused the wanted names that the store has, but which also meant something else that it
 *     still has, and that no other wanted name means
 * @param clashes wanted names with a WAS, where the store has both and knows of no such renaming
 */
record Renames<N>(BiMap<N, N> sources, Set<N> outdated, Set<N> reused, Map<N, N> clashes) {
  /**
   * Matches names: by WAS if that is yet to be done, then as they are, then by what the stored ones
   * were.
   */
  static <N> Renames<N> match(
      List<N> wanted,
      Function<N, List<N>> wantedWas,
      List<N> stored,
      Function<N, List<N>> storedWas) {
    BiMap<N, N> sources = HashBiMap.create();
    Set<N> free = new LinkedHashSet<>(stored);
    // One renaming may vacate the name that another takes.
    for (int before = -1; before < sources.size(); ) {
      before = sources.size();
      for (N name : wanted) {
        if (!free.contains(name) && !sources.containsKey(name)) {
          wantedWas.apply(name).stream()
              .filter(free::contains)
              .findFirst()
              .filter(free::remove)
              .ifPresent(was -> sources.put(name, was));
        }
      }
    }
    List<N> same =
        wanted.stream().filter(name -> !sources.containsKey(name) && free.contains(name)).toList();
    Map<N, N> clashes = new LinkedHashMap<>();
    for (N name : same) {
      sources.put(name, name);
      wantedWas.apply(name).stream()
          .filter(
              was ->
                  !was.equals(name) && free.contains(was) && !storedWas.apply(name).contains(was))
          .forEach(was -> clashes.put(name, was));
    }
    same.forEach(free::remove);
    ListMultimap<N, N> heirs = ArrayListMultimap.create();
    free.forEach(each -> storedWas.apply(each).forEach(was -> heirs.put(was, each)));
    Set<N> outdated = new HashSet<>();
    for (N name : wanted) {
      List<N> candidates = heirs.get(name);
      if (!sources.containsKey(name) && candidates.size() == 1 && free.remove(candidates.get(0))) {
        sources.put(name, candidates.get(0));
        outdated.add(name);
      }
    }
    Set<N> reused =
        same.stream()
            .filter(name -> !Collections.disjoint(free, heirs.get(name)))
            .collect(toImmutableSet());
    return new Renames<>(sources, outdated, reused, clashes);
  }
}
