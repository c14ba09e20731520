package dev.colonnade.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Identifier;
import dev.colonnade.ddl.tree.Literal;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.Database;
import dev.colonnade.internal.codec.EncodedRecord;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.load.BulkLoad;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.values.Field;
import dev.colonnade.values.FieldType;
import dev.colonnade.values.Kind;
import dev.colonnade.values.Tuple;
import dev.colonnade.values.TupleFormat;
import dev.colonnade.values.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one INSERT. */
final class Inserts {
  private final Database database;
  private final Statement.Insert insert;
  private final Layout layout;
  private final Literals literals;
  private final WriteOptions options;

  /** For each value of a record as it is written, the position of its field. */
  private final List<Integer> targets = new ArrayList<>();

  Inserts(
      Database database,
      Statement.Insert insert,
      Layout layout,
      Literals literals,
      WriteOptions options) {
    this.database = database;
    this.insert = insert;
    this.layout = layout;
    this.literals = literals;
    this.options = options;
    for (Identifier field : insert.fields()) {
      int position = field.place().check(() -> layout.schema().indexOf(field.name()));
      if (targets.contains(position)) {
        throw field.place().error("'" + field + "' is listed twice", "keep one");
      }
      targets.add(position);
    }
  }

  /** Of two records with one key, the later wins, as it would in a statement of its own. */
  Result.Done fromValues() {
    List<EncodedRecord> encodedRecords = insert.rows().stream().map(this::encode).toList();
    long written =
        database.write(
            writer -> {
              Layout present = writer.confirm(layout);
              long count = 0;
              for (EncodedRecord encoded : encodedRecords) {
                if (insert.onConflict() != null) {
                  count += writer.putIfAbsent(present, encoded, options) ? 1 : 0;
                } else {
                  writer.put(present, encoded, options);
                  count++;
                }
              }
              return count;
            });
    return done(written, encodedRecords.size() - written);
  }

  private EncodedRecord encode(Statement.ValueList row) {
    List<Literal> values = row.values();
    return row.place()
        .check(
            () ->
                layout.encode(
                    recordOf(values.size(), (i, field) -> literals.read(values.get(i), field)), 0));
  }

  /** Results that collide are refused: moving data to another key must not lose any. */
  Result.Done fromResults(Rows results) {
    long[] number = {0};
    Iterator<EncodedRecord> encodedRecords =
        Iterators.transform(
            results,
            result -> {
              number[0]++;
              try {
                List<@Nullable Object> flat = flatten(result, results.headings());
                return layout.encode(
                    recordOf(flat.size(), (i, field) -> convert(flat.get(i), field)), number[0]);
              } catch (InvalidInputException e) {
                throw e.at("result " + number[0]);
              }
            });
    BulkLoad.Outcome outcome =
        new BulkLoad(
                layout, "result", BulkLoad.Duplicates.ERROR, options, insert.onConflict() != null)
            .run(database, encodedRecords);
    return done(outcome.written(), outcome.present());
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

  /** Moving data is how a field changes its type, so text and other values convert both ways. */
  private static @Nullable Object convert(@Nullable Object value, Field field) {
    FieldType type = field.type();
    if (value instanceof String text && type.kind() != Kind.TEXT) {
      try {
        return type.parse(text);
      } catch (InvalidInputException e) {
        throw field.blame(e);
      }
    }
    boolean toText =
        type.kind() == Kind.TEXT
            && value != null
            && !(value instanceof List || value instanceof Map);
    return toText ? Values.toText(requireNonNull(value)) : Numbers.narrowFor(type, value);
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

  private static Result.Done done(long written, long present) {
    String skipped =
        present == 0
            ? ""
            : "; not applied to " + Wording.count(present, "record") + " that existed already";
    return new Result.Done(
        written, "wrote " + Wording.count(written, "record") + skipped, present > 0);
  }
}
