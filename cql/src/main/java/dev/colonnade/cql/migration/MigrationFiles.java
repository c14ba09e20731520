package dev.colonnade.cql.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.colonnade.ddl.dialect.Dialect;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts schema files in the order of their version numbers, in which 2 comes before 10. */
public final class MigrationFiles {
  private static final Pattern VERSION =
      Pattern.compile("(\\D*+)(\\d++(?:[._-]\\d++)*+)?(.*)", Pattern.DOTALL);

  /** What undoes a migration: golang-migrate's and Flyway's names. */
  private static final Pattern UNDO = Pattern.compile("(?is).*\\.down\\.\\w+|U\\d[\\d._]*__.*");

  /** The name of a file or a folder, around its first number. */
  private record Versioned(String prefix, List<BigInteger> version, String rest) {
    static final Comparator<Iterable<BigInteger>> NUMERIC =
        Comparators.lexicographical(Comparator.<BigInteger>naturalOrder());
    static final Comparator<Versioned> ORDER =
        Comparator.comparing(Versioned::prefix)
            .thenComparing(Versioned::version, NUMERIC)
            .thenComparing(Versioned::rest);

    static Versioned of(Object name) {
      MatchResult parts = VERSION.matcher(name.toString()).results().findFirst().orElseThrow();
      List<BigInteger> version =
          Splitter.on(CharMatcher.anyOf("._-"))
              .omitEmptyStrings()
              .splitToStream(Strings.nullToEmpty(parts.group(2)))
              .map(BigInteger::new)
              .toList();
      return new Versioned(parts.group(1), version, parts.group(3));
    }
  }

  private static final Comparator<Path> BY_PATH =
      Comparator.comparing(
          path -> Iterables.transform(path, Versioned::of),
          Comparators.lexicographical(Versioned.ORDER));

  /** Files with one number stay in the order in which they were given. */
  private static final Comparator<Path> BY_VERSION =
      Comparator.comparing(path -> Versioned.of(path.getFileName()).version(), Versioned.NUMERIC);

  private MigrationFiles() {}

  /**
   * Returns the files that some paths stand for. A folder stands for the schema files under it.
   * Numbered CQL files of one folder that come together, as a shell's wildcard gives them, are
   * sorted too. Either way, those that undo a migration are left out.
   *
   * @throws InvalidInputException if a folder cannot be read, or has no schema files
   */
  public static List<Path> expand(List<Path> paths) {
    List<Path> files = new ArrayList<>();
    int start = 0;
    while (start < paths.size()) {
      Path first = paths.get(start);
      int length =
          1
              + (int)
                  paths.stream()
                      .skip(start + 1L)
                      .takeWhile(next -> areOfOneSeries(first, next))
                      .count();
      List<Path> series = paths.subList(start, start + length);
      start += length;
      files.addAll(
          Files.isDirectory(first)
              ? under(first)
              : length == 1 ? series : inOrder(series.stream(), BY_VERSION));
    }
    return files;
  }

  private static boolean areOfOneSeries(Path one, Path other) {
    return isNumbered(one)
        && isNumbered(other)
        && Objects.equals(one.getParent(), other.getParent())
        && Versioned.of(one.getFileName())
            .prefix()
            .equals(Versioned.of(other.getFileName()).prefix());
  }

  private static boolean isNumbered(Path file) {
    return Dialect.ofFile(file.toString()) == Dialect.CQL
        && !Files.isDirectory(file)
        && !Versioned.of(file.getFileName()).version().isEmpty();
  }

  private static List<Path> under(Path folder) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          inOrder(
              all.filter(
                  file ->
                      Files.isRegularFile(file)
                          && file.getFileName().toString().matches("(?is)[^.].*\\.(cql|ddl)")),
              BY_PATH);
      if (files.isEmpty()) {
        throw new InvalidInputException("the folder " + folder + " has no .cql or .ddl file");
      }
      return files;
    } catch (UncheckedIOException e) {
      throw unreadable(folder, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  private static InvalidInputException unreadable(Path folder, IOException cause) {
    return new InvalidInputException("cannot read " + folder + ": " + Wording.reason(cause));
  }

  private static List<Path> inOrder(Stream<Path> files, Comparator<Path> order) {
    return files
        .filter(file -> !UNDO.matcher(file.getFileName().toString()).matches())
        .sorted(order)
        .toList();
  }
}
