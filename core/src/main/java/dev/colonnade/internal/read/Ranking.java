package dev.colonnade.internal.read;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;

/**
 * An order in which the records of a family or view have ranks, and can tie. A rank is 1 plus the
 * number of records strictly ahead, so ties go 1, 2, 2, 4.
 *
 * @param scope records are ranked among those that share this many leading fields
 * @param tieDepth records tie if they share this many
 * @param reversed whether the last in stored order comes first
 */
public record Ranking(Layout layout, int scope, int tieDepth, boolean reversed) {
  /** The ways to give a record's place. */
  public enum Measure {
    RANK,
    /** Ties go 1, 2, 2, 3. */
    DENSE_RANK,
    /** The share of the other records that are strictly ahead: from 0 to 1. */
    PERCENT_RANK;

    /**
     * Returns the place of a record that has {@code ahead} records, or for a dense rank ties,
     * before it.
     */
    public Number of(long ahead, LongSupplier all) {
      if (this != PERCENT_RANK) {
        return ahead + 1;
      }
      return ahead == 0 ? 0.0 : (double) ahead / (all.getAsLong() - 1);
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Gives places to records that come in order, from the first. Not thread-safe. */
  public static final class Counter {
    private long records;
    private long ahead;
    private long tiesAhead = -1;

    /** Starts before the first record. */
    public Counter() {}

    /** Returns one that has just counted the record at {@code offset}. It gives no dense ranks. */
    private static Counter at(long offset, long rank) {
      Counter counter = new Counter();
      counter.records = offset + 1;
      counter.ahead = rank - 1;
      return counter;
    }

    /** Counts the next record. */
    public void next(boolean tiesWithLast) {
      if (!tiesWithLast) {
        ahead = records;
        tiesAhead++;
      }
      records++;
    }

    /** Returns the rank of the last record. */
    public long rank() {
      return ahead + 1;
    }

    /** Returns the place of the last record, of {@code all}. */
    public Number place(Measure measure, long all) {
      return measure.of(measure == Measure.DENSE_RANK ? tiesAhead : ahead, () -> all);
    }
  }

  /**
   * Returns the ranking of each row by the first {@code components} of the column name, as stored.
   */
  public static Ranking ofRows(Layout layout, int components) {
    return new Ranking(
        layout, layout.keySize(), layout.keySize() + components, /* reversed= */ false);
  }

  /**
   * Returns the {@link #tieDepth} of a view: its name without the family's identity at its end, but
   * at least one field.
   */
  public static int tieDepthOf(FamilySchema view, FamilySchema family) {
    List<Name> fields = view.identityNames();
    List<Name> identifying = Lists.transform(family.identityNames(), FamilySchema::originalOf);
    int depth = fields.size();
    while (depth > view.key().size() + 1
        && identifying.contains(FamilySchema.originalOf(fields.get(depth - 1)))) {
      depth--;
    }
    return depth;
  }

  /**
   * Returns whether it runs on from one time bucket to the next, as only a ranking by that time
   * does.
   */
  public boolean spansBuckets() {
    return layout.bucketSource() == scope;
  }

  /** Starts to find the places of single records. */
  public Ranker ranker(Measure measure, RecordReader reader) {
    return new Ranker(this, measure, reader);
  }

  /**
   * Returns {@code count} records of a row, after the first {@code offset}, each with its rank.
   *
   * @param withTies whether all that tie with the last of them are there too
   */
  public <T> List<T> ranked(
      Selection row,
      long offset,
      long count,
      boolean withTies,
      RecordReader reader,
      BiFunction<Long, StoredRecord, T> maker) {
    RecordCursor records =
        reader.select(layout, row, LongMath.saturatedAdd(count, withTies ? 1 : 0));
    records.advance(offset);
    List<T> ranked = new ArrayList<>();
    byte[] tie = null;
    Counter counter = new Counter();
    while (count > 0 && (withTies || ranked.size() < count) && records.hasNext()) {
      boolean ties = tie != null && records.peek().startsWith(tie);
      if (!ties && ranked.size() >= count) {
        break;
      }
      StoredRecord record = records.next();
      if (tie == null && offset > 0) {
        counter =
            Counter.at(offset, ranker(Measure.RANK, reader).placeOf(record.identity()).longValue());
      } else {
        counter.next(ties);
      }
      tie = ties ? tie : record.prefix(tieDepth);
      ranked.add(maker.apply(counter.rank(), record));
    }
    return List.copyOf(ranked);
  }

  /** Returns the records that a record is ranked among. */
  public Selection peersOf(StoredRecord record) {
    Selection all = Selection.startingWith(record.identity().subList(0, scope));
    return spansBuckets() ? all : all.within(Span.of(record.prefix(scope)));
  }
}
