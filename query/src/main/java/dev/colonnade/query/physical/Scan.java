package dev.colonnade.query.physical;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.comparators.Bytes;
import dev.colonnade.engine.CellScan;
import dev.colonnade.engine.Cut;
import dev.colonnade.engine.Span;
import dev.colonnade.internal.algebra.FromItem;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.RecordValues;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.operator.Merge;
import dev.colonnade.internal.operator.RecordFields;
import dev.colonnade.internal.operator.SliceReader;
import dev.colonnade.internal.operator.SortKey;
import dev.colonnade.internal.read.DecodedRecord;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.RecordSource;
import dev.colonnade.internal.read.ScanPosition;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.values.Name;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reads that give a plan its records. What all runs share is worked out once. Immutable. */
final class Scan {
  /**
   * One table that is read.
   *
   * @param isLast whether its records come after those of all the parts that are not
   */
  private record Part(
      Layout layout, RecordFields fields, boolean isLast, Function<StoredRecord, byte[]> rowOf) {}

  private final ReadNode plan;
  private final int offset;
  private final Arrangement arrangement;
  private final List<SortKey> order;
  private final List<Part> parts = new ArrayList<>();

  /** The part whose records come before those of all others, if one does. */
  private final @Nullable Part leading;

  Scan(ReadNode plan, ProgramSchema catalog) {
    this.plan = plan;
    this.arrangement = plan.arrangement();
    this.order = SortKey.asStored(arrangement.order());
    FromItem from = plan.item();
    this.offset = from.offset();
    Optional<Name> first =
        arrangement.order().stream().findFirst().flatMap(key -> from.fieldOf(key.expr()));
    plan.parts()
        .forEach(
            (number, part) -> {
              int depth =
                  (int)
                      plan.table().identityNames().stream()
                          .limit(arrangement.rowDepth())
                          .filter(field -> !part.nulls().contains(field))
                          .count();
              parts.add(
                  new Part(
                      catalog.part(plan.table(), number),
                      new RecordFields(from.family(), part.schema()),
                      first.filter(part.nulls()::contains).isPresent(),
                      record ->
                          arrangement.rowHasBucket()
                              ? record.prefix(depth)
                              : record.groupPrefix(depth)));
            });
    List<Part> early = parts.stream().filter(part -> !part.isLast() || parts.size() == 1).toList();
    this.leading = early.size() == 1 ? early.get(0) : null;
  }

  /** Returns a record as a row that has its fields from {@code offset} on. */
  static Fields rowOf(RecordFields fields, int offset, RecordValues record, long second) {
    Fields own = fields.of(record, second);
    return offset == 0 ? own : position -> own.get(position - offset);
  }

  /**
   * Returns the one record that a selection names, as the store has it now; or null if several
   * parts could have it.
   */
  @Nullable List<Fields> readOne(Selection selection, RecordReader latest) {
    if (leading == null || parts.size() > 1 || selection.listsZero(leading.layout())) {
      return null;
    }
    StoredRecord record = latest.find(leading.layout(), selection.onlyValues());
    return record == null
        ? List.of()
        : List.of(rowOf(leading.fields(), offset, record, latest.second()));
  }

  /**
   * Returns at least the first {@code count} records of the one row that a selection names, through
   * the cache; or null if it takes more than that.
   *
   * @param ties unless null, those that share these keys with the last of them are needed too
   */
  @Nullable List<Fields> readHead(
      Selection selection,
      int count,
      @Nullable List<SortKey> ties,
      RecordSource store,
      long second,
      Context context) {
    if (leading == null || selection.listsZero(leading.layout())) {
      return null;
    }
    Layout layout = leading.layout();
    RecordFields fields = leading.fields();
    byte[] row = layout.bytesOf(0, selection.onlyValues());
    BiPredicate<RecordValues, RecordValues> tie =
        (a, b) ->
            SortKey.compare(
                    requireNonNull(ties),
                    SortKey.valuesOf(ties, rowOf(fields, offset, a, second), context),
                    SortKey.valuesOf(ties, rowOf(fields, offset, b, second), context))
                == 0;
    List<RecordValues> head =
        ties == null
            ? store
                .heads(layout)
                .head(DecodedRecord.FORM, layout, row, arrangement.namesReversed(), count)
            : store
                .heads(layout)
                .headWithTies(
                    DecodedRecord.FORM, layout, row, arrangement.namesReversed(), count, tie);
    // The other parts follow, and may tie too.
    boolean runsOn =
        head != null
            && parts.size() > 1
            && (head.size() < count
                || (ties != null && tie.test(head.get(count - 1), Iterables.getLast(head))));
    return (head == null || runsOn)
        ? null
        : Lists.transform(head, record -> rowOf(fields, offset, record, second));
  }

