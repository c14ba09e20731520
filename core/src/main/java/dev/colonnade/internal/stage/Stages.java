package dev.colonnade.internal.stage;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.internal.operator.RowCodec;
import dev.colonnade.schema.Computation;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.KeyField;
import dev.colonnade.schema.Schema;
import java.util.List;

/**
 * The plan of a view.
 *
 * @param stages each after those that it reads
 */
public record Stages(List<Target> tables, List<Stage> stages) {
  /**
   * A table of rows on their way to the results. Its values are packed in one field.
   *
   * @param purpose what it holds, in a few words
   * @param keySize how many fields of the identity are the row key
   */
  public record Target(String purpose, List<KeyField> identity, int keySize) {}

  /** Reads the plan of a view. Other bytes than those of a plan end in some runtime exception. */
  public static Stages of(Computation computation) {
    return PlanFormat.decode(computation.plan());
  }

  /** Returns a stored plan in today's form. One of format 2 starts with a number, not a word. */
  public static Bytes migrated(
      Bytes plan, List<Computation.Source> sources, Schema schema, FamilySchema results) {
    return RowCodec.decodeAll(plan.toByteArray()).get(0) instanceof String
        ? plan
        : PlanFormat.encode(new Format2Plan(sources, schema, results).decode(plan));
  }

  /** Returns whether a stage writes groups to a target, in whose keys -0.0 is then 0.0. */
  public boolean hasGroupsIn(int target) {
    return stages.stream().anyMatch(each -> each.target() == target && each.groups() != null);
  }
}
