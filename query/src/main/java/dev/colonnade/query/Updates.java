package dev.colonnade.query;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Condition;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.codec.StoredRecord;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;
import java.util.Iterator;
import java.util.List;

/** Runs one UPDATE. */
record Updates(Statement.Update update, Layout layout, Literals literals) {
  Result.Done run(RecordStore store) {
    FamilySchema family = layout.schema();
    Where where = new Where(update.where(), family);
    if (where.listedPrefix(family) < layout.identitySize() || where.obstacleIn(family) != null) {
      throw update
          .family()
          .place()
          .error(
              "an UPDATE changes the records that its WHERE names",
              "give = or IN for each of "
                  + Wording.list(family.identityNames())
                  + "; test other fields with IF");
    }
    Selection selection = Selections.of(where, family, literals);
    Assignments assignments =
        new Assignments(update.assignments(), layout, literals, /* onConflict= */ false);
    Statement.Guard guard = update.guard();
    RecordConditions conditions =
        new RecordConditions(guard == null ? List.of() : guard.conditions(), layout, literals);
    boolean mustExist =
        (guard == null || !guard.conditions().isEmpty())
            && update.where().stream().noneMatch(each -> each.operator() == Condition.Operator.IN);
    return store.writeDistinct(
        writer -> {
          Layout present = writer.confirm(layout);
          Iterator<StoredRecord> found =
              mustExist
                  ? Iterators.singletonIterator(
                      writer.require(
                          present, Lists.transform(selection.equalities(), only -> only.get(0))))
                  : writer.findAll(present, selection);
          return conditions.applyTo(
              found, "updated", record -> writer.update(record, assignments.apply(record, record)));
        });
  }
}
