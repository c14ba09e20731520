package dev.colonnade.records;

import static java.util.Objects.requireNonNull;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import java.util.Iterator;

/**
 * Writes any number of records to a family as one transaction, in bounded memory.
 *
 * @param unit what a draft's origin counts, for messages: "line" or "record"
 * @param ifAbsent whether records that the family already has are left as they are
 */
public record BulkLoad(
    Layout layout, String unit, Duplicates duplicates, WriteOptions options, boolean ifAbsent) {

  /** What to do when two of the records have one key and name. */
  public enum Duplicates {
    ERROR,
    FIRST,
    LAST
  }

  /**
   * What a load did.
   *
   * @param duplicates the records that gave way to others of the same load
   * @param present the records that gave way to those in the family
   */
  public record Outcome(long written, long duplicates, long present) {}

  /**
   * Sorts all the drafts, and only then takes the write lock.
   *
   * @throws InvalidInputException about the subject "duplicates" if records collide and must not
   */
  public Outcome run(Database database, Iterator<Draft> drafts) {
    if (ifAbsent) {
      RecordWriter.checkUnconditional(options);
    }
    try (SortedDrafts sorted = new SortedDrafts(drafts, database.scratchDirectory())) {
      return database.writeLarge(
          writer -> write(new DistinctDrafts(sorted, duplicates == Duplicates.LAST), writer));
    }
  }

  private Outcome write(DistinctDrafts drafts, RecordWriter writer) {
    Layout present = writer.confirm(layout);
    Iterator<Draft> prepared = writer.prepareLoad(present, drafts, ifAbsent);
    long timestamp = writer.timestampOf(present, options);
    long expiry = writer.expiryOf(present, options);
    long written = 0;
    while (prepared.hasNext()) {
      Progress.report(Progress.Stage.WRITING, 1);
      Draft draft = prepared.next();
      if (duplicates == Duplicates.ERROR && drafts.lost() > 0) {
        throw refusal(drafts);
      }
      try {
        Cell cell = draft.toCell(timestamp, expiry);
        if (ifAbsent) {
          written += writer.putIfAbsent(present, cell) ? 1 : 0;
        } else {
          writer.put(present, cell);
          written++;
        }
      } catch (InvalidInputException e) {
        throw e.at(unit + " " + draft.origin());
      }
    }
    return new Outcome(written, drafts.lost(), drafts.total() - drafts.lost() - written);
  }

  private InvalidInputException refusal(DistinctDrafts drafts) {
    drafts.forEachRemaining(unused -> {});
    DistinctDrafts.Collision collision = requireNonNull(drafts.earliestCollision());
    return new InvalidInputException(
        collision.describe(layout, unit)
            + ", so one would overwrite the other: "
            + Wording.number(drafts.lost())
            + " of "
            + Wording.count(drafts.total(), "record")
            + " would be lost",
        "add a field that tells them apart to the family's COLUMN",
        "duplicates");
  }
}
