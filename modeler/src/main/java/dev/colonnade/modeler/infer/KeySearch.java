package dev.colonnade.modeler.infer;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.colonnade.ddl.syntax.Printer;
import dev.colonnade.internal.load.DistinctRecords;
import dev.colonnade.internal.sort.ExternalSort;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the smallest set of fields that is unique in a file and plausible as an identity. It is
 * plausible if its names say so, or if values that fell at random would surely have collided.
 */
final class KeySearch {
  /** Fields, and why they are the key; or no fields, and why there is none. */
  record Key(List<ColumnProfile> fields, String reason) {}

  private static final int MOST_FIELDS = 4;
  private static final int MOST_CANDIDATES = 14;
  private static final int MOST_PASSES = 4;

  /** Where this many collisions are expected, the chance of having none is 1 in 20,000. */
  private static final double CONVINCING = 10;

  /** Among this many names, or words, two would be the same unless something forbade it. */
  private static final int MANY_WORDS = 1000;

  private final Profile profile;
  private final Predicate<Name> isShared;
  private final List<List<ColumnProfile>> lucky = new ArrayList<>();
  private int passes;

  /** {@code isShared} says whether another file has a field that could refer to this one. */
  KeySearch(Profile profile, Predicate<Name> isShared) {
    this.profile = profile;
    this.isShared = isShared;
  }

  Key find() {
    Set<ColumnProfile> candidates =
        profile.columns.stream()
            .filter(
                each ->
                    each.couldIdentify()
                        && (each.distinct.estimate() > 1
                            || (profile.records() == 1 && isNamed(each))))
            .sorted(Comparator.comparing((ColumnProfile each) -> !isNamed(each)))
            .limit(MOST_CANDIDATES)
            .collect(toImmutableSet());
    for (int size = 1; size <= Math.min(MOST_FIELDS, candidates.size()); size++) {
      List<List<ColumnProfile>> sets =
          Sets.combinations(candidates, size).stream()
              .map(set -> profile.columns.stream().filter(set::contains).toList())
              .filter(
                  set -> lucky.stream().noneMatch(known -> set.containsAll(known) && !isNamed(set)))
              .sorted(
                  Comparator.comparingLong(
                      set -> set.stream().filter(each -> !isNamed(each)).count()))
              .toList();
      for (List<ColumnProfile> set : sets) {
        String reason = couldBeUnique(set) ? reasonFor(set) : null;
        if (reason != null && isUnique(set)) {
          return new Key(set, reason);
        }
      }
    }
    Optional<List<ColumnProfile>> tempting = lucky.stream().findFirst().filter(this::isUnique);
    return new Key(
        List.of(),
        tempting
            .map(
                set ->
                    namesOf(set)
                        + (set.size() == 1 ? " is" : " are")
                        + " unique in these "
                        + Wording.count(profile.records(), "record")
                        + ", but that may be luck")
            .orElse("no plausible set of up to " + MOST_FIELDS + " fields is unique"));
  }

  static String namesOf(List<ColumnProfile> fields) {
    return Wording.list(Lists.transform(fields, each -> Printer.print(each.name())));
  }

  private boolean isNamed(ColumnProfile column) {
    return column.isIdentifier() || (isShared.test(column.name()) && column.kind() == Kind.TEXT);
  }

  /** Returns whether the fields are all identifiers, but for at most one date or time. */
  private boolean isNamed(List<ColumnProfile> set) {
    long times = set.stream().filter(each -> each.kind().isTemporal()).count();
    return times < Math.min(2, set.size())
        && set.stream().allMatch(each -> isNamed(each) || each.kind().isTemporal());
  }

  private boolean couldBeUnique(List<ColumnProfile> set) {
    Set<Long> seen = new HashSet<>();
    int[] positions = set.stream().mapToInt(profile.columns::indexOf).toArray();
    return combinations(set) >= 0.8 * profile.records()
        && profile.sample.stream()
            .allMatch(
                record ->
                    seen.add(
                        IntStream.of(positions)
                            .mapToLong(i -> record[i])
                            .reduce(0, Profile::combine)));
  }

  private static double combinations(List<ColumnProfile> set) {
    return set.stream().mapToDouble(each -> each.distinct.estimate()).reduce(1, (a, b) -> a * b);
  }

  /** Returns null, and remembers the set, if nothing but luck speaks for it. */
  private @Nullable String reasonFor(List<ColumnProfile> set) {
    double n = profile.records();
    double collisions =
        n * (n - 1) / 2 * set.stream().mapToDouble(this::chanceOfSame).reduce(1, (a, b) -> a * b);
    boolean isGrid =
        set.size() > 1
            && n >= 6
            && combinations(set) == n
            && set.stream().noneMatch(each -> each.kind() == Kind.INTEGER && !isNamed(each));
    boolean isMany = set.size() == 1 && set.get(0).kind() == Kind.TEXT && n >= MANY_WORDS;
    String unique = "unique in all " + Wording.count(profile.records(), "record");
    if (collisions >= CONVINCING || isMany) {
      return unique + ", which is too many for luck";
    } else if (isGrid) {
      return unique + ", which have each combination once";
    } else if (isNamed(set)) {
      return unique
          + (set.stream().anyMatch(ColumnProfile::isIdentifier)
              ? ", and named like an identifier"
              : ", and used by another file")
          + ". The data alone do not prove it";
    }
    lucky.add(set);
    return null;
  }

  /** Returns the chance that two records have one value, if they took theirs at random. */
  private double chanceOfSame(ColumnProfile column) {
    boolean repeats =
        column.distinct.estimate() < (column.distinct.isExact() ? 1 : 0.9) * profile.records();
    return repeats
        ? 1 / column.distinct.estimate()
        : column.kind() == Kind.INTEGER ? 1 / column.span() : 0;
  }

  /** Sorts the hashes of all the records. Two that collide by chance would only lose a key. */
  private boolean isUnique(List<ColumnProfile> set) {
    if (profile.sample.size() == profile.records()) {
      return true;
    } else if (passes++ >= MOST_PASSES) {
      return false;
    }
    try (ExternalSort sort = new ExternalSort(DataEntities::scratch, ExternalSort.MEMORY)) {
      profile.forEachHash(set, hash -> sort.add(Longs.toByteArray(hash), new byte[0]));
      DistinctRecords distinct = new DistinctRecords(sort.sorted(), /* keepLast= */ false);
      return Iterators.all(distinct, unused -> distinct.lost() == 0);
    }
  }
}
