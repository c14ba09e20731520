package dev.colonnade.schema;

import dev.colonnade.internal.text.Wording;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to make one schema match another without rewriting a family's records.
 *
 * @param target the schema afterwards
 * @param steps the changes, for people to read
 * @param refusals the changes that cannot be made; if there is one, none is made
 */
public record Migration(Schema target, List<String> steps, List<Refusal> refusals) {

  /** What to do with things that the store has and the wanted schema lacks. */
  public enum Removal {
    /** Leave them as they are. */
    KEEP,
    /** Refuse the migration. */
    REFUSE,
    /** Drop them, with their data. */
    DROP
  }

  /**
   * A change that cannot be made in place.
   *
   * @param wanted the family as it should be, if its records could be copied into that; or null
   */
  public record Refusal(String reason, @Nullable FamilySchema wanted) {}

  /** Copies the lists. */
  public Migration {
    steps = List.copyOf(steps);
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

  /** Plans the way from {@code current} to {@code wanted}. */
  public static Migration plan(Schema current, Schema wanted, Removal removal) {
    return new MigrationPlanner(current, wanted, removal).plan();
  }
}
