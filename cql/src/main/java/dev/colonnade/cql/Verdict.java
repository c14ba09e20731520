package dev.colonnade.cql;

import static java.util.Objects.requireNonNull;

import dev.colonnade.ddl.source.Diagnostic;
import dev.colonnade.ddl.source.Place;
import org.jspecify.annotations.Nullable;

/**
 * What Cassandra 5 says to one statement.
 *
 * @param place the whole statement
 * @param reason null if and only if it is accepted
 * @param fix the corrected statement, after any that it needs; null unless a correction is accepted
 * @param table the table that it names, if that exists
 */
public record Verdict(
    Place place,
    Outcome outcome,
    @Nullable Diagnostic reason,
    @Nullable String fix,
    @Nullable CqlTable table,
    Effect effect) {
  /** The answers. */
  public enum Outcome {
    ACCEPTED,
    /** Refused, whatever is added to it. */
    INVALID,
    /** Refused, unless it says ALLOW FILTERING. */
    NEEDS_FILTERING,
    /** Unknown: it is of a kind that is not judged, or is for another server. */
    NOT_JUDGED
  }

  /** Returns whether the server refuses it. */
  public boolean isRefused() {
    return outcome == Outcome.INVALID || outcome == Outcome.NEEDS_FILTERING;
  }

  /** Returns the note that a command other than {@code check} prints, unless it is accepted. */
  public String remark() {
    boolean isPassedOver =
        effect instanceof Effect.NoTable
            || effect instanceof Effect.Ignored
            || effect instanceof Effect.Verbatim;
    return (isPassedOver ? "passed over: " : isRefused() ? "not valid in Cassandra 5: " : "")
        + requireNonNull(reason).problem();
  }
}
