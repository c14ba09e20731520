package dev.colonnade.cassandra;

import dev.colonnade.comparators.Bytes;
import dev.colonnade.values.Tuple;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * A row that orders the commits to some of the keys of a group of tables. It changes only by
 * compare and set, but for {@code beat} and {@code isApplied}.
 *
 * @param sequence counts its changes
 * @param writer who made the last
 * @param primary in the phase FOLLOWS, the stripe that says what became of that writer; else its
 *     own id
 * @param clock no commit through it has had a greater timestamp
 * @param catalog no commit through it has gone by a later version of the catalog
 * @param beat changes every few seconds while the writer lives
 */
record Stripe(
    Id id,
    long sequence,
    Phase phase,
    UUID writer,
    Id primary,
    long clock,
    long catalog,
    Journal.Entry journal,
    long beat,
    boolean isApplied) {
  /** How many a group has. It is part of the stored format. */
  static final int PER_GROUP = 16;

  /** Stripes are locked in this order. */
  record Id(int group, int number) implements Comparable<Id> {
    /** Held by whoever changes the schema. */
    static final Id CATALOG = new Id(0, 0);

    static List<Id> allOf(int group) {
      return IntStream.range(0, PER_GROUP).mapToObj(number -> new Id(group, number)).toList();
    }

    @Override
    public int compareTo(Id other) {
      return group != other.group
          ? Integer.compare(group, other.group)
          : Integer.compare(number, other.number);
    }
  }

  /** These names are stored. */
  enum Phase {
    FREE,
    LOCKED,
    FOLLOWS,
    COMMITTED
  }

  /** Returns one that has never been written. */
  static Stripe unused(Id id) {
    return new Stripe(
        id,
        0,
        Phase.FREE,
        new UUID(0, 0),
        id,
        Long.MIN_VALUE,
        Long.MIN_VALUE,
        Journal.Entry.NONE,
        0,
        true);
  }

  /** Returns its successor, in any phase but COMMITTED. */
  Stripe next(Phase newPhase, UUID by, Id newPrimary) {
    return new Stripe(
        id, sequence + 1, newPhase, by, newPrimary, clock, catalog, Journal.Entry.NONE, beat, true);
  }

  Stripe committed(UUID by, Journal.Entry changes, long newClock, long newCatalog) {
    return new Stripe(
        id,
        sequence + 1,
        Phase.COMMITTED,
        by,
        id,
        newClock,
        newCatalog,
        changes,
        beat,
        changes.isEmpty());
  }

  /** Returns it as the next writer goes on from it, once the work of its primary has ended. */
  Stripe freedBy(Stripe itsPrimary) {
    return new Stripe(
        id,
        sequence,
        Phase.FREE,
        writer,
        id,
        Math.max(clock, itsPrimary.clock),
        Math.max(catalog, itsPrimary.catalog),
        Journal.Entry.NONE,
        beat,
        true);
  }

  /** Returns all that a compare and set writes, but for the sequence. */
  byte[] state() {
    return Tuple.of(
            phase,
            writer,
            primary.group,
            primary.number,
            clock,
            catalog,
            journal.inline(),
            journal.chunks())
        .toBytes();
  }

  /** {@code applied} is the greatest sequence that has been marked so. */
  static Stripe of(Id id, long sequence, byte[] state, long beat, long applied) {
    Tuple parts = Tuple.fromBytes(state);
    Journal.Entry journal =
        new Journal.Entry(parts.get(6, Bytes.class), parts.get(7, Integer.class));
    return new Stripe(
        id,
        sequence,
        parts.get(0, Phase.class),
        parts.get(1, UUID.class),
        new Id(parts.get(2, Integer.class), parts.get(3, Integer.class)),
        parts.get(4, Long.class),
        parts.get(5, Long.class),
        journal,
        beat,
        applied >= sequence || journal.isEmpty());
  }
}
