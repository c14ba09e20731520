package dev.colonnade.internal.read;

import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An order in which records have ranks and can tie. A rank is 1 plus the number of records strictly
 * ahead, so ties go 1, 2, 2, 4.
 *
 * @param scope records are ranked among those that share this many leading fields
 * @param tieDepth records tie if they share this many
 * @param reversed whether the last in stored order comes first
 */
public record Ranking(Layout layout, int scope, int tieDepth, boolean reversed) {
  /**
   * Returns the ranking of each row by the first {@code components} of the column name, as stored.
   */
  public static Ranking ofRows(Layout layout, int components) {
    return new Ranking(
        layout, layout.keySize(), layout.keySize() + components, /* reversed= */ false);
  }

  /**
   * Returns whether it runs on from one time bucket to the next, as only a ranking by that time
   * does.
   */
  public boolean spansBuckets() {
    return layout.bucketSource() == scope;
  }

  /** Returns the rank of a record, by counting those ahead. */
  public long rankOf(StoredRecord record, RecordReader reader) {
    Object time = layout.bucketSource() < 0 ? null : record.get(layout.bucketSource());
    return rankOf(record.identity().subList(0, tieDepth), time, reader);
  }

  /**
   * Returns the rank that a record would have.
   *
   * @param values the accepted values of its first {@link #tieDepth} fields
   * @param time in a family with time buckets, a time in the record's; otherwise null
   */
  public long rankOf(List<Object> values, @Nullable Object time, RecordReader reader) {
    int keySize = layout.keySize();
    byte[] row = layout.bytesOf(0, values.subList(0, keySize));
    Span among = Span.ALL;
    if (time != null) {
      row = Cut.join(row, layout.bucketBytesOf(time));
      among = spansBuckets() ? Span.ALL : Span.of(row);
    }
    byte[] tied = Cut.join(row, layout.bytesOf(keySize, values.subList(keySize, tieDepth)));
    return 1 + count(values, among.beyond(tied, !reversed), reader);
  }

  private long count(List<Object> member, Span span, RecordReader reader) {
    Selection selection = Selection.startingWith(member.subList(0, scope)).within(span);
    return Streams.stream(reader.select(layout, selection, Long.MAX_VALUE))
        .mapToLong(record -> 1)
        .sum();
  }

  /**
   * Returns the first {@code count} of a row and all that tie with the last of them, each with its
   * rank.
   */
  public <T> List<T> top(
      Selection row, int count, RecordReader reader, BiFunction<Long, StoredRecord, T> maker) {
    Limit limit = limit(count, /* withTies= */ true);
    Counter ranks = counter(reader, /* fromTop= */ true, /* gapless= */ true);
    RecordCursor records = reader.select(layout, row, limit.expected());
    List<T> top = new ArrayList<>();
    while (!limit.isSpent() && records.hasNext() && limit.admits(records.peek())) {
      StoredRecord record = records.next();
      limit.count(record);
      top.add(maker.apply(ranks.rankOf(record), record));
    }
    return List.copyOf(top);
  }

  /** Returns the start of the keys of the records that tie with this one. */
  private byte[] tieOf(StoredRecord record) {
    return record.groupPrefix(tieDepth);
  }

  /**
   * Starts to rank the records of a read.
   *
   * @param fromTop whether the read starts each ranking at its top
   * @param gapless whether it then leaves nothing out
   */
  public Counter counter(RecordReader reader, boolean fromTop, boolean gapless) {
    return new Counter(this, reader, fromTop, gapless);
  }

  /**
   * Starts to count records against a limit, which {@code withTies} stretches over those that tie
   * with the last.
   */
  public Limit limit(long count, boolean withTies) {
    return new Limit(this, count, withTies);
  }

  /** Gives records their ranks, in the order in which they are read. Not thread-safe. */
  public static final class Counter {
    private final Ranking ranking;
    private final RecordReader reader;
    private final boolean fromTop;
    private final boolean gapless;
    private byte @Nullable [] scope;
    private byte[] tie = {};
    private long rank;
    private long tied;

    private Counter(Ranking ranking, RecordReader reader, boolean fromTop, boolean gapless) {
      this.ranking = ranking;
      this.reader = reader;
      this.fromTop = fromTop;
      this.gapless = gapless;
    }

    /** Returns the rank of the next record. */
    public long rankOf(StoredRecord record) {
      if (scope != null && record.startsWith(tie)) {
        tied++;
        return rank;
      }
      byte[] next = ranking.tieOf(record);
      if (scope == null || !record.startsWith(scope)) {
        rank = fromTop ? 1 : ranking.rankOf(record, reader);
        scope =
            ranking.spansBuckets()
                ? record.groupPrefix(record.layout().keySize())
                : record.prefix(ranking.scope);
      } else if (gapless) {
        rank += tied;
      } else {
        Span between =
            ranking.reversed
                ? new Span(Cut.after(next), Cut.after(tie))
                : new Span(Cut.before(tie), Cut.before(next));
        rank += ranking.count(record.identity(), between, reader);
      }
      tie = next;
      tied = 1;
      return rank;
    }
  }

  /** How many more records a read may take. Not thread-safe. */
  public static final class Limit {
    private final Ranking ranking;
    private final long most;
    private final boolean withTies;
    private long used;
    private byte @Nullable [] lastTie;

    private Limit(Ranking ranking, long most, boolean withTies) {
      this.ranking = ranking;
      this.most = most;
      this.withTies = withTies;
    }

    /** Returns how many records will probably be read before this is used up. */
    public long expected() {
      return LongMath.saturatedAdd(most, withTies ? 1 : 0);
    }

    /** Returns whether it admits everything. */
    public boolean isUnlimited() {
      return most == Long.MAX_VALUE;
    }

    /** Returns whether nothing more can be admitted, so that there is no need to look. */
    public boolean isSpent() {
      return used >= most && lastTie == null;
    }

    /** Returns whether the next record may be taken. */
    public boolean admits(StoredRecord next) {
      return used < most || (lastTie != null && next.startsWith(lastTie));
    }

    /** Counts a record that was admitted. */
    public void count(StoredRecord taken) {
      if (++used == most && withTies) {
        lastTie = ranking.tieOf(taken);
      }
    }

    /** Starts again, for another row. */
    public void reset() {
      used = 0;
      lastTie = null;
    }
  }
}
