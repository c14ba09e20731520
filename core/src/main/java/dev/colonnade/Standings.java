package dev.colonnade;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.colonnade.engine.Span;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.catalog.ProgramSchema;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.derive.SortedView;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.expression.Expr;
import dev.colonnade.internal.expression.Fields;
import dev.colonnade.internal.expression.KeyFunctions;
import dev.colonnade.internal.read.Ranker;
import dev.colonnade.internal.read.Ranking;
import dev.colonnade.internal.read.RecordReader;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where the records of a family stand in one of its views. It serves for one call. */
final class Standings {
  private final RecordStore store;
  private final Layout records;
  private final UnaryOperator<@Nullable StoredRecord> toEntry;
  private final Ranking ranking;

  Standings(Family named) {
    this.store = named.records();
    ProgramSchema catalog = store.catalog().program();
    Layout layout = catalog.layout(named.name());
    if (!layout.isView() || layout.identitySize() == layout.keySize()) {
      throw new InvalidInputException(
          "'" + named.name().name() + "' is not a view with a COLUMN",
          "Row.rank gives a place in any row");
    }
    this.records = catalog.layout(catalog.schema().familyOf(named.name()));
    SortedView view = catalog.sortedView(layout).orElse(null);
    this.toEntry = record -> record == null || view == null ? record : view.entryOf(record);
    this.ranking = Ranking.ofRows(layout, 1);
  }

  private @Nullable StoredRecord entryOf(RowKey key, ColumnKey column, RecordReader reader) {
    return toEntry.apply(reader.get(records, identityOf(key, column)));
  }

  /**
   * How the results of a SELECT are parted into rows is hidden, so any parting will do for them.
   */
  private List<Object> identityOf(RowKey key, ColumnKey column) {
    if (!records.isView()) {
      return new RowAddress(new Family(store, records.schema().name()), key.components())
          .identityOf(column);
    }
    List<Object> values =
        ImmutableList.copyOf(Iterables.concat(key.components(), column.components()));
    if (values.size() != records.identitySize()) {
      throw new InvalidInputException(
          "a result of '"
              + records.schema().name().name()
              + "' is named by "
              + Wording.count(records.identitySize(), "value")
              + ", not "
              + values.size(),
          "give "
              + Wording.list(
                  Lists.transform(records.schema().identityNames(), FamilySchema::originalOf)));
    }
    return records.accept(
        0,
        Streams.zip(records.schema().identityNames().stream(), values.stream(), this::asStored)
            .toList());
  }

  /** A field that can be null has a twin in the key of the results. */
  private Object asStored(Name field, Object value) {
    Name original = FamilySchema.originalOf(field);
    if (original.equals(field)) {
      return value;
    }
    FieldType type = records.schema().field(original).type();
    return requireNonNull(
        KeyFunctions.orderBytes(new Expr.Constant(type.accept(value), type), type)
            .evaluate(Fields.NONE, Context.NONE));
  }

  @Nullable Number placeOf(RowKey key, ColumnKey column, Ranking.Measure measure) {
    try (RecordReader reader = store.read(List.of(records))) {
      StoredRecord entry = entryOf(key, column, reader);
      return entry == null ? null : ranking.ranker(measure, reader).placeOf(entry.identity());
    }
  }

  List<Ranked> ranksOf(Collection<RowKey> keys, Collection<ColumnKey> columns) {
    try (RecordReader reader = store.read(List.of(records))) {
      Set<StoredRecord> entries =
          new TreeSet<>((a, b) -> Arrays.compareUnsigned(a.cell().key(), b.cell().key()));
      keys.forEach(
          key ->
              columns.forEach(
                  column ->
                      Optional.ofNullable(entryOf(key, column, reader)).ifPresent(entries::add)));
      Ranker ranker = ranking.ranker(Ranking.Measure.RANK, reader);
      ColumnMaker maker = new ColumnMaker();
      return entries.stream()
          .map(entry -> maker.ranked(ranker.placeOf(entry.identity()).longValue(), entry))
          .toList();
    }
  }

  List<Ranked> around(RowKey key, ColumnKey column, int count) {
    try (RecordReader reader = store.read(List.of(records))) {
      StoredRecord entry = entryOf(key, column, reader);
      if (entry == null) {
        return List.of();
      }
      Selection peers = ranking.peersOf(entry);
      long before =
          reader.count(
              ranking.layout(),
              peers.within(Span.ALL.beyond(entry.cell().key(), /* reversed= */ true)));
      long ahead = Math.min(before, count);
      return ranking.ranked(
          peers,
          before - ahead,
          ahead + 1 + count,
          /* withTies= */ false,
          reader,
          new ColumnMaker()::ranked);
    }
  }
}
