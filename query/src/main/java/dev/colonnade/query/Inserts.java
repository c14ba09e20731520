package dev.colonnade.query;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.bind.BoundWrite;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.Conversion;
import dev.colonnade.internal.transaction.Insertion;
import dev.colonnade.internal.transaction.OnConflict;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.query.plan.WritePlan;
import dev.colonnade.query.run.RecordEdit;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Name;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An INSERT that has been bound. */
final class Inserts implements Action {
  private final Statement.Insert insert;
  private final Layout layout;
  private final @Nullable SelectAction source;

  /** What ON CONFLICT DO UPDATE says, if the statement has it. */
  private final @Nullable BoundWrite update;

  /** For each value of a record as it is written, the position of its field. */
  private final List<Integer> targets = new ArrayList<>();

  /** {@code source} is its SELECT, if it has one. */
  Inserts(Statement.Insert insert, Layout layout, @Nullable SelectAction source) {
    this.insert = insert;
    this.layout = layout;
    this.source = source;
    this.update = insert.onConflict() == null ? null : bind(insert.onConflict());
    BitSet listed = new BitSet();
    for (Identifier field : insert.fields()) {
      int position = field.place().check(() -> layout.schema().indexOf(field.name()));
      if (listed.get(position)) {
        throw field.place().error("'" + field + "' is listed twice", "keep one");
      }
      listed.set(position);
      targets.add(position);
    }
  }

  private @Nullable BoundWrite bind(Statement.OnConflict action) {
    WritePlan.checkMayRead(insert.family(), layout.schema());
    List<Name> identity = layout.schema().identityNames();
    List<Name> named = Lists.transform(action.target(), Identifier::name);
    if (!named.isEmpty() && !Set.copyOf(named).equals(Set.copyOf(identity))) {
      throw action
          .target()
          .get(0)
          .place()
          .error(
              "records of '"
                  + layout.schema().name().name()
                  + "' conflict on "
                  + Wording.list(identity),
              "name those fields, or none");
    }
    return action.assignments().isEmpty() ? null : BoundWrite.of(insert, layout.schema());
  }

  static WriteOptions optionsOf(Statement.Using using, Literals arguments) {
    Literal timestamp = using.timestamp();
    Literal ttl = using.ttl();
    return new WriteOptions(
        timestamp == null ? null : arguments.readCount(timestamp, Long.MIN_VALUE, "a timestamp"),
        ttl == null
            ? null
            : ttl.place()
                .check(() -> FamilySchema.checkTtl(arguments.readCount(ttl, 0, "a time to live"))));
  }

  @Override
  public Result run(RecordStore store, Literals arguments) {
    WriteOptions options = optionsOf(insert.using(), arguments);
    OnConflict onConflict = insert.onConflict() == null ? null : OnConflict.DO_NOTHING;
    if (update != null) {
      RecordEdit change = new RecordEdit(update, update.inputs().given(arguments), store.second());
      onConflict =
          (present, excluded) ->
              change.appliesTo(present, excluded) ? change.valueFor(present, excluded) : null;
    }
    if (source == null) {
      return fromValues(store, arguments, options, onConflict);
    }
    try (Rows results = source.run(store, arguments)) {
      return fromResults(results, store, options, onConflict);
    }
  }

  /** Each record meets those before it, as it would in a statement of its own. */
  private Result.Done fromValues(
      RecordStore store,
      Literals arguments,
      WriteOptions options,
      @Nullable OnConflict onConflict) {
    return done(
        store.write(
            writer -> {
              Insertion insertion = writer.insertInto(writer.confirm(layout), options, onConflict);
              insertion.addAll(Lists.transform(insert.rows(), row -> encode(row, arguments)));
              return insertion.counts();
            }));
  }

  private EncodedRecord encode(Statement.ValueList row, Literals arguments) {
    List<Literal> values = row.values();
    return row.place()
        .check(
            () ->
                layout.encode(
                    recordOf(values.size(), (i, field) -> arguments.read(values.get(i), field)),
                    0));
  }

  /**
   * Results that collide are refused, unless ON CONFLICT says what to do: moving data to another
   * key must not lose any.
   */
  private Result.Done fromResults(
      Rows results, RecordStore store, WriteOptions options, @Nullable OnConflict onConflict) {
    List<String> headings = results.headings();
    long[] number = {0};
    Iterator<EncodedRecord> encodedRecords =
        Iterators.transform(
            results,
            result -> {
              number[0]++;
              try {
                List<@Nullable Object> flat = flatten(result, headings);
                return layout.encode(
                    recordOf(flat.size(), (i, field) -> Conversion.convert(flat.get(i), field)),
                    number[0]);
              } catch (InvalidInputException e) {
                throw e.at("result " + number[0]);
              }
            });
    BulkLoad.Duplicates duplicates =
        insert.onConflict() == null || insert.onConflict().isIfNotExists()
            ? BulkLoad.Duplicates.ERROR
            : BulkLoad.Duplicates.CONFLICT;
    return done(
        new BulkLoad(layout, "result", duplicates, options, onConflict)
            .run(store, encodedRecords)
            .counts());
  }

  /** By position, the array in which SELECT * shows unnamed fields stands for those fields. */
  private List<@Nullable Object> flatten(Tuple result, List<String> headings) {
    List<@Nullable Object> values = new ArrayList<>(result.toList());
    if (targets.isEmpty()
        && Iterables.getLast(headings).equals(FamilySchema.EXTRAS.name().toString())) {
      if (values.remove(values.size() - 1) instanceof List<?> extras) {
        values.addAll(extras);
      }
    }
    return values;
  }

  private List<@Nullable Object> recordOf(
      int count, BiFunction<Integer, Field, @Nullable Object> valueAt) {
    List<Field> fields = layout.fields();
    boolean open = layout.schema().format().open();
    int named = fields.size() - (open ? 1 : 0);
    if (targets.isEmpty() ? count > named && !open : count != targets.size()) {
      List<Integer> expected =
          targets.isEmpty() ? IntStream.range(0, named).boxed().toList() : targets;
      throw new InvalidInputException(
          "there are "
              + Wording.count(count, "value")
              + " for "
              + Wording.count(expected.size(), "field"),
          "the fields are: " + Wording.list(Lists.transform(expected, i -> fields.get(i).name())));
    }
    List<@Nullable Object> record =
        new ArrayList<>(Collections.nCopies(fields.size(), TupleFormat.OMITTED));
    List<@Nullable Object> extras = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int position = targets.isEmpty() ? i : targets.get(i);
      if (targets.isEmpty() && i >= named) {
        extras.add(
            valueAt.apply(i, Field.nullable(FamilySchema.EXTRAS.name(), FieldType.named("any"))));
        record.set(named, extras);
      } else {
        record.set(position, valueAt.apply(i, fields.get(position)));
      }
    }
    return record;
  }

  private Result.Done done(Insertion.Counts counts) {
    String updated =
        counts.updated() == 0 ? "" : ", and updated " + Wording.number(counts.updated());
    String skipped =
        counts.skipped() == 0
            ? ""
            : "; not applied to "
                + Wording.count(counts.skipped(), "record")
                + " that existed already";
    return new Result.Done(
        counts.written() + counts.updated(),
        "wrote " + Wording.count(counts.written(), "record") + updated + skipped,
        counts.skipped() > 0);
  }
}
