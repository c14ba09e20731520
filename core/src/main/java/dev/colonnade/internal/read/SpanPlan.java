package dev.colonnade.internal.read;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.colonnade.engine.CellCursor;
import dev.colonnade.engine.CellReader;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spans of keys that a selection covers, in its order. Immutable. */
public final class SpanPlan {
  private static final int MAX_COMBINATIONS = 100_000;

  private final Layout layout;
  private final Selection selection;
  private final boolean wholeKey;

  /** Each level is relative to the one before: row keys, then buckets, then column names. */
  private final List<Span> rows;

  private final List<Span> buckets;
  private final List<Span> names;

  /** Refuses a selection whose values are of the wrong types, or too many. */
  public SpanPlan(Layout layout, Selection selection) {
    this.layout = layout;
    this.selection = selection;
    int fixed = selection.equalities().size();
    int keySize = layout.keySize();
    ValueRange range = new ValueRange(layout, fixed, selection.lower(), selection.upper());
    checkCombinations(selection.equalities());
    this.wholeKey = fixed >= keySize;
    this.rows = combine(0, Math.min(fixed, keySize), wholeKey ? List.of(Span.ALL) : range.spans());
    this.names = wholeKey ? combine(keySize, fixed, range.spans()) : List.of(Span.ALL);
    int source = layout.bucketSource();
    if (source >= 0 && source < fixed) {
      this.buckets =
          sorted(valuesOf(source).stream().map(time -> Span.of(layout.bucketBytesOf(time))));
    } else {
      this.buckets = List.of(source == fixed ? range.buckets() : Span.ALL);
    }
  }

  /** Refuses lists of values that make too many combinations. */
  public static void checkCombinations(List<List<Object>> equalities) {
    long combinations = 1;
    for (List<Object> values : equalities) {
      combinations = LongMath.saturatedMultiply(combinations, values.size());
    }
    if (combinations > MAX_COMBINATIONS) {
      throw new InvalidInputException(
          "the IN lists make "
              + Wording.count(combinations, "combination")
              + "; the limit is "
              + Wording.number(MAX_COMBINATIONS),
          "split the statement, or use a range");
    }
  }

  private List<Object> valuesOf(int field) {
    return List.copyOf(
        Lists.transform(
            selection.equalities().get(field),
            value -> layout.accept(field, List.of(value)).get(0)));
  }

  private List<Span> combine(int from, int to, List<Span> inner) {
    List<List<Object>> choices = new ArrayList<>(to - from);
    boolean isOne = true;
    for (int field = from; field < to; field++) {
      choices.add(valuesOf(field));
      isOne &= selection.equalities().get(field).size() == 1;
    }
    if (isOne && inner.size() == 1) {
      return List.of(
          inner.get(0).under(layout.bytesOf(from, Lists.transform(choices, only -> only.get(0)))));
    }
    return sorted(
        Lists.cartesianProduct(choices).stream()
            .map(values -> layout.bytesOf(from, values))
            .flatMap(prefix -> inner.stream().map(span -> span.under(prefix))));
  }

  private static List<Span> sorted(Stream<Span> spans) {
    return spans.distinct().sorted(Comparator.comparing(Span::start)).toList();
  }

  /** Returns whether each span lies within one row. */
  boolean namesRows() {
    return wholeKey;
  }

  /** Returns whether each span is that of one whole key. */
  boolean namesRecords() {
    return selection.equalities().size() == layout.identitySize();
  }

  /** Returns the direction in which each span is read. */
  boolean isReversed() {
    boolean hasNames = layout.identitySize() > layout.keySize();
    return hasNames ? selection.namesReversed() : selection.rowsReversed();
  }

  /** Returns the spans, looking in {@code reader} for the rows and buckets that are not named. */
  public Iterator<Span> spans(CellReader reader) {
    return spans(reader, span -> false);
  }

  /** Returns the spans to read, but no more buckets of a row once that {@code isSkipped}. */
  Iterator<Span> spans(CellReader reader, Predicate<Span> isSkipped) {
    Iterator<Span> rowSpans = inOrder(rows, selection.rowsReversed());
    if (!wholeKey && isReversed() == selection.rowsReversed() && layout.bucketSource() < 0) {
      return Iterators.transform(rowSpans, selection.window()::intersect);
    }
    Iterator<byte[]> keys =
        wholeKey
            ? Iterators.transform(rowSpans, span -> span.start().prefix())
            : flatMap(
                rowSpans,
                span -> find(reader, span, selection.rowsReversed(), layout::rowFieldsOf));
    return flatMap(
        layout.bucketSource() < 0
            ? keys
            : flatMap(
                keys, key -> until(() -> isSkipped.test(Span.of(key)), bucketsOf(key, reader))),
        row ->
            Iterators.transform(
                inOrder(names, isReversed()),
                span -> span.under(row).intersect(selection.window())));
  }

  private static <T> Iterator<T> until(BooleanSupplier done, Iterator<T> items) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable T computeNext() {
        return done.getAsBoolean() || !items.hasNext() ? endOfData() : items.next();
      }
    };
  }

  private Iterator<byte[]> bucketsOf(byte[] key, CellReader reader) {
    Iterator<Span> spans =
        Iterators.transform(inOrder(buckets, isReversed()), span -> span.under(key));
    if (layout.bucketSource() < selection.equalities().size()) {
      return Iterators.transform(spans, span -> span.start().prefix());
    }
    return flatMap(
        spans,
        span -> find(reader, span, isReversed(), cell -> layout.prefixOf(cell, layout.keySize())));
  }

  /** Finds the distinct prefixes of the keys in a span, by reading one cell of each. */
  private Iterator<byte[]> find(
      CellReader reader, Span span, boolean reversed, UnaryOperator<byte[]> prefixOf) {
    CellCursor cells =
        new CellCursor(reader, layout.table(), span.intersect(selection.window()), reversed, 1);
    return new AbstractIterator<>() {
      @Override
      protected byte @Nullable [] computeNext() {
        if (!cells.hasNext()) {
          return endOfData();
        }
        byte[] prefix = prefixOf.apply(cells.next().key());
        cells.skip(prefix);
        return prefix;
      }
    };
  }

  private static Iterator<Span> inOrder(List<Span> spans, boolean reversed) {
    return (reversed ? Lists.reverse(spans) : spans).iterator();
  }

  private static <A, B> Iterator<B> flatMap(Iterator<A> outer, Function<A, Iterator<B>> inner) {
    return Iterators.concat(Iterators.transform(outer, inner::apply));
  }
}
