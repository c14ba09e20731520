package dev.colonnade;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.comparators.ColumnComparator;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.RecordMapping;
import dev.colonnade.internal.read.PageToken;
import dev.colonnade.internal.read.RecordCursor;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.ScanPosition;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.transaction.RecordStore;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One read, which streams and sees the moment at which its first item was asked for. Not
 * thread-safe, and good for one use.
 *
 * <pre>{@code
 * Page<Grade> passed = ranking.read(Slice.atLeast(10)).as(Grade.class).page(50);
 *
 * try (Cursor<Column> all = ranking.read(Slice.all())) {
 *   all.forEachRemaining(System.out::println);
 * }
 * }</pre>
 *
 * <p>Reading to the end closes it, as do {@link #toList}, {@link #count} and {@link #page(int)}.
 */
public final class Cursor<T> implements Iterator<T>, AutoCloseable {
  private static final int USUAL_CHUNK = 128;

  private final RecordStore source;
  private final Layout layout;
  private final int depth;
  private final Function<RecordCursor, T> assemble;
  private final long limit;
  private Selection selection;
  private long expected;
  private long taken;
  private @Nullable RecordReader reader;
  private @Nullable RecordCursor records;
  private Cleaner.@Nullable Cleanable release;

  /** Whether its items lack a part of their column names, which a page token must then not show. */
  private boolean hidesNames;

  /** Unless null, it reads the whole table from here on, in the order of the engine's scan. */
  private @Nullable Cut scanFrom;

  private boolean exhausted;
  private boolean closed;

  /** {@code assemble} takes the records that share their first {@code depth} fields. */
  Cursor(
      RecordStore source,
      Layout layout,
      Selection selection,
      long limit,
      int depth,
      Function<RecordCursor, T> assemble) {
    this.source = source;
    this.layout = layout;
    this.selection = selection;
    this.limit = limit;
    this.expected = limit == Long.MAX_VALUE ? USUAL_CHUNK : limit;
    this.depth = depth;
    this.assemble = assemble;
  }

  static Cursor<Column> ofColumns(
      RecordStore source, Layout layout, Selection selection, long limit) {
    ColumnMaker columns = new ColumnMaker();
    return new Cursor<>(
        source,
        layout,
        selection,
        limit,
        layout.identitySize(),
        records -> columns.make(records.next()));
  }

  static Cursor<Column> ofTable(RecordStore source, Layout layout) {
    Cursor<Column> all = ofColumns(source, layout, Selection.ALL, Long.MAX_VALUE);
    if (source.context().engine().isShared() && layout.keySize() > 0) {
      all.scanFrom = Span.ALL.start();
    }
    return all;
  }

  /** Returns this read with each column as a Java record: see {@link Column#as}. */
  public <R extends Record> Cursor<R> as(Class<R> type) {
    checkUnread();
    checkState(depth == layout.identitySize(), "a supercolumn is not one record");
    RecordMapping<R> mapping = RecordMapping.of(type, layout);
    Cursor<R> mapped =
        new Cursor<>(
            source, layout, selection, limit, depth, each -> mapping.read(each.next()::get));
    mapped.hidesNames = !IntStream.range(layout.keySize(), depth).allMatch(mapping::reads);
    mapped.scanFrom = scanFrom;
    return mapped;
  }

  @Override
  public boolean hasNext() {
    source.checkOpen();
    if (exhausted) {
      return false;
    }
    checkState(!closed, "the cursor is closed");
    if (taken >= limit || !records().hasNext()) {
      close();
      exhausted = true;
    }
    return !exhausted;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    taken++;
    try {
      return assemble.apply(records());
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private RecordReader reader() {
    if (reader == null) {
      reader = source.read(List.of(layout));
      release = reader.ownedBy(this);
    }
    return reader;
  }

  private RecordCursor records() {
    if (records == null) {
      records =
          scanFrom == null
              ? reader().select(layout, selection, expected)
              : reader().scan(layout, new CellScan.Request(scanFrom, expected, Long.MAX_VALUE));
    }
    return records;
  }

  /** Returns all that is left. */
  public List<T> toList() {
    try (Cursor<T> rest = this) {
      return ImmutableList.copyOf(rest);
    }
  }

  /** Counts what is left. A view need not read it for that, if nothing has been taken yet. */
  public long count() {
    try (Cursor<T> rest = this) {
      if (records == null && !closed && depth == layout.identitySize()) {
        return records().advance(limit);
      }
      return Streams.stream(rest).mapToLong(unused -> 1).sum();
    }
  }

  /** Returns what is left as a stream, which closes this cursor when it is closed. */
  public Stream<T> stream() {
    return Streams.stream(this).onClose(this::close);
  }

  /** Returns the first page, of at most {@code size} items. */
  public Page<T> page(int size) {
    checkUnread();
    checkArgument(size > 0, "a page holds at least one item, not %s", size);
    expected = Math.min(limit, size + 1L);
    try (Cursor<T> rest = this) {
      List<T> items = new ArrayList<>();
      byte[] last = {};
      while (items.size() < size && rest.hasNext()) {
        last = records().peek().prefix(depth);
        items.add(rest.next());
      }
      return new Page<>(
          List.copyOf(items), rest.hasNext() ? Optional.of(tokenAfter(last)) : Optional.empty());
    }
  }

  private String tokenAfter(byte[] last) {
    Bytes position =
        scanFrom == null
            ? Bytes.copyOf(last)
            : ScanPosition.of(reader().cells(), layout.table(), last);
    return new PageToken(position, taken).encode(scope(), secret());
  }

  /**
   * Returns the page after the one that gave {@code token}, or with null the first. It resumes in
   * the order of the read, so nothing that stayed in place meanwhile is repeated or skipped.
   *
   * @throws InvalidInputException if the token is from another row or direction
   */
  public Page<T> page(int size, @Nullable String token) {
    if (token == null) {
      return page(size);
    }
    checkUnread();
    PageToken resume =
        PageToken.decode(token, scope(), secret(), "a read of this row in this direction");
    if (scanFrom == null) {
      selection =
          selection.within(Span.ALL.beyond(resume.last().toByteArray(), selection.namesReversed()));
    } else {
      scanFrom = Cut.after(ScanPosition.prefixIn(resume.last(), reader().cells(), layout.table()));
    }
    taken = resume.taken();
    return page(size);
  }

  private @Nullable Bytes secret() {
    return hidesNames ? source.context().secret() : null;
  }

  private String scope() {
    List<Object> row = layout.accept(0, selection.onlyValues());
    return layout.schema().name()
        + " "
        + Bytes.copyOf(layout.bytesOf(0, row))
        + " "
        + depth
        + " "
        + selection.namesReversed()
        // A token holds order bytes, which mean nothing in another order or version of a collation.
        + layout.schema().identity()
        + layout.collations().stream().map(ColumnComparator::version).collect(joining());
  }

  private void checkUnread() {
    checkState(records == null && !closed, "the cursor has been used");
  }

  @Override
  public void close() {
    closed = true;
    if (release != null) {
      release.clean();
    }
  }
}
