package dev.colonnade.query;

import com.google.common.base.Suppliers;
import dev.colonnade.comparators.TimeUuids;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.function.Supplier;

/** The functions that make a value: {@code now()} and {@code uuid()}. Thread-safe. */
final class Generators {
  private final Clock clock;
  private final Supplier<TimeUuids> timeUuids;

  Generators(Clock clock) {
    this.clock = clock;
    this.timeUuids = Suppliers.memoize(() -> new TimeUuids(clock, new SecureRandom()));
  }

  /** Returns a fresh value of a function, for a field of this type. */
  Object call(Name function, FieldType type) {
    if (function.equals(Literal.Call.UUID)) {
      return UUID.randomUUID();
    } else if (!function.equals(Literal.Call.NOW)) {
      throw new InvalidInputException(
          "no function is named '" + function + "'", "a value can be now() or uuid()");
    }
    Instant now = clock.instant();
    return switch (type.kind()) {
      case DATETIME -> now;
      case INSTANT -> now.truncatedTo(ChronoUnit.MILLIS);
      case DATE -> LocalDate.ofInstant(now, ZoneOffset.UTC);
      default -> timeUuids.get().next();
    };
  }
}
