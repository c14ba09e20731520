package dev.colonnade.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.text.Wording;
import java.util.List;
import java.util.Set;

/**
 * What it takes to make one schema match another.
 *
 * @param target the schema afterwards
 * @param steps the changes, for people to read
 * @param rewritten the families whose records are all read and written again, by their new names
 * @param notices on a cluster, where other clients find what has changed
 * @param refusals the changes that cannot be made; if there is one, none is made
 */
public record Migration(
    Schema target,
    List<String> steps,
    Set<QualifiedName> rewritten,
    List<String> notices,
    List<Refusal> refusals) {
  /**
   * What to do with the families, views, queries and fields that the store has and the wanted
   * schema lacks.
   */
  public enum Removal {
    /** Leave them as they are. */
    KEEP,
    /** Refuse the migration. */
    REFUSE,
    /** Drop them, with their data. */
    DROP
  }

  /** What other processes on a cluster do meanwhile. Elsewhere there are none. */
  public enum Writers {
    /** They go on, so no family can be rewritten. */
    RUNNING,
    /** They do not write to a family that is rewritten. If they try, their writes fail. */
    STOPPED
  }

  /**
   * A change that cannot be made.
   *
   * @param help the steps that lead to the wanted schema
   */
  public record Refusal(String reason, String help) {}

  /** Copies the collections. */
  public Migration {
    steps = List.copyOf(steps);
    rewritten = ImmutableSet.copyOf(rewritten);
    notices = List.copyOf(notices);
    refusals = List.copyOf(refusals);
  }

  /** Returns the step that creates a definition. */
  public static String stepThatCreates(Definition definition) {
    String fill =
        definition instanceof ViewSchema view
            ? ", filled from " + Wording.list(view.sources())
            : "";
    return "create " + definition.noun() + " " + definition.name() + fill;
  }

  /**
   * Returns this if nothing is refused.
   *
   * @throws InvalidInputException otherwise
   */
  @CanIgnoreReturnValue
  public Migration orThrow() {
    if (!refusals.isEmpty()) {
      throw new InvalidInputException(
          "the schema cannot be changed: "
              + refusals.stream().map(Refusal::reason).collect(joining("; ")),
          refusals.stream().map(Refusal::help).distinct().collect(joining("; ")));
    }
    return this;
  }
}
