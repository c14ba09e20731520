package dev.colonnade.testkit.internal.sql;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;

/**
 * What became of some SELECTs.
 *
 * @param outcomes each SELECT counts once with the views, and once without them
 * @param drawn how many SELECTs had each form
 * @param answered how many of those had any results
 * @param served how many of those needed no ALLOW FILTERING, with the views
 */
public record Tally(
    Multiset<Outcome> outcomes,
    Multiset<Form> drawn,
    Multiset<Form> answered,
    Multiset<Form> served) {
  /** How a SELECT was answered. */
  public enum Outcome {
    SERVED,
    FILTERED,
    /** It was refused with a view, which then served it. */
    ADVISED,
    /** It was refused with a view that computes, and another SELECT, which had its answer. */
    COMPUTED
  }

  /** Starts with no SELECTs. */
  public Tally() {
    this(
        EnumMultiset.create(Outcome.class),
        EnumMultiset.create(Form.class),
        EnumMultiset.create(Form.class),
        EnumMultiset.create(Form.class));
  }

  /** Adds the counts of another to these. */
  public void add(Tally other) {
    outcomes.addAll(other.outcomes);
    drawn.addAll(other.drawn);
    answered.addAll(other.answered);
    served.addAll(other.served);
  }
}
