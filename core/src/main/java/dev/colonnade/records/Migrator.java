package dev.colonnade.records;

import static java.util.Objects.requireNonNull;

import dev.colonnade.errors.InvalidInputException;
import dev.colonnade.schema.FamilySchema;
import dev.colonnade.schema.Migration;
import dev.colonnade.schema.Schema;
import dev.colonnade.values.TupleFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Plans and makes a {@link Migration} on a database, whose records may have a say. */
public final class Migrator {
  private Migrator() {}

  /** Plans, and changes nothing. */
  public static Migration plan(Database database, Schema wanted, Migration.Removal removal) {
    Catalog catalog = database.catalog();
    Migration plan = Migration.plan(catalog.schema(), wanted, removal);
    if (!plan.refusals().isEmpty()) {
      return plan;
    }
    List<Migration.Refusal> refusals = new ArrayList<>();
    for (FamilySchema family : plan.target().all(FamilySchema.class)) {
      if (catalog.schema().find(family.name()).orElse(null) instanceof FamilySchema old
          && mayNotFit(old.format(), family.format())) {
        firstMisfit(database, catalog.layout(family.name()), family).ifPresent(refusals::add);
      }
    }
    return new Migration(plan.target(), plan.steps(), refusals);
  }

  /** Makes the migration unless it has refusals, and returns it. */
  public static Migration apply(Database database, Schema wanted, Migration.Removal removal) {
    AtomicReference<Migration> planned = new AtomicReference<>();
    database.alter(
        current -> {
          Migration plan = plan(database, wanted, removal);
          planned.set(plan);
          return plan.refusals().isEmpty() ? plan.target() : current;
        });
    return requireNonNull(planned.get());
  }

  /** Unnamed fields and field_count are the two things that the schemas alone cannot settle. */
  private static boolean mayNotFit(TupleFormat old, TupleFormat wanted) {
    return (old.open() && (!wanted.open() || wanted.fields().size() > old.fields().size()))
        || (wanted.fieldCount() != 0 && wanted.fieldCount() != old.fieldCount());
  }

  private static Optional<Migration.Refusal> firstMisfit(
      Database database, Layout layout, FamilySchema wanted) {
    try (RecordReader reader = database.read()) {
      RecordCursor records = reader.select(layout, Selection.ALL, Long.MAX_VALUE);
      while (records.hasNext()) {
        StoredRecord record = records.next();
        try {
          wanted.format().check(record.value());
        } catch (InvalidInputException e) {
          String place = wanted.name() + ": record " + layout.describe(record.identity());
          return Optional.of(
              new Migration.Refusal(place + " would not fit: " + e.problem(), wanted));
        }
      }
    }
    return Optional.empty();
  }
}
