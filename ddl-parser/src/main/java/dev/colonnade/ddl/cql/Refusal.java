package dev.colonnade.ddl.cql;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.errors.Wording;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Ends the judging of a statement, with any outcome but acceptance. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Verdict.Outcome outcome;
  final transient Diagnostic reason;

  /** Null where that depends on the kind of statement. */
  final transient @Nullable Effect effect;

  private Refusal(Verdict.Outcome outcome, Diagnostic reason, @Nullable Effect effect) {
    super(reason.problem(), null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.outcome = outcome;
    this.reason = reason;
    this.effect = effect;
  }

  static Refusal invalid(Place place, String problem, String help) {
    return new Refusal(Verdict.Outcome.INVALID, new Diagnostic(place, problem, help), null);
  }

  static Refusal needsFiltering(Place place, String problem) {
    return new Refusal(
        Verdict.Outcome.NEEDS_FILTERING,
        new Diagnostic(place, problem, "read a table whose key fits the query, or add an index"),
        null);
  }

  static Refusal notJudged(Place place, String why) {
    return new Refusal(
        Verdict.Outcome.NOT_JUDGED, new Diagnostic(place, why, null), new Effect.None());
  }

  Refusal with(Effect known) {
    return new Refusal(outcome, reason, known);
  }

  /** Advice for an unknown name, which knows that quotes matter. */
  static String suggest(CqlName written, Collection<CqlName> known) {
    return known.stream()
        .filter(name -> Ascii.equalsIgnoreCase(name.stored(), written.stored()))
        .findFirst()
        .map(
            name ->
                "write "
                    + name
                    + ": a name in double quotes keeps its case, and any other is in lower case")
        .orElseGet(() -> Wording.visible(Wording.suggest(written.stored(), known)));
  }
}
