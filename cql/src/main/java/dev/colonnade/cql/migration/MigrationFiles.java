package dev.colonnade.cql.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.SchemaStatement;
import dev.colonnade.ddl.tree.Select;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that a migration tool would run on an empty cluster, in its order. */
public final class MigrationFiles {
  /** What undoes a migration: golang-migrate's and Flyway's names. */
  private static final Pattern UNDO = Pattern.compile("(?is).*\\.down\\.\\w+|U\\d[\\d._]*__.*");

  /** These undo only beside a twin that says "up", since {@code 7_scale_down.cql} may not. */
  private static final Pattern DOWN = Pattern.compile("(?s)(|.*\\d.*[_-])down(|\\.\\w+)");

  private static final Comparator<Path> BY_PATH =
      Comparator.comparing(
          path -> Iterables.transform(path, VersionedName::of),
          Comparators.lexicographical(VersionedName.ORDER));

  /** Files with one number stay in the order in which they were given. */
  private static final Comparator<Path> BY_VERSION =
      Comparator.comparing(path -> VersionedName.of(path).version(), VersionedName.NUMERIC);

  private MigrationFiles() {}

  /**
   * Returns the files that some paths stand for. A folder stands for the schema files under it, in
   * the order of their numbers. Migrations that come together, as a shell's wildcard gives them,
   * are put in order too. Either way, those that undo a migration are left out.
   *
   * @throws InvalidInputException if a folder cannot be read, or has no schema files
   */
  public static List<Path> expand(List<Path> paths) {
    List<Path> files = new ArrayList<>();
    for (List<Path> run :
        runs(paths, (one, other) -> !Files.isDirectory(one) && !Files.isDirectory(other))) {
      List<Path> numbered = Files.isDirectory(run.get(0)) ? under(run.get(0)) : sortSeries(run);
      files.addAll(Flyway.arrange(Pillar.arrange(withBootstrapsFirst(numbered))));
    }
    return files;
  }

  /** Cuts a list wherever a path does not go with the one before it. */
  private static List<List<Path>> runs(List<Path> paths, BiPredicate<Path, Path> goTogether) {
    List<List<Path>> runs = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= paths.size(); end++) {
      if (end == paths.size() || !goTogether.test(paths.get(end - 1), paths.get(end))) {
        runs.add(paths.subList(start, end));
        start = end;
      }
    }
    return runs;
  }

  private static List<Path> sortSeries(List<Path> files) {
    return runs(files, MigrationFiles::areOfOneSeries).stream()
        .flatMap(
            series ->
                series.stream()
                    .filter(file -> series.size() == 1 || !undoes(file))
                    .sorted(BY_VERSION))
        .toList();
  }

  /**
   * cqlmigrate runs {@code bootstrap.cql}, which makes the keyspace, before all that is beside it.
   */
  private static List<Path> withBootstrapsFirst(List<Path> files) {
    List<Path> arranged = new ArrayList<>(files);
    for (Path bootstrap : Iterables.filter(files, file -> file.endsWith("bootstrap.cql"))) {
      Path folder = bootstrap.toAbsolutePath().resolveSibling("");
      int first = Iterables.indexOf(arranged, file -> file.toAbsolutePath().startsWith(folder));
      Collections.rotate(arranged.subList(first, arranged.indexOf(bootstrap) + 1), 1);
    }
    return arranged;
  }

  private static boolean undoes(Path path) {
    String name = String.valueOf(path.getFileName());
    Matcher down = DOWN.matcher(name);
    return UNDO.matcher(name).matches()
        || (down.matches()
            && Files.exists(path.resolveSibling(down.group(1) + "up" + down.group(2))));
  }

  private static boolean areOfOneSeries(Path one, Path other) {
    return isNumbered(one)
        && isNumbered(other)
        && Objects.equals(one.getParent(), other.getParent())
        && VersionedName.of(one).prefix().equals(VersionedName.of(other).prefix());
  }

  private static boolean isNumbered(Path file) {
    return Dialect.ofFile(file.toString()) == Dialect.CQL
        && !VersionedName.of(file).version().isEmpty();
  }

  private static List<Path> under(Path folder) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          all.filter(
                  file ->
                      Files.isRegularFile(file)
                          && file.getFileName().toString().matches("(?is)[^.].*\\.(cql|ddl)"))
              .filter(
                  file ->
                      Stream.iterate(
                              file, path -> path != null && !path.equals(folder), Path::getParent)
                          .noneMatch(MigrationFiles::undoes))
              .sorted(BY_PATH)
              .toList();
      if (files.isEmpty()) {
        throw new InvalidInputException("the folder " + folder + " has no .cql or .ddl file");
      }
      return withQuestionsLast(files);
    } catch (UncheckedIOException e) {
      throw unreadable(folder, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  /** By their names alone, {@code queries.ddl} would come before the {@code schema.ddl} it asks. */
  private static List<Path> withQuestionsLast(List<Path> files) {
    List<Path> arranged = new ArrayList<>(files);
    Collections.rotate(arranged, -Math.max(0, Iterables.indexOf(files, file -> !onlyAsks(file))));
    return arranged;
  }

  private static boolean onlyAsks(Path file) {
    if (Dialect.ofFile(file.toString()) != Dialect.DDL
        || !VersionedName.of(file).version().isEmpty()) {
      return false;
    }
    try {
      return Ddl.parse(Source.read(file)).stream()
          .allMatch(
              each ->
                  each instanceof Select
                      || each instanceof SchemaStatement.CreateQuery
                      || each instanceof SchemaStatement.CreateWrite
                      || each instanceof SchemaStatement.Expect
                      || each instanceof SchemaStatement.Use);
    } catch (InvalidInputException e) {
      // The fault is reported when the file's turn comes.
      return false;
    }
  }

  private static InvalidInputException unreadable(Path folder, IOException cause) {
    return new InvalidInputException("cannot read " + folder + ": " + Wording.reason(cause));
  }
}
