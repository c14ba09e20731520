package dev.colonnade.ddl.cql;

import dev.colonnade.ddl.source.Place;
import org.jspecify.annotations.Nullable;

/** What is wrong with one statement whose meaning is clear all the same. The first is reported. */
final class Objections {
  private final boolean isLenient;
  private @Nullable Refusal first;

  Objections(boolean isLenient) {
    this.isLenient = isLenient;
  }

  /** Refuses the statement. A lenient checker carries it out nevertheless. */
  void raise(Refusal refusal) {
    if (!isLenient) {
      throw refusal;
    }
    note(refusal);
  }

  void raise(Place place, String problem, String help) {
    raise(Refusal.invalid(place, problem, help));
  }

  /** Gives the statement an outcome but lets it go on, so that one slip is not a hundred errors. */
  void note(Refusal refusal) {
    if (first == null
        || (first.outcome == Verdict.Outcome.NOT_JUDGED && refusal.outcome != first.outcome)) {
      first = refusal;
    }
  }

  @Nullable Refusal first() {
    return first;
  }
}
