package dev.colonnade.internal.load;

import static java.util.Objects.requireNonNull;

import dev.colonnade.engine.Cell;
import dev.colonnade.engine.Progress;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.transaction.RecordWriter;
import dev.colonnade.internal.transaction.WriteOptions;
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
  public Outcome run(Database database, Iterator<EncodedRecord> encodedRecords) {
    if (ifAbsent) {
      RecordWriter.checkUnconditional(options);
    }
    try (SortedRecords sorted = new SortedRecords(encodedRecords, database.scratchDirectory())) {
      return database.writeLarge(
          writer -> write(new DistinctRecords(sorted, duplicates == Duplicates.LAST), writer));
    }
  }

  private Outcome write(DistinctRecords encodedRecords, RecordWriter writer) {
    Layout present = writer.confirm(layout);
    Iterator<EncodedRecord> prepared = writer.prepareLoad(present, encodedRecords, ifAbsent);
    long timestamp = writer.timestampOf(present, options);
    long expiry = writer.expiryOf(present, options);
    long written = 0;
    while (prepared.hasNext()) {
      Progress.report(Progress.Stage.WRITING, 1);
      EncodedRecord encoded = prepared.next();
      if (duplicates == Duplicates.ERROR && encodedRecords.lost() > 0) {
        throw refusal(encodedRecords);
      }
      try {
        Cell cell = encoded.toCell(timestamp, expiry);
        if (ifAbsent) {
          written += writer.putIfAbsent(present, cell) ? 1 : 0;
        } else {
          writer.put(present, cell);
          written++;
        }
      } catch (InvalidInputException e) {
        throw e.at(unit + " " + encoded.origin());
      }
    }
    return new Outcome(
        written, encodedRecords.lost(), encodedRecords.total() - encodedRecords.lost() - written);
  }

  private InvalidInputException refusal(DistinctRecords encodedRecords) {
    encodedRecords.forEachRemaining(unused -> {});
    DistinctRecords.Collision collision = requireNonNull(encodedRecords.earliestCollision());
    return new InvalidInputException(
        collision.describe(layout, unit)
            + ", so one would overwrite the other: "
            + Wording.number(encodedRecords.lost())
            + " of "
            + Wording.count(encodedRecords.total(), "record")
            + " would be lost",
        "add a field that tells them apart to the family's COLUMN",
        "duplicates");
  }
}
