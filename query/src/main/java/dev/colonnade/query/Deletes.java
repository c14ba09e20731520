package dev.colonnade.query;

import dev.colonnade.ddl.Literals;
import dev.colonnade.ddl.tree.Statement;
import dev.colonnade.errors.Wording;
import dev.colonnade.internal.codec.Layout;
import dev.colonnade.internal.read.Selection;
import dev.colonnade.internal.transaction.RecordStore;
import dev.colonnade.internal.transaction.WriteOptions;
import dev.colonnade.query.plan.Where;
import dev.colonnade.schema.FamilySchema;

/** Runs one DELETE. */
record Deletes(Statement.Delete delete, Layout layout, Literals literals) {

  Result.Done run(RecordStore store, WriteOptions options) {
    FamilySchema family = layout.schema();
    Where where = new Where(delete.where(), family);
    String obstacle =
        where.listedPrefix(family) < layout.keySize()
            ? "it needs = or IN on the whole row key"
            : where.obstacleIn(family);
    if (obstacle != null) {
      throw delete
          .family()
          .place()
          .error(
              "this DELETE is not a slice of '" + family.name().name() + "': " + obstacle,
              "it is sorted by "
                  + Wording.list(family.identityNames())
                  + "; test other fields with IF");
    }
    Selection selection = Selections.of(where, family, literals);
    if (delete.guard() != null) {
      options.checkSuitsCondition();
      RecordConditions conditions =
          new RecordConditions(delete.guard().conditions(), layout, literals);
      return store.writeDistinct(
          writer ->
              conditions.applyTo(
                  writer.findAll(writer.confirm(layout), selection), "deleted", writer::delete));
    }
    long removed =
        store.writeDistinct(writer -> writer.delete(writer.confirm(layout), selection, options));
    return new Result.Done(
        removed, "deleted " + Wording.count(removed, "record"), /* isNews= */ false);
  }
}
