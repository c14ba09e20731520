package dev.colonnade.cql.migration;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The name of a file or a folder, around its first number, which may have several parts. */
record VersionedName(String prefix, List<BigInteger> version, String rest) {
  /** 2 comes before 10, and 1.9 before 1.10. */
  static final Comparator<Iterable<BigInteger>> NUMERIC =
      Comparators.lexicographical(Comparator.<BigInteger>naturalOrder());

  static final Comparator<VersionedName> ORDER =
      Comparator.comparing(VersionedName::prefix)
          .thenComparing(VersionedName::version, NUMERIC)
          .thenComparing(VersionedName::rest);

  private static final Pattern FORM =
      Pattern.compile("(\\D*+)(\\d++(?:[._-]\\d++)*+)?(.*)", Pattern.DOTALL);

  /** Reads the last name of a path. */
  static VersionedName of(Path path) {
    MatchResult parts =
        FORM.matcher(String.valueOf(path.getFileName())).results().findFirst().orElseThrow();
    List<BigInteger> version =
        Splitter.on(CharMatcher.anyOf("._-"))
            .omitEmptyStrings()
            .splitToStream(Strings.nullToEmpty(parts.group(2)))
            .map(BigInteger::new)
            .toList();
    return new VersionedName(parts.group(1), version, parts.group(3));
  }
}
