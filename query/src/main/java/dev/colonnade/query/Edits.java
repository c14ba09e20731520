package dev.colonnade.query;

import com.google.common.collect.Iterators;
import dev.colonnade.ddl.bind.BoundWrite;
import dev.colonnade.ddl.syntax.Literals;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.ddl.tree.Syntax;
import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.expression.Context;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.text.Wording;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.RecordWriter;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.query.physical.TableSlice;
import dev.colonnade.query.plan.WritePlan;
import dev.colonnade.query.run.RecordEdit;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An UPDATE or a DELETE that has been bound. */
final class Edits implements Action {
  private final Statement statement;
  private final Layout layout;
  private final BoundWrite write;
  private final TableSlice slice;

  /** Whether it is an UPDATE of one record, whose absence is an error. */
  private final boolean mustExist;

  Edits(Statement.Write statement, Layout layout) {
    WritePlan plan = WritePlan.of(statement, layout.schema());
    this.statement = statement;
    this.layout = layout;
    this.write = plan.write();
    this.slice = plan.slice();
    this.mustExist =
        statement instanceof Statement.Update update
            && (update.guard() == null || !update.guard().conditions().isEmpty())
            && update.where().stream()
                .noneMatch(each -> Syntax.IN.isFormOf(each) || Syntax.IN_PARAMETER.isFormOf(each));
  }

  @Override
  public Result run(RecordStore store, Literals arguments) {
    Context inputs = write.inputs().given(arguments);
    Selection selection = slice.select(inputs).map(each -> each.withBothZeros(layout)).orElse(null);
    RecordEdit change = new RecordEdit(write, inputs, store.second());
    return statement instanceof Statement.Delete delete
        ? delete(delete, selection, change, Inserts.optionsOf(delete.using(), arguments), store)
        : update(selection, change, store);
  }

  private Result update(@Nullable Selection selection, RecordEdit change, RecordStore store) {

    if (selection == null) {
      if (mustExist) {
        throw new InvalidInputException(
            "no record can have what WHERE names",
            "a key or a column name is never null, and has its field's type");
      }
      return done(0, 0, "updated");
    }
    return store.write(
        writer -> {
          Layout present = writer.confirm(layout);
          Iterator<StoredRecord> found =
              mustExist && !present.hasTwoZeros()
                  ? Iterators.singletonIterator(writer.require(present, selection.onlyValues()))
                  : writer.findAll(present, selection);
          if (mustExist && !found.hasNext()) {
            throw RecordWriter.missing(present, selection.onlyValues());
          }
          return changeEach(
              found,
              change,
              "updated",
              record -> writer.update(record, change.valueFor(record, record)));
        });
  }

  private Result delete(
      Statement.Delete delete,
      @Nullable Selection selection,
      RecordEdit change,
      WriteOptions options,
      RecordStore store) {
    if (delete.guard() != null) {
      options.checkSuitsCondition();
      return selection == null
          ? done(0, 0, "deleted")
          : store.write(
              writer ->
                  changeEach(
                      writer.findAll(writer.confirm(layout), selection),
                      change,
                      "deleted",
                      writer::delete));
    }
    long removed =
        selection == null
            ? 0
            : store.write(writer -> writer.delete(writer.confirm(layout), selection, options));
    if (layout.schema().blindWrites()) {
      // A cluster does not read what it deletes, and every engine gives the same answer.
      return new Result.Done(0, "deleted any such records", /* isNews= */ false);
    }
    return new Result.Done(
        removed, "deleted " + Wording.count(removed, "record"), /* isNews= */ false);
  }

  private static Result changeEach(
      Iterator<StoredRecord> records,
      RecordEdit change,
      String verb,
      Consumer<StoredRecord> apply) {
    long changed = 0;
    long left = 0;
    while (records.hasNext()) {
      StoredRecord record = records.next();
      if (change.appliesTo(record, record)) {
        apply.accept(record);
        changed++;
      } else {
        left++;
      }
    }
    return done(changed, left, verb);
  }

  private static Result done(long changed, long left, String verb) {
    if (changed == 0) {
      return new Result.Done(
          0,
          left == 0
              ? "not applied: there is no such record"
              : "not applied: the IF condition is false",
          /* isNews= */ true);
    }
    String rest =
        left == 0 ? "" : "; the IF condition is false for " + Wording.number(left) + " more";
    return new Result.Done(
        changed, verb + " " + Wording.count(changed, "record") + rest, /* isNews= */ false);
  }
}
