package dev.colonnade.query;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.colonnade.ddl.Ddl;
import dev.colonnade.ddl.source.Source;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import java.util.List;
import java.util.function.Supplier;

/** Parses single statements, and keeps the latest. Thread-safe. */
final class StatementCache {
  private static final int MOST_STATEMENTS = 256;
  private static final int LONGEST_TEXT = 10_000;

  /** A statement, with the number of its {@code ?}s. */
  record Parsed(Statement statement, int parameters) {}

  /** Made at the first use, which a command that runs a script may never come to. */
  private final Supplier<Cache<Source, Parsed>> cache =
      Suppliers.memoize(() -> CacheBuilder.newBuilder().maximumSize(MOST_STATEMENTS).build());

  Parsed parse(Source source) {
    Parsed known = cache.get().getIfPresent(source);
    if (known == null) {
      List<Statement> statements = Ddl.parse(source);
      if (statements.size() != 1) {
        throw new InvalidInputException(
            "expected one statement, but found " + statements.size(), "Session.run takes a script");
      }
      known =
          new Parsed(
              statements.get(0), source.text().indexOf('?') < 0 ? 0 : Ddl.countParameters(source));
      if (source.text().length() <= LONGEST_TEXT) {
        cache.get().put(source, known);
      }
    }
    return known;
  }
}
