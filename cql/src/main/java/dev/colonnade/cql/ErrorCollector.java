package dev.colonnade.cql;

import dev.colonnade.ddl.source.Place;
import org.jspecify.annotations.Nullable;

/** Collects the errors that leave the meaning of a statement clear. The first is reported. */
final class ErrorCollector {
  private final boolean isLenient;
  private @Nullable Refusal first;

  ErrorCollector(boolean isLenient) {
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

  /** Records an outcome but lets the statement take effect, so that later ones do not fail too. */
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