  /**
   * Returns how many records a selection has; with a {@code field}, how many in which that is not
   * null.
   */
  long count(Selection selection, @Nullable Name field, RecordReader reader) {
    return parts.stream()
        .filter(part -> field == null || part.layout().schema().has(field))
        .mapToLong(part -> reader.count(part.layout(), selection.withBothZeros(part.layout())))
        .sum();
  }

  /**
   * Returns how many records of one range come before a record of the family, if the counts can
   * tell.
   */
  OptionalLong positionOf(
      StoredRecord record, Selection selection, ProgramSchema catalog, RecordReader reader) {
    StoredRecord entry =
        leading == null
            ? null
            : catalog.sortedView(leading.layout()).map(view -> view.entryOf(record)).orElse(null);
    return entry == null
        ? OptionalLong.empty()
        : OptionalLong.of(
            reader.count(
                entry.layout(),
                selection
                    .withBothZeros(entry.layout())
                    .within(Span.ALL.beyond(entry.cell().key(), !arrangement.namesReversed()))));
  }

  /**
   * Starts to read.
   *
   * @param expected how many records will probably be taken
   * @param isShared whether that is of all the reads that are merged together, and not of each
   * @param after unless null, records that come before these values of the order may be left out
   */
  Merge open(
      Selection selection,
      long expected,
      boolean isShared,
      @Nullable List<@Nullable Object> after,
      RecordReader reader,
      Context context) {
    List<Selection> reads =
        split(selection.reversed(arrangement.rowsReversed(), arrangement.namesReversed()));
    long each = reads.size() > 1 && isShared ? expected / reads.size() + 1 : expected;
    Iterator<List<SliceReader>> stages =
        Iterators.transform(
            Iterators.forArray(false, true),
            last -> {
              List<SliceReader> slices = new ArrayList<>();
              for (Part part : parts) {
                for (Selection read : part.isLast() == last ? reads : List.<Selection>of()) {
                  Selection both = read.withBothZeros(part.layout());
                  Selection rest =
                      after == null
                          ? both
                          : new Resumption(plan, part.layout(), both, after).rest();
                  if (rest != null) {
                    slices.add(
                        new SliceReader(
                            reader.select(part.layout(), rest, each),
                            record -> rowOf(part.fields(), offset, record, reader.second()),
                            part.rowOf()));
                  }
                }
              }
              return slices;
            });
    return new Merge(stages, order, context);
  }

  /** As {@link #open}, for a plan that {@linkplain Arrangement#goesByToken goes by token}. */
  Merge openByToken(
      long expected,
      long expectedOfRow,
      @Nullable List<@Nullable Object> after,
      RecordReader reader,
      Context context) {
    Stream<SliceReader> slices =
        parts.stream()
            .map(
                part -> {
                  Cut from = after == null ? Span.ALL.start() : resume(part, after, reader);
                  return new SliceReader(
                      reader.scan(
                          part.layout(), new CellScan.Request(from, expected, expectedOfRow)),
                      record -> withRowPosition(part, record, reader),
                      part.rowOf());
                });
    return new Merge(
        order.isEmpty()
            ? slices.map(List::of).iterator()
            : Iterators.singletonIterator(slices.toList()),
        order,
        context);
  }

  private Fields withRowPosition(Part part, StoredRecord record, RecordReader reader) {
    Fields own = rowOf(part.fields(), offset, record, reader.second());
    Expr.Column row = arrangement.rowPosition();
    Layout layout = part.layout();
    return row == null
        ? own
        : position ->
            position == row.position()
                ? ScanPosition.of(reader.cells(), layout.table(), record.prefix(layout.keySize()))
                : own.get(position);
  }

  /** Returns a place, in the row at which a page ended, that is not after its last result. */
  private Cut resume(Part part, List<@Nullable Object> after, RecordReader reader) {
    if (arrangement.rowPosition() == null) {
      return Span.ALL.start();
    }
    byte[] row =
        ScanPosition.prefixIn(
            (Bytes) requireNonNullElse(after.get(0), Bytes.copyOf(new byte[0])),
            reader.cells(),
            part.layout().table());
    Selection rest = new Resumption(plan, part.layout(), Selection.ALL, after).rest();
    return rest != null && Cut.startsWith(rest.window().start().prefix(), row)
        ? rest.window().start()
        : Cut.before(row);
  }

  private List<Selection> split(Selection all) {
    if (!arrangement.merges()) {
      return List.of(all);
    }
    return Lists.cartesianProduct(all.equalities()).stream()
        .map(
            values ->
                new Selection(
                    values.stream().map(List::of).toList(),
                    all.lower(),
                    all.upper(),
                    all.rowsReversed(),
                    all.namesReversed(),
                    all.window()))
        .toList();
  }
}
