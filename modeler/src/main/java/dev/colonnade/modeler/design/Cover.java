package dev.colonnade.modeler.design;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Finds few shapes that together serve all the needs of one kind of record. */
final class Cover {
  /**
   * Up to this many candidates, every combination is tried; beyond it, the best is taken each time.
   */
  private static final int MOST_FOR_AN_EXACT_ANSWER = 14;

  /** A shape, and the needs that it is there for. */
  record Choice(Shape shape, List<Need> needs) {}

  private Cover() {}

  /** {@code isOversized} says whether the rows of a choice are too large, whatever its bucket. */
  static List<Choice> of(List<Need> needs, FamilySchema records, Predicate<Choice> isOversized) {
    Map<Set<Need>, Shape> candidates = new LinkedHashMap<>();
    for (Need root : needs) {
      Shape shape = grow(root, needs, records);
      // A need that could have smaller rows of its own does not share ones that are too large.
      Predicate<Need> shares =
          need ->
              need.isServedBy(shape, records)
                  && (need.ownOrder().key().size() <= shape.key().size()
                      || !isOversized.test(new Choice(shape, List.of(root, need))));
      candidates.putIfAbsent(
          needs.stream().filter(shares.or(root::equals)).collect(toImmutableSet()), shape);
    }
    List<Choice> choices = new ArrayList<>();
    Set<Need> left = new LinkedHashSet<>(needs);
    for (Set<Need> served : fewest(candidates.keySet(), left)) {
      choices.add(
          new Choice(
              requireNonNull(candidates.get(served)),
              served.stream().filter(left::remove).toList()));
    }
    choices.sort(Comparator.comparingInt(choice -> needs.indexOf(choice.needs().get(0))));
    return choices;
  }

  /** Takes the key of {@code root}, and extends the name for each other need that can share it. */
  private static Shape grow(Need root, List<Need> needs, FamilySchema records) {
    Shape own = root.ownOrder();
    if (root.ranksOne()) {
      return own;
    }
    List<Name> identity = records.identityNames();
    Shape stem = new Shape(own.key(), null, own.name().subList(0, root.required()));
    List<Need> served = new ArrayList<>(List.of(root));
    for (Need other :
        needs.stream()
            .sorted(Comparator.comparingInt(need -> need.ownOrder().key().size()))
            .toList()) {
      if (!other.equals(root) && other.ownOrder().key().containsAll(own.key())) {
        Shape longer =
            stem.thenFields(other.ownOrder().key())
                .then(other.ownOrder().name().subList(0, other.required()));
        Shape whole = longer.thenFields(identity);
        if (other.isServedBy(whole, records)
            && served.stream().allMatch(need -> need.isServedBy(whole, records))) {
          stem = longer;
          served.add(other);
        }
      }
    }
    return stem.thenFields(identity);
  }

  private static List<Set<Need>> fewest(Set<Set<Need>> candidates, Set<Need> all) {
    for (int size = 1;
        candidates.size() <= MOST_FOR_AN_EXACT_ANSWER && size <= candidates.size();
        size++) {
      for (Set<Set<Need>> some : Sets.combinations(candidates, size)) {
        if (ImmutableSet.copyOf(Iterables.concat(some)).size() == all.size()) {
          return List.copyOf(some);
        }
      }
    }
    List<Set<Need>> taken = new ArrayList<>();
    for (Set<Need> left = new HashSet<>(all);
        !left.isEmpty();
        left.removeAll(Iterables.getLast(taken))) {
      Set<Need> open = left;
      taken.add(
          Collections.max(
              candidates,
              Comparator.comparingInt(served -> Sets.intersection(served, open).size())));
    }
    return taken;
  }
}
