package dev.colonnade.query.plan;

import dev.colonnade.ddl.bind.BoundWrite;
import dev.colonnade.ddl.source.Place;
import dev.colonnade.ddl.tree.Reference;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.algebra.Where;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.BlindWrites;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.schema.FamilySchema;

/**
 * An UPDATE or a DELETE, and the records that it names.
 *
 * @param slice gives the whole row key; for an UPDATE, the whole primary key
 */
public record WritePlan(BoundWrite write, TableSlice slice) {
  /**
   * Plans one.
   *
   * @throws ScriptException if it makes no sense, or its WHERE is no slice of the family
   */
  public static WritePlan of(Statement.Write statement, FamilySchema family) {
    Place place = statement.family().place();
    if (!(statement instanceof Statement.Delete delete) || delete.guard() != null) {
      checkMayRead(statement.family(), family);
    }
    BoundWrite write = BoundWrite.of(statement, family);
    TableSlice slice =
        new TableSlice(new Where(write.target(), write.where()), family, /* filters= */ false);
    String identity = Wording.list(family.identityNames());
    if (statement instanceof Statement.Update
        && (!slice.listsRecords() || !slice.rest().isEmpty())) {
      throw place.error(
          "an UPDATE changes the records that its WHERE names",
          "give = or IN for each of " + identity + "; test other fields with IF");
    } else if (slice.scansRows() || !slice.rest().isEmpty()) {
      throw place.error(
          "this DELETE is not a slice of '"
              + family.name().name()
              + "': "
              + (slice.scansRows()
                  ? "it needs = or IN on the whole row key"
                  : slice.obstacleTo(slice.rest().get(0))),
          "it is sorted by " + identity + "; test other fields with IF");
    }
    return new WritePlan(write, slice);
  }

  /**
   * Throws {@link ScriptException} if a write could not run on its family, whatever its parameters.
   */
  public static void check(Statement.Write statement, FamilySchema family) {
    BoundWrite.check(statement, family);
    if (!(statement instanceof Statement.Insert insert)) {
      var unused = of(statement, family);
    } else if (insert.onConflict() != null) {
      checkMayRead(insert.family(), family);
    }
  }

  /** Refuses a write that has to read a family with blind writes. */
  public static void checkMayRead(Reference written, FamilySchema family) {
    try {
      BlindWrites.checkMayRead(family);
    } catch (InvalidInputException e) {
      throw written.place().blame(e);
    }
  }
}
