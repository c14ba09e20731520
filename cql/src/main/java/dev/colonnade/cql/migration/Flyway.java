package dev.colonnade.cql.migration;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which files {@code flyway migrate} runs on an empty cluster, and in what order. */
final class Flyway {
  /** A prefix or the event of a callback; a version; a description. */
  private static final Pattern NAME =
      Pattern.compile(
          "(?s)(?:([VBU])\\d[\\d._]*?(?=__)|(R(?=__)|createSchema|(?:before|after)[A-Z][A-Za-z]*+))"
              + "(?:__(.*?))?\\.[^_]+");

  /** The prefixes and the events of a migration that succeeds. No other script runs. */
  private static final List<String> STEPS =
      List.of(
          "beforeConnect",
          "afterConnect",
          "beforeValidate",
          "afterValidate",
          "createSchema",
          "beforeCreateSchema",
          "beforeMigrate",
          "beforeEachMigrate",
          "beforeEachMigrateStatement",
          "B",
          "V",
          "afterEachMigrateStatement",
          "afterEachMigrate",
          "afterVersioned",
          "beforeRepeatables",
          "R",
          "afterMigrateApplied",
          "afterMigrate");

  private static final Pattern OTHER_STEP =
      Pattern.compile(
          "U|(before|after)(Each)?(Migrate|Undo|Deploy|Clean|Info|Validate|Baseline|Repair)"
              + "(Statement)?(Error)?");

  private record Script(Path file, String step, List<BigInteger> version, String description) {
    static final Comparator<Script> ORDER =
        Comparator.comparingInt((Script script) -> STEPS.indexOf(script.step))
            .thenComparing(Script::version, VersionedName.NUMERIC)
            .thenComparing(Script::description);

    static Optional<Script> of(Path file) {
      Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
      if (!name.matches()) {
        return Optional.empty();
      }
      boolean hasVersion = name.group(1) != null;
      String step = name.group(hasVersion ? 1 : 2);
      String description = hasVersion || name.group(3) == null ? "" : name.group(3);
      return Optional.of(
              new Script(
                  file,
                  step,
                  hasVersion ? versionOf(file) : List.of(),
                  description.replace('_', ' ')))
          .filter(unused -> STEPS.contains(step) || OTHER_STEP.matcher(step).matches());
    }

    /** 2.0 is the same version as 2. */
    private static List<BigInteger> versionOf(Path file) {
      List<BigInteger> parts = VersionedName.of(file).version();
      while (parts.size() > 1 && Iterables.getLast(parts).signum() == 0) {
        parts = parts.subList(0, parts.size() - 1);
      }
      return parts;
    }

    boolean is(String... steps) {
      return List.of(steps).contains(step);
    }

    Path folder() {
      return file.toAbsolutePath().normalize().resolveSibling("");
    }
  }

  private Flyway() {}

  /**
   * Returns some files with Flyway's in its order, where its first migration was, and without those
   * that it would not run.
   */
  static List<Path> arrange(List<Path> files) {
    List<Path> arranged = new ArrayList<>(files);
    List<Script> scripts = files.stream().flatMap(file -> Script.of(file).stream()).toList();
    histories(scripts, 0).forEach(history -> arrange(history, arranged));
    return arranged;
  }

  private static void arrange(Collection<Script> history, List<Path> files) {
    Optional<Script> first =
        history.stream()
            .filter(script -> script.is("V", "B"))
            .findFirst()
            .or(() -> history.stream().filter(script -> script.is("R")).findFirst());
    List<Path> given = history.stream().map(Script::file).toList();
    List<Path> run = run(history);
    if (first.isPresent() && !run.equals(given)) {
      Set<Path> own = new HashSet<>(given);
      long before =
          files.subList(0, files.indexOf(first.get().file())).stream()
              .filter(file -> !own.contains(file))
              .count();
      files.removeAll(own);
      files.addAll((int) before, run);
    }
  }

  /**
   * Flyway takes the subfolders of a location as one history, and refuses two migrations with one
   * version. So folders that share a version must be locations of their own.
   */
  private static Stream<Collection<Script>> histories(Collection<Script> scripts, int depth) {
    boolean isOne =
        scripts.stream()
            .filter(script -> script.is("V"))
            .collect(groupingBy(Script::version, mapping(Script::folder, toSet())))
            .values()
            .stream()
            .allMatch(folders -> folders.size() == 1);
    return isOne
        ? Stream.of(scripts)
        : Multimaps.index(scripts, script -> ancestor(script.folder(), depth))
            .asMap()
            .values()
            .stream()
            .flatMap(part -> histories(part, depth + 1));
  }

  private static Path ancestor(Path folder, int depth) {
    Path ancestor = folder;
    while (ancestor.getNameCount() > depth && ancestor.getParent() != null) {
      ancestor = ancestor.getParent();
    }
    return ancestor;
  }

  /** The latest baseline stands for every migration up to its version. */
  private static List<Path> run(Collection<Script> history) {
    Script baseline =
        history.stream().filter(script -> script.is("B")).max(Script.ORDER).orElse(null);
    return history.stream()
        .filter(script -> STEPS.contains(script.step()))
        .filter(
            script ->
                baseline == null
                    || script.equals(baseline)
                    || !script.is("V", "B")
                    || VersionedName.NUMERIC.compare(script.version(), baseline.version()) > 0)
        .sorted(Script.ORDER)
        .map(Script::file)
        .toList();
  }
}
