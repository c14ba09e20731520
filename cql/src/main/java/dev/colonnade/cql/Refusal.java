package dev.colonnade.cql;

import com.google.common.base.Ascii;
import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.internal.text.Wording;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Ends the judging of a statement, with any outcome but acceptance. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Verdict.Outcome outcome;
  final transient Diagnostic reason;

  /** Null where that depends on the kind of statement. */
  final transient @Nullable Effect effect;

  final transient @Nullable Correction correction;

  private Refusal(
      Verdict.Outcome outcome,
      Diagnostic reason,
      @Nullable Effect effect,
      @Nullable Correction correction) {
    super(reason.problem(), null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.outcome = outcome;
    this.reason = reason;
    this.effect = effect;
    this.correction = correction;
  }

  /** Messages quote the user's text, so its control characters are escaped here. */
  private static Refusal of(
      Verdict.Outcome outcome, Place place, String problem, @Nullable String help) {
    Diagnostic reason =
        new Diagnostic(
            place, Wording.visible(problem), help == null ? null : Wording.visible(help));
    return new Refusal(outcome, reason, null, null);
  }

  static Refusal invalid(Place place, String problem, String help) {
    return of(Verdict.Outcome.INVALID, place, problem, help);
  }

  static Refusal needsFiltering(Place place, String problem) {
    return of(
        Verdict.Outcome.NEEDS_FILTERING,
        place,
        problem,
        "read a table whose key fits the query, or add an index");
  }

  static Refusal notJudged(Place place, String why) {
    return notJudged(place, why, null);
  }

  static Refusal notJudged(Place place, String why, @Nullable String help) {
    return of(Verdict.Outcome.NOT_JUDGED, place, why, help).with(new Effect.Ignored());
  }

  /** Refuses a name that is none of those known, and suggests the nearest. */
  static Refusal unknownName(CqlName written, String problem, Collection<CqlName> known) {
    for (CqlName name : known) {
      if (Ascii.equalsIgnoreCase(name.stored(), written.stored())) {
        String help =
            "write "
                + name
                + ": a name in double quotes keeps its case, and any other is in lower case";
        return invalid(written.place(), problem, help).correctedTo(name);
      }
    }
    Refusal refusal = invalid(written.place(), problem, Wording.suggest(written.stored(), known));
    return Wording.closest(written.stored(), known).map(refusal::correctedTo).orElse(refusal);
  }

  Refusal with(Effect known) {
    return new Refusal(outcome, reason, known, correction);
  }

  /** Returns this note as that of a statement which could not be read, and so not carried out. */
  Refusal about(RawStatement unread) {
    boolean leavesSchema = unread.usesData() || unread.word(1).equals("search");
    return leavesSchema ? this : with(new Effect.Unknown());
  }

  Refusal with(Correction guess) {
    return new Refusal(outcome, reason, effect, guess);
  }

  /** Returns this with the guess that {@code text} belongs in place of the fault. */
  Refusal correctedTo(Object text) {
    return with(Correction.replacing(reason.place(), text));
  }
}
