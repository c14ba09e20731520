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

/** Finds few shapes that together serve all the access patterns of one kind of record. */
final class SetCover {
  /**
   * Up to this many candidates, every combination is tried; beyond it, the best is taken each time.
   */
  private static final int MOST_FOR_AN_EXACT_ANSWER = 14;

  /** A shape, and the access patterns that it is there for. */
  record Choice(Shape shape, List<AccessPattern> patterns) {}

  private SetCover() {}

  /** {@code isOversized} says whether the rows of a choice are too large, whatever its bucket. */
  static List<Choice> of(
      List<AccessPattern> patterns, FamilySchema records, Predicate<Choice> isOversized) {
    Map<Set<AccessPattern>, Shape> candidates = new LinkedHashMap<>();
    for (AccessPattern root : patterns) {
      Shape shape = grow(root, patterns, records);
      // A pattern that could have smaller rows of its own does not share ones that are too large.
      Predicate<AccessPattern> shares =
          pattern ->
              pattern.isServedBy(shape, records)
                  && (pattern.ownOrder().key().size() <= shape.key().size()
                      || !isOversized.test(new Choice(shape, List.of(root, pattern))));
      candidates.putIfAbsent(
          patterns.stream().filter(shares.or(root::equals)).collect(toImmutableSet()), shape);
    }
    List<Choice> choices = new ArrayList<>();
    Set<AccessPattern> left = new LinkedHashSet<>(patterns);
    for (Set<AccessPattern> served : fewest(candidates.keySet(), left)) {
      choices.add(
          new Choice(
              requireNonNull(candidates.get(served)),
              served.stream().filter(left::remove).toList()));
    }
    choices.sort(Comparator.comparingInt(choice -> patterns.indexOf(choice.patterns().get(0))));
    return choices;
  }

  /**
   * Takes the key of {@code root}, and extends the name for each other pattern that can share it.
   */
  private static Shape grow(
      AccessPattern root, List<AccessPattern> patterns, FamilySchema records) {
    Shape own = root.ownOrder();
    if (root.ranksOne()) {
      return own;
    }
    List<Name> identity = records.identityNames();
    Shape stem = new Shape(own.key(), null, own.name().subList(0, root.required()));
    List<AccessPattern> served = new ArrayList<>(List.of(root));
    for (AccessPattern other :
        patterns.stream()
            .sorted(Comparator.comparingInt(pattern -> pattern.ownOrder().key().size()))
            .toList()) {
      if (!other.equals(root) && other.ownOrder().key().containsAll(own.key())) {
        Shape longer =
            stem.thenFields(other.ownOrder().key())
                .then(other.ownOrder().name().subList(0, other.required()));
        Shape whole = longer.thenFields(identity);
        if (other.isServedBy(whole, records)
            && served.stream().allMatch(pattern -> pattern.isServedBy(whole, records))) {
          stem = longer;
          served.add(other);
        }
      }
    }
    return stem.thenFields(identity);
  }

  private static List<Set<AccessPattern>> fewest(
      Set<Set<AccessPattern>> candidates, Set<AccessPattern> all) {
    for (int size = 1;
        candidates.size() <= MOST_FOR_AN_EXACT_ANSWER && size <= candidates.size();
        size++) {
      for (Set<Set<AccessPattern>> some : Sets.combinations(candidates, size)) {
        if (ImmutableSet.copyOf(Iterables.concat(some)).size() == all.size()) {
          return List.copyOf(some);
        }
      }
    }
    List<Set<AccessPattern>> taken = new ArrayList<>();
    for (Set<AccessPattern> left = new HashSet<>(all);
        !left.isEmpty();
        left.removeAll(Iterables.getLast(taken))) {
      Set<AccessPattern> open = left;
      taken.add(
          Collections.max(
              candidates,
              Comparator.comparingInt(served -> Sets.intersection(served, open).size())));
    }
    return taken;
  }
}
