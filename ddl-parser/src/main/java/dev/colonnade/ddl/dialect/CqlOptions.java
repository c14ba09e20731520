package dev.colonnade.ddl.dialect;

import com.google.common.primitives.Longs;
import dev.colonnade.comparators.Direction;
import dev.colonnade.ddl.grammar.CassandraLexer;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.schema.FamilySchema;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What the WITH of a CQL table or view says that matters to a model. */
record CqlOptions(List<Ordering> clusteringOrder, OptionalInt ttl, @Nullable Duration grace) {
  /** A column, and the direction that follows it. */
  record Ordering(Identifier field, Direction direction) {}

  /** Reads a WITH, if one comes next. */
  static CqlOptions read(Tokens tokens, Approximations approximations) {
    List<Ordering> order = List.of();
    OptionalInt ttl = OptionalInt.empty();
    Duration grace = null;
    for (boolean more = tokens.accept("WITH"); more; more = tokens.accept("AND")) {
      if (tokens.accept("CLUSTERING")) {
        tokens.expect("ORDER", "BY", "(");
        order = tokens.list(() -> ordering(tokens));
        tokens.expect(")");
      } else if (tokens.accept("default_time_to_live")) {
        tokens.expect("=");
        ttl = OptionalInt.of(seconds(tokens));
      } else if (tokens.at("gc_grace_seconds") && Longs.tryParse(tokens.peek(2)) != null) {
        tokens.expect("gc_grace_seconds", "=");
        grace = Duration.ofSeconds(Long.parseLong(tokens.next()));
      } else if (!tokens.accept("COMPACT", "STORAGE")) {
        Tuning.passOver(tokens.name(), approximations);
        if (tokens.accept(":")) {
          tokens.name();
        }
        tokens.expect("=");
        skipValue(tokens);
      }
    }
    return new CqlOptions(order, ttl, grace);
  }

  static Ordering ordering(Tokens tokens) {
    Identifier column = tokens.name();
    boolean descending = !tokens.accept("ASC") && tokens.accept("DESC");
    return new Ordering(column, descending ? Direction.DESC : Direction.ASC);
  }

  static int seconds(Tokens tokens) {
    Place place = tokens.place();
    Long seconds = tokens.atEnd() ? null : Longs.tryParse(tokens.next());
    if (seconds == null) {
      throw place.error(
          "default_time_to_live must be a whole number of seconds",
          "write 86400 for a day, or 0 for no expiry");
    }
    return place.check(() -> FamilySchema.checkTtl(seconds));
  }

  /** Takes one value and no more, so that an option whose AND is missing is not lost. */
  private static void skipValue(Tokens tokens) {
    if (tokens.accept("{")) {
      tokens.skipUntil("}");
      tokens.expect("}");
    } else if (tokens.is(CassandraLexer.SYMBOL) || tokens.atEnd()) {
      throw tokens.expected("a value");
    } else {
      tokens.next();
    }
  }
}
